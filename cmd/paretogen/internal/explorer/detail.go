package explorer

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/curve"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/surrogate"
)

// The most arrays and cases that the page shows of a design.
const (
	curvesShown = 12
	casesShown  = 24
)

// A grain says how many values of an array are sent, and for how many cases.
type grain struct{ points, cases int }

var fullGrain = grain{points: 240, cases: 8}

// A detail is what only the design in hand has: its values in each case, and its arrays.
type detail struct {
	Cases []inCase `json:"cases"`
	// Governing holds for each output the name of the case that counts, "" for a mean, or nil where the cases agree.
	Governing []*string `json:"governing"`
	// Curves holds the traces of each of the view's arrays. The first is that of the case to show.
	Curves [][]trace `json:"curves"`
}

type inCase struct {
	Name string      `json:"name"`
	ID   int         `json:"id"`
	Y    table.Array `json:"y"`
	SD   table.Array `json:"sd,omitempty"`
}

// A trace is the outline of an array in one case, or of data.
type trace struct {
	Name string      `json:"name"`
	At   []int       `json:"at"`
	Y    table.Array `json:"y"`
	SD   table.Array `json:"sd,omitempty"`
}

// An array is an output that is drawn as a curve.
type array struct {
	Name   string  `json:"name"`
	Unit   string  `json:"unit"`
	Size   int     `json:"size"`
	Bounds []bound `json:"bounds"`
	Data   []trace `json:"data"`

	guide curve.Guide
}

// A bound is a curve.Bound, whose output goes by its position.
type bound struct {
	Output   int  `json:"output"`
	From     int  `json:"from"`
	To       int  `json:"to"`
	Greatest bool `json:"greatest"`
	Least    bool `json:"least"`
	Absolute bool `json:"absolute"`
}

func (v *view) arrays() []array {
	problem := v.archive.Source().Problem()
	guides := curve.Guides(problem)
	return lists.Map(guides[:min(len(guides), curvesShown)], func(g curve.Guide) array {
		bounds := lists.Map(g.Bounds, func(b curve.Bound) bound {
			return bound{outputIndex(v.Outputs, b.Output), b.From, b.To, b.Greatest, b.Least, b.Absolute}
		})
		data := lists.Map(g.Data, func(d curve.Data) trace {
			t := traceOf(d.Name, surrogate.Curve{Values: d.Values}, fullGrain.points)
			t.At = lists.Map(t.At, func(k int) int { return d.From + k })
			return t
		})
		return array{g.Name, problem.Unit(g.Name), g.Size, bounds, data, g}
	})
}

// hasDetail reports whether the run's designs have any.
func (v *view) hasDetail() bool { return len(v.Arrays) > 0 || v.Cases > 1 }

// detailOf returns nil if there is none.
func (v *view) detailOf(a inverse.Answer, g grain) *detail {
	if !v.hasDetail() {
		return nil
	}
	d, cases := &detail{Cases: []inCase{}, Governing: []*string{}, Curves: [][]trace{}}, a.Cases
	var governing []int
	if cases == nil {
		cases = []inverse.CaseAnswer{{Curves: a.Curves}}
	} else {
		d.Governing = lists.Map(v.Outputs, func(o output) *string { return governorOf(a, o) })
		governing = lists.Map(v.Outputs, func(o output) int { return a.Governing[o.place] })
		for _, c := range slices.Sorted(slices.Values(curve.Cases(len(cases), casesShown, governing...))) {
			own := cases[c]
			d.Cases = append(d.Cases, inCase{own.Name, own.ID, rounded(v.byOutput(own.F, own.G), 10), deviations(v.byOutput(own.FSD, own.GSD))})
		}
	}
	for _, array := range v.Arrays {
		shown := curve.Cases(len(cases), g.cases, append([]int{array.guide.Case(v.archive.Problem(), a)}, governing...)...)
		d.Curves = append(d.Curves, lists.Map(shown, func(c int) trace { return traceOf(cases[c].Name, cases[c].Curves[array.Name], g.points) }))
	}
	return d
}

// governorOf returns an entry of a detail's Governing.
func governorOf(a inverse.Answer, o output) *string {
	if c := a.Governor(o.place); c >= 0 {
		return &a.Cases[c].Name
	}
	if a.Governing[o.place] < 0 {
		return new("")
	}
	return nil
}

func traceOf(name string, c surrogate.Curve, points int) trace {
	t := trace{Name: name, At: append([]int{}, curve.Outline(c.Values, points)...)}
	values := lists.Pick(c.Values, t.At)
	// A ripple on a large value needs more digits.
	digits := 5
	if finite := lists.Keep(values, func(y float64) bool { return math.Abs(y) <= math.MaxFloat64 }); len(finite) > 0 {
		low, high := slices.Min(finite), slices.Max(finite)
		if high > low {
			digits = min(digits+int(math.Log10(max(-low, high)/(high-low))), 17)
		}
	}
	t.Y = rounded(values, digits)
	if c.SD != nil {
		t.SD = deviations(lists.Pick(c.SD, t.At))
	}
	return t
}

func rounded(values []float64, digits int) table.Array {
	return lists.Map(values, func(x float64) float64 { return table.ToDigits(x, digits) })
}

// deviations returns nil for values that are exact.
func deviations(sd []float64) table.Array {
	if !slices.ContainsFunc(sd, func(x float64) bool { return x != 0 }) {
		return nil
	}
	return rounded(sd, 3)
}
