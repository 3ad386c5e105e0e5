package formula_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

var arrayScope = formula.Scope{
	Variables: append(moea.Sized(moea.Real("area", 0, 9), 3), moea.Real("k", 1, 2)),
	Outputs:   []string{"flow", "mass"},
	Data:      map[string][]float64{"seen": {1, 2, 2, 5}, "span": {2, 3, 4}},
}

var (
	arrayDesign  = []float64{1, 4, 2.5, 1.5}
	arrayOutputs = map[string][]float64{"flow": {2, -1, 3, 7}, "mass": {10}}
)

// The values were worked out by hand.
var arrayFormulas = map[string][]float64{
	"sqrt(mean((flow - seen)^2))":             {math.Sqrt(15.0 / 4)},
	"max(abs(flow[0:3])) - min(flow)":         {4},
	"sum(area * span) / mass":                 {2.4},
	"diff(flow)":                              {-3, 4, 4},
	"flow[1:] * k + area":                     {-0.5, 8.5, 13},
	"flow[-1] + flow[:-2] + area[1]":          {13, 10},
	"max(flow, 0, seen - 0.5)":                {2, 1.5, 3, 7},
	"sum(flow > 2.5 and seen != 5 ? flow: 0)": {3},
	"k > 1 ? flow / mass : -flow":             {0.2, -0.1, 0.3, 0.7},
	"max(20 * log10(abs(flow + 3)))":          {20},
	"area[-1] ^ k * (flow - 1)[2]":            {2 * math.Pow(2.5, 1.5)},
	"mean(exp(flow / mass) * 0 + mass)":       {10},
	"sum(mass) + sum(area)":                   {17.5},
	"sum(sin(flow)^2 + cos(flow)^2) + k":      {5.5},
}

func readsOf(f moea.Formula) [][]float64 {
	return lists.Map(f.Reads(), func(name string) []float64 { return slices.Clone(arrayOutputs[name]) })
}

func sizesOf(outputs [][]float64) []int {
	return lists.Map(outputs, func(values []float64) int { return len(values) })
}

func TestArrayFormulas(t *testing.T) {
	for text, want := range arrayFormulas {
		f, err := arrayScope.Output("f", text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		outputs := readsOf(f)
		if size, err := f.Size(sizesOf(outputs)); err != nil || size != len(want) {
			t.Errorf("%s has the size %d, %v; want %d", text, size, err, len(want))
		} else if got := f.Values(nil, arrayDesign, outputs); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestSlopesAgreeWithDifferences(t *testing.T) {
	for text, values := range arrayFormulas {
		f, err := arrayScope.Output("f", text)
		if err != nil {
			t.Fatal(err)
		}
		x, outputs := slices.Clone(arrayDesign), readsOf(f)
		weights := []float64{0.5, -2, 3, 1}[:len(values)]
		slopes := lists.Map(append(outputs, x), func(values []float64) []float64 { return make([]float64, len(values)) })
		f.Pull(x, outputs, weights, slopes[len(outputs)], slopes[:len(outputs)])
		for k, moved := range append(outputs, x) {
			for i, at := range moved {
				const step = 1e-6
				moved[i] = at + step
				above := floats.Dot(weights, f.Values(nil, x, outputs))
				moved[i] = at - step
				below := floats.Dot(weights, f.Values(nil, x, outputs))
				moved[i] = at
				if want := (above - below) / (2 * step); !(math.Abs(slopes[k][i]-want) < 1e-6) {
					t.Errorf("%s: slope %d of input %d is %v, want %v", text, i, k, slopes[k][i], want)
				}
			}
		}
	}
}

func TestShapesAreRefusedAsSoonAsTheyAreKnown(t *testing.T) {
	for text, want := range map[string]string{
		"sum(area * seen)":     "3 values meets one of 4",
		"area[3]":              "area[3] is out of range, since the array's length is 3",
		"max(seen[2:9])":       "seen[2:9] is out of range, since the array's length is 4",
		"sum(flow[2:2])":       "is empty",
		"sum(flow[:2] * span)": "2 values meets one of 3",
		"sum(flow[::2])":       "[::2] has a step",
		"sum(k)":               "sum takes one array",
		"k[0]":                 "k is no array",
		"flow[k]":              "k is no position",
		"flow[0.5]":            "is no position",
		"sum(flow, seen)":      "sum takes one array",
		"max(flw)":             `did you mean "flow"`,
	} {
		if _, err := arrayScope.Output("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	for text, want := range map[string]string{"sum(flow * area)": "4 values meets one of 3", "flow[4]": "length is 4", "diff(mass)": "two or more"} {
		f, err := arrayScope.Output("f", text)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := f.Size(sizesOf(readsOf(f))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestRulesOverArraysAgreeWithTheirElements(t *testing.T) {
	space := moea.NewSpace(moea.Problem{Variables: arrayScope.Variables})
	for whole, spelled := range map[string]string{
		"sum(area * span) <= 40":        "2 * area[0] + 3 * area[1] + 4 * area[2] <= 40",
		"max(diff(area)) <= 0":          "area[0] >= area[1] and area[1] >= area[2]",
		"sum(area > 5 ? 1 : 0) < k":     "(area[0] > 5 ? 1 : 0) + (area[1] > 5 ? 1 : 0) + (area[2] > 5 ? 1 : 0) < k",
		"mean(area[1:]) > 3 or k > 1.9": "area[1] + area[2] > 6 or k > 1.9",
	} {
		rule, err := arrayScope.Rule(whole)
		twin, twinErr := arrayScope.Rule(spelled)
		if err != nil || twinErr != nil {
			t.Fatal(whole, err, twinErr)
		}
		for _, u := range space.LatinHypercube(200, moea.NewRNG(1, 0)) {
			if x := space.Decode(u); rule.Holds(x) != twin.Holds(x) || (rule.Shortfall(x) == 0) != twin.Holds(x) {
				t.Fatalf("%s at %v: holds is %t, and the shortfall %v", whole, x, rule.Holds(x), rule.Shortfall(x))
			}
		}
	}
	if rule, _ := arrayScope.Rule("sum(area) <= 0.3"); !rule.Holds([]float64{0.1, 0.2, 0, 1}) {
		t.Error("rounding errors count in a sum")
	}
	if _, err := arrayScope.Rule("area <= 5"); err == nil || !strings.Contains(err.Error(), "3 conditions") {
		t.Errorf("a rule of three conditions gives %v", err)
	}
}

// Whatever is accepted must be safe to work out and to differentiate, and have the size that it claims.
func FuzzFormula(f *testing.F) {
	for text := range arrayFormulas {
		f.Add(text)
	}
	f.Add("max(diff(area)) <= 0 or k in [1, 2, 3]")
	f.Add("flow[-9223372036854775807:] % seen")
	f.Fuzz(func(t *testing.T, text string) {
		if rule, err := arrayScope.Rule(text); err == nil {
			for _, branch := range append(rule.Branches(), rule) {
				if short := branch.Shortfall(arrayDesign); math.IsNaN(short) || short < 0 {
					t.Errorf("the shortfall is %v", short)
				}
			}
		}
		output, err := arrayScope.Output("f", text)
		if err != nil {
			return
		}
		outputs := readsOf(output)
		output.Value(arrayDesign, []float64{1, 2})
		size, err := output.Size(sizesOf(outputs))
		if err != nil {
			return
		}
		values := output.Values(nil, arrayDesign, outputs)
		if len(values) != size {
			t.Fatalf("it claims %d values, and gives %v", size, values)
		}
		output.Pull(arrayDesign, outputs, values, make([]float64, len(arrayDesign)), readsOf(output))
	})
}

func TestArraysAllowForRoundingAsTheirElementsDo(t *testing.T) {
	scope := formula.Scope{
		Variables: moea.Sized(moea.Real("w", 0, 9), 2),
		Outputs:   []string{"y"},
		Data:      map[string][]float64{"a": {2.1, 2.1}, "b": {2.1}},
	}
	x := []float64{2.1, 2.1}
	for pattern, want := range map[string]float64{
		"ceil(@ / 0.3)":               7,
		"floor((@ - 1.8) / 0.1 - 3)":  0,
		"floor(0.7 / @ * 3)":          1,
		"round(7.5 - @ / 0.3)":        1,
		"@ / 0.3 <= 7 ? 1 : 0":        1,
		"@ / 0.3 > 7 ? 1 : 0":         0,
		"@ % 0.3":                     0,
		"sqrt(7 - @ / 0.3)":           0,
		"ceil(@ > 1 ? @ / 0.3 : 0)":   7,
		"ceil(max(@ / 0.3, 1, 2))":    7,
		"ceil(@ / 0.3 + 0.000000001)": 8,
	} {
		for _, name := range []string{"w[0]", "w", "a", "b", "y", "y[1:]", "mean(y)"} {
			text := strings.ReplaceAll(pattern, "@", name)
			f, err := scope.Output("f", text)
			if name[0] != 'w' && strings.Contains(text, "%") && err != nil {
				continue // an output may be negative
			} else if err != nil {
				t.Fatal(text, err)
			}
			got := f.Values(nil, x, slices.Repeat([][]float64{x}, len(f.Reads())))
			if slices.Min(got) != want || slices.Max(got) != want {
				t.Errorf("%s = %v, want %v", text, got, want)
			}
		}
	}
	for _, text := range []string{"w[0] <= b", "b / 0.3 <= 7", "w[1:] <= 2.1"} {
		if rule, err := scope.Rule(text); err != nil || !rule.Holds(x) {
			t.Errorf("%s does not hold: %v", text, err)
		}
	}
}

func TestAConditionOnAnArrayGuardsAnAbsentVariable(t *testing.T) {
	scope := formula.Scope{
		Variables: append(moea.Sized(moea.Real("a", 0, 1), 2), moea.Real("z", 1, 2), moea.Real("u", 1, 2)),
		Outputs:   []string{"y"},
	}
	if err := formula.SetWhen(scope.Variables, map[string]string{"z": "max(a) > 0.5", "u": "max(a) > 0.5"}); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"max(a) > 0.5 ? z : 0":        "",
		"max(a) > 0.5 ? z * a : a":    "",
		"max(a) > 0.2 ? z : 0":        "it reads z,",
		"max(a) > 0.5 ? z : sum(u*a)": "it reads u,",
		"y > 2 ? z : 0":               "it reads z,",
	} {
		if _, err := scope.Output("f", text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
