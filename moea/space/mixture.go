package space

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/suggest"
)

// A Mixture names variables that are shares of a whole: in every design they add up to Total.
type Mixture struct {
	Of    []string
	Total float64
}

func (m Mixture) String() string { return strings.Join(m.Of, " + ") }

// How far a sum may be from its total, as a part of the largest number involved.
const (
	// givenSlack allows for the digits that a table drops.
	givenSlack = 1e-9
	// madeSlack allows for rounding in the designs that are made here.
	madeSlack = 1e-13
)

func indexOf(variables []Variable, name string) int {
	return slices.IndexFunc(variables, func(v Variable) bool { return v.Name == name })
}

func (m Mixture) check(variables []Variable, x []float64) error {
	sum := 0.0
	size := math.Abs(m.Total)
	for _, name := range m.Of {
		share := x[indexOf(variables, name)]
		sum += share
		size = max(size, math.Abs(share))
	}
	if math.Abs(sum-m.Total) > givenSlack*size {
		return fmt.Errorf("mixture %q: the shares add up to %.12g, not %v", m, sum, m.Total)
	}
	return nil
}

// fault returns the field that makes the mixture unusable and why, or "", "". It adds its shares to taken.
func (m Mixture) fault(variables []Variable, taken map[string]bool) (field, why string) {
	for _, name := range m.Of {
		switch j := indexOf(variables, name); {
		case j < 0:
			return "of", fmt.Sprintf("there is no variable %q; %s", name, suggest.Fix(name, namesOf(variables)))
		case variables[j].Kind == Categorical:
			return "of", fmt.Sprintf("%q has choices, and a share must be a number", name)
		case variables[j].Values != nil || variables[j].When != nil:
			return "of", fmt.Sprintf("%q has values or a when, and a share must have a range in every design; give it min, max and a step", name)
		case taken[name]:
			return "of", fmt.Sprintf("%q is already a share; a variable can be listed once, in one mixture", name)
		}
		taken[name] = true
	}
	if len(m.Of) < 2 {
		return "of", "list at least two variables"
	}
	if !finite(m.Total) {
		return "total", fmt.Sprintf("total is %v; give a finite number", m.Total)
	}
	switch b := newBlend(m, variables); {
	case m.Total < b.least[0]-b.slack || m.Total > b.most[0]+b.slack:
		return "total", fmt.Sprintf("within their bounds the shares add up to between %.12g and %.12g, never to %v; change the total or the bounds", b.least[0], b.most[0], m.Total)
	case b.fallback == nil:
		return "total", fmt.Sprintf("no values on the shares' steps were found that add up to %v; change the total, a step or a min", m.Total)
	}
	return "", ""
}

// A blend makes designs meet one mixture.
type blend struct {
	total, slack float64
	// shares holds those with steps, coarsest first, and from position stepped on the continuous ones.
	shares  []share
	stepped int
	// The shares from position i on add up to between least[i] and most[i], in multiples of grain[i] if that is not 0.
	least, most, grain []float64
	// fallback holds values that meet the mixture, or nil if none were found.
	fallback []float64
}

// A share is a variable with its column, and the greatest value that its step allows.
type share struct {
	Variable
	column int
	top    float64
	// pins holds values that the share keeps, as long as the others can make up the total.
	pins pins
}

func newBlend(m Mixture, variables []Variable) *blend {
	n := len(m.Of)
	b := &blend{total: m.Total, least: make([]float64, n+1), most: make([]float64, n+1), grain: make([]float64, n+1)}
	size := math.Abs(m.Total)
	for _, name := range m.Of {
		j := indexOf(variables, name)
		s := share{Variable: variables[j], column: j, top: variables[j].Max}
		if levels := s.Levels(); finite(levels) {
			s.top = s.Level(levels - 1)
			b.stepped++
		}
		b.shares = append(b.shares, s)
		size = max(size, math.Abs(s.Min))
	}
	b.slack = madeSlack * size
	slices.SortStableFunc(b.shares, func(s, t share) int { return cmp.Compare(t.coarseness(), s.coarseness()) })
	for i, s := range slices.Backward(b.shares) {
		b.least[i], b.most[i], b.grain[i] = b.least[i+1]+s.Min, b.most[i+1]+s.top, b.grain[i+1]
		if b.stepped == n && s.Levels() > 1 {
			b.grain[i] = commonStep(s.stride(), b.grain[i+1])
		}
	}
	middle := make([]float64, len(variables))
	for _, s := range b.shares {
		middle[s.column] = (s.Min + s.top) / 2
	}
	if b.repair(middle, 1_000_000) {
		b.fallback = middle
	}
	return b
}

func (s share) coarseness() float64 {
	if s.Levels() == 1 {
		return math.Inf(1)
	}
	return s.stride()
}

// commonStep is Euclid's algorithm for numbers that carry rounding errors.
func commonStep(a, b float64) float64 {
	for dust := 1e-11 * max(a, b); b > dust; {
		a, b = b, math.Abs(math.Remainder(a, b))
	}
	return a
}

// settle moves the shares of x, which are each allowed, to nearby ones that add up.
// Shares that come from settle, by way of the unit grid, keep their places on it.
func (b *blend) settle(x []float64) {
	if b.absorb(x) {
		return
	}
	if !b.repair(x, 20_000) {
		for _, s := range b.shares {
			x[s.column] = b.fallback[s.column]
		}
	}
}

// without returns what is left of the total for the share at position i.
func (b *blend) without(x []float64, i int) float64 {
	rest := b.total
	for k, s := range b.shares {
		if k != i {
			rest -= x[s.column]
		}
	}
	return rest
}

// absorb reports whether x adds up, once a share has taken in an error that is too small for the unit grid to show.
func (b *blend) absorb(x []float64) bool {
	for _, atBound := range []bool{false, true} {
		for i := b.stepped; i < len(b.shares); i++ {
			s := &b.shares[i]
			if now := x[s.column]; atBound == (now == s.Min || now == s.Max || s.pins.has(now)) {
				if rest := b.without(x, i); rest >= s.Min && rest <= s.Max && onGrid(s.Place(rest)) == onGrid(s.Place(now)) {
					x[s.column] = rest
					return true
				}
			}
		}
		if math.Abs(b.without(x, -1)) <= b.slack {
			return true // before any share that is at its bound, such as 0, is left with dust
		}
	}
	return false
}

// repair makes x add up, unless it runs out of tries on the steps.
func (b *blend) repair(x []float64, tries int) bool {
	b.spread(x, 0)
	if !b.round(x, 0, b.total, 0, &tries) {
		return false
	}
	b.spread(x, b.stepped)
	// All continuous shares go on the unit grid but the one with most room, which takes what is left.
	roomiest, room := -1, 0.0
	for i := b.stepped; i < len(b.shares); i++ {
		s := &b.shares[i]
		own := 0.0
		if now := x[s.column]; !s.pins.has(now) {
			own = min(now-s.Min, s.Max-now)
			x[s.column] = s.fromUnit(onGrid(s.Place(now)))
		}
		if roomiest < 0 || own > room {
			roomiest, room = i, own
		}
	}
	if roomiest >= 0 && (room > 0 || math.Abs(b.without(x, -1)) > b.slack) {
		s := &b.shares[roomiest]
		x[s.column] = min(max(b.without(x, roomiest), s.Min), s.Max)
	}
	return true
}

// spread shares out what x lacks among the shares from a position on, so that
// each moves equally far in the unit box until it meets a bound.
func (b *blend) spread(x []float64, from int) {
	b.spreadAmong(x, from, func(s *share) bool { return !s.pins.has(x[s.column]) })
	b.spreadAmong(x, from, func(*share) bool { return true })
}

func (b *blend) spreadAmong(x []float64, from int, moves func(*share) bool) {
	for range b.shares[from:] {
		lack := b.without(x, -1)
		all := 0.0
		pace := func(s *share) float64 {
			switch now := x[s.column]; {
			case !moves(s) || lack > 0 && now >= s.top || lack < 0 && now <= s.Min:
				return 0
			case s.Log:
				return now * math.Log(s.top/s.Min)
			default:
				return s.top - s.Min
			}
		}
		for i := from; i < len(b.shares); i++ {
			all += pace(&b.shares[i])
		}
		if all == 0 || math.Abs(lack) <= b.slack {
			return
		}
		for i := from; i < len(b.shares); i++ {
			s := &b.shares[i]
			x[s.column] = min(max(x[s.column]+lack*pace(s)/all, s.Min), s.top)
		}
	}
}

// round puts the shares from position i on their steps, nearest values first, such that
// they can add up to rest. Each makes up for the carry, by which those before it fell short.
func (b *blend) round(x []float64, i int, rest, carry float64, tries *int) bool {
	if rest < b.least[i]-b.slack || rest > b.most[i]+b.slack {
		return false
	}
	if g := b.grain[i]; g > 0 && math.Abs(math.Remainder(rest-b.least[i], g)) > 0.01*g {
		return false
	}
	if i == b.stepped {
		return true
	}
	s := &b.shares[i]
	wanted := x[s.column]
	stride := cmp.Or(s.stride(), 1)
	first := max(math.Ceil((rest-b.most[i+1]-s.Min)/stride-1e-6), 0)
	last := min(math.Floor((rest-b.least[i+1]-s.Min)/stride+1e-6), s.Levels()-1)
	nearest := min(max(math.Round((wanted+carry-s.Min)/stride), first), last)
	for away := 0.0; *tries > 0 && (nearest+away <= last || nearest-away >= first); away++ {
		for side, k := range []float64{nearest + away, nearest - away} {
			if k < first || k > last || side == 1 && away == 0 {
				continue
			}
			*tries--
			value := s.Level(k)
			if b.round(x, i+1, rest-value, wanted+carry-value, tries) {
				x[s.column] = value
				return true
			}
		}
	}
	return false
}
