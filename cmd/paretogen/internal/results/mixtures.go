package results

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

const (
	// mostScattered is the most columns of which every subset is tried. Among more, shares must be neighbours.
	mostScattered = 20
	// A sum is steady if it varies by no more than these parts of itself, and of the variation of its shares.
	sumSlack, shareSlack = 0.04, 0.25
	// sumDust is the part of a sum by which arithmetic alone makes it vary.
	sumDust = 1e-9
	// mostChance is the greatest chance that unrelated columns add up as steadily as a mixture's.
	mostChance = 0.01
)

// InferMixtures gives the problem a mixture for each set of variables that add up to the same total in every design.
func (l *Layout) InferMixtures() {
	search := mixtureSearch{designs: l.standingDesigns()}
	for k, v := range l.Problem.Variables {
		if v.Ordered() && !v.Given && !v.Context() && v.When == nil && v.Min >= 0 && v.Min < v.Max {
			search.columns = append(search.columns, newShareColumn(k, search.designs))
		}
	}
	search.extend(nil, 0)
	// The steadiest sum has all of its shares, and the shortest is not two mixtures in one.
	slices.SortStableFunc(search.found, func(a, b steadySum) int {
		return cmp.Or(cmp.Compare(a.spread, b.spread), len(a.variables)-len(b.variables))
	})
	var taken []int
	for _, sum := range search.found {
		if !slices.ContainsFunc(sum.variables, func(k int) bool { return slices.Contains(taken, k) }) && l.adopt(sum, search.designs) {
			taken = append(taken, sum.variables...)
		}
	}
}

// standingDesigns returns the distinct designs that have results or await them.
func (l *Layout) standingDesigns() (designs [][]float64) {
	r := newRowReader(l)
	for i := range l.sheet.Len() {
		if x, err := r.made(i); err == nil && !l.setAside(i) && (l.succeeded(i) || l.waiting(i)) {
			designs = append(designs, x)
		}
	}
	seen := map[moea.DesignKey]bool{}
	space := moea.NewSpace(l.Problem)
	return slices.DeleteFunc(designs, func(x []float64) bool {
		key := moea.KeyOf(space.Encode(x))
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// adopt makes a mixture of a sum, unless that would bar one of the designs.
func (l *Layout) adopt(sum steadySum, designs [][]float64) bool {
	p := l.Problem
	mixture := moea.Mixture{Of: lists.Pick(p.VariableNames(), sum.variables), Total: sum.total}
	p.Variables = slices.Clone(p.Variables)
	p.Mixtures = append(slices.Clone(p.Mixtures), mixture)
	open := p
	open.Variables = slices.Clone(p.Variables)
	for _, k := range sum.variables {
		open.Variables[k].Min, open.Variables[k].Max = 0, max(sum.total, p.Variables[k].Max)
	}
	for _, x := range designs {
		if scaled, _ := p.Domain().Unround(x); p.Check(scaled) == nil {
			continue
		}
		// The bounds are those of the rounded shares, which scaling may pass.
		scaled, _ := open.Domain().Unround(x)
		for _, k := range sum.variables {
			v := &p.Variables[k]
			v.Min, v.Max = min(v.Min, scaled[k]), max(v.Max, scaled[k])
		}
		if scaled, _ := p.Domain().Unround(x); p.Check(scaled) != nil {
			return false
		}
	}
	l.Problem = p
	for _, k := range sum.variables {
		l.Columns[l.x[k]].Remark = "one of the shares that add up to " + strconv.FormatFloat(sum.total, 'g', -1, 64)
	}
	return true
}

// A shareColumn is a variable that may be a share, with the range of its values and the least gap between them.
type shareColumn struct {
	variable     int
	width, grain float64
}

func newShareColumn(k int, designs [][]float64) shareColumn {
	values := lists.Map(designs, func(x []float64) float64 { return x[k] })
	slices.Sort(values)
	c := shareColumn{variable: k, grain: math.Inf(1)}
	for i := 1; i < len(values); i++ {
		if gap := values[i] - values[i-1]; gap > 0 {
			c.width, c.grain = values[i]-values[0], min(c.grain, gap)
		}
	}
	return c
}

// A steadySum is a set of variables whose sum varies only by spread.
type steadySum struct {
	variables     []int
	total, spread float64
}

type mixtureSearch struct {
	designs [][]float64
	columns []shareColumn
	found   []steadySum
}

// extend tries the sets that add columns from a position on to these shares.
func (s *mixtureSearch) extend(shares []shareColumn, from int) {
	for at := from; at < len(s.columns); at++ {
		more := append(shares, s.columns[at]) //nolint:gocritic // each set is done with before the next takes its place
		if len(more) > 1 {
			s.try(more)
		}
		s.extend(more, at+1)
		if len(shares) > 0 && len(s.columns) > mostScattered {
			return
		}
	}
}

func (s *mixtureSearch) try(shares []shareColumn) {
	squares, narrowest, grain := 0.0, math.Inf(1), math.Inf(1)
	for _, c := range shares {
		squares, narrowest, grain = squares+c.width*c.width, min(narrowest, c.width), min(grain, c.grain)
	}
	width := math.Sqrt(squares)
	// A column that varies far less than the sum makes no difference to it.
	slack := min(shareSlack*width, 2*narrowest)
	least, most := math.Inf(1), math.Inf(-1)
	for _, x := range s.designs {
		sum := 0.0
		for _, c := range shares {
			sum += x[c.variable]
		}
		least, most = min(least, sum), max(most, sum)
		if most-least > min(slack, sumSlack*most) {
			return
		}
	}
	spread := most - least
	if spread <= sumDust*most {
		spread = 0
	}
	total := roundest((least+most)/2, max(spread, sumDust*most))
	// Unless the total is a customary one, the first design only sets it.
	tests := len(s.designs) - 1
	if total == 1 || total == 100 {
		tests++
	}
	chance := s.sets() * math.Pow(max(spread, grain)/width, float64(tests))
	if narrowest > 0 && chance <= mostChance {
		variables := lists.Map(shares, func(c shareColumn) int { return c.variable })
		s.found = append(s.found, steadySum{variables, total, spread})
	}
}

// sets counts the sets of columns that are tried.
func (s *mixtureSearch) sets() float64 {
	n := float64(len(s.columns))
	if n > mostScattered {
		return n * (n - 1) / 2
	}
	return math.Exp2(n) - n - 1
}

// roundest returns the number with the fewest digits that lies within slack of x.
func roundest(x, slack float64) float64 {
	for digits := 1; ; digits++ {
		short := table.ToDigits(x, digits)
		if !(math.Abs(short-x) > slack) {
			return short
		}
	}
}
