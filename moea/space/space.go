package space

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/paretogen/paretogen/internal/slab"
	"github.com/paretogen/paretogen/moea/internal/hashing"
)

// A Space maps a domain's designs to and from the unit box, where operators
// work. It is safe for concurrent use.
type Space struct {
	variables []Variable
	levels    []float64
	spans     []span
	free      []int
	features  int
	// conditional lists the variables that have a When.
	conditional []int
	conditions  []int

	mixtures []Mixture
	blends   []*blend
	rules    []Rule
	// columns lists the free variables that bear on each rule, and ruled those that bear on any.
	columns [][]int
	ruled   []int
	pins    []pins // of each variable
	// lost says that a rule cannot be checked, so no design is known to be allowed.
	lost   bool
	region func() *region
}

// A span holds the bounds of a continuous variable on a linear scale, which is mapped
// without a call. It is zero for any other variable, and for one whose range is so narrow,
// for the size of its values, that rounding could move a value to another step of the grid.
type span struct{ min, max, width float64 }

func spanOf(v Variable) span {
	// Rounding errs by 2^-53 of a value, which is then under 2^-45 of the width.
	const narrowest, tiny = 1.0 / 256, 0x1p-900
	if v.Kind != Continuous || v.Step != 0 || v.Values != nil || v.Log || v.Max-v.Min < max(narrowest*max(-v.Min, v.Max), tiny) {
		return span{}
	}
	return span{v.Min, v.Max, v.Max - v.Min}
}

// New returns the space of a valid domain.
func New(domain Domain) *Space {
	s := &Space{variables: domain.Variables, rules: domain.Rules, mixtures: domain.Mixtures, lost: domain.Lost() != nil, conditions: domain.Conditions()}
	s.region = sync.OnceValue(s.survey)
	for j, v := range domain.Variables {
		s.levels, s.spans = append(s.levels, v.Levels()), append(s.spans, spanOf(v))
		s.pins = append(s.pins, pinsOf(v, j, s.rules))
		if v.When != nil {
			s.conditional = append(s.conditional, j)
		}
		if s.levels[j] > 1 {
			s.free = append(s.free, j)
			s.features += s.width(j)
		}
	}
	for _, m := range domain.Mixtures {
		b := newBlend(m, domain.Variables)
		for i := range b.shares {
			b.shares[i].pins = s.pins[b.shares[i].column]
		}
		s.blends = append(s.blends, b)
	}
	for _, rule := range s.rules {
		s.columns = append(s.columns, s.columnsOf(rule))
	}
	s.ruled = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.columns...))))
	return s
}

// columnsOf returns the free variables that a rule may read, and those that share a mixture with them.
func (s *Space) columnsOf(rule Rule) []int {
	branched, can := rule.(BranchedRule)
	if !can {
		return s.free
	}
	read := slices.Clone(branched.Columns())
	for _, b := range s.blends {
		if slices.ContainsFunc(b.shares, func(own share) bool { return slices.Contains(read, own.column) }) {
			for _, own := range b.shares {
				read = append(read, own.column)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.free), func(j int) bool { return !slices.Contains(read, j) })
}

// Dim returns the number of variables.
func (s *Space) Dim() int { return len(s.variables) }

// Free lists the variables that have more than one value. Do not modify it.
func (s *Space) Free() []int { return s.free }

// Levels returns how many values variable j takes: +Inf for a continuous range.
func (s *Space) Levels(j int) float64 { return s.levels[j] }

// Ordered reports whether variable j is a number, rather than a choice.
func (s *Space) Ordered(j int) bool { return s.variables[j].Ordered() }

// Size returns the number of designs: +Inf if any variable can vary continuously. If the
// designs that rules and mixtures allow are too many to list, it counts the others too.
func (s *Space) Size() float64 {
	if s.restricted() && s.mayBeFinite() && s.region().complete {
		return float64(len(s.region().places))
	}
	size := 1.0
	for _, levels := range s.levels {
		size *= levels
	}
	return size
}

// mayBeFinite reports whether each variable has finitely many values, or pins to which the rules might confine it.
func (s *Space) mayBeFinite() bool {
	for j, levels := range s.levels {
		if math.IsInf(levels, 1) && len(s.pins[j]) == 0 {
			return false
		}
	}
	return true
}

// Encode returns the place of the design x in the unit box.
func (s *Space) Encode(x []float64) []float64 {
	u := make([]float64, len(x))
	s.encodeInto(u, x)
	return u
}

func (s *Space) encodeInto(u, x []float64) {
	for j, r := range s.spans[:len(x)] {
		if r.width > 0 {
			u[j] = onGrid((x[j] - r.min) / r.width)
		} else {
			u[j] = onGrid(s.variables[j].Place(x[j]))
		}
	}
	s.blend(u) // as Snap would, so that a design which was typed in has the key of its copies
	s.centreAbsent(u, x)
}

// Locate sets u to the place of the design x, and returns its key.
func (s *Space) Locate(u, x []float64) hashing.Key {
	s.encodeInto(u, x)
	return hashing.KeyOf(u)
}

// Decode returns the design nearest to u that meets the bounds, steps and
// mixtures, in the user's units. Only Snap says whether it meets the rules.
func (s *Space) Decode(u []float64) []float64 {
	x := make([]float64, len(u))
	s.decodeInto(x, u)
	return x
}

func (s *Space) decodeInto(x, u []float64) {
	for j, r := range s.spans[:len(u)] {
		place := onGrid(u[j])
		x[j] = r.min + place*r.width
		if !(x[j] > r.min && x[j] < r.max && place < 1) {
			x[j] = s.variables[j].fromUnit(place)
		}
	}
	for _, j := range s.ruled {
		if place := onGrid(u[j]); s.pins[j].at(place) {
			x[j] = s.pins[j].nearest(place).x
		}
	}
	for _, b := range s.blends {
		b.settle(x)
	}
	s.DropAbsent(x)
}

// Snap moves u, in place, to the nearest valid design: inside the box, with
// whole integers, listed choices and shares that add up. If that design breaks
// rules whose branches are too narrow to hit by chance, it is moved into one. Snap
// reports false if it still breaks a rule, or if u holds a NaN or has the wrong length.
func (s *Space) Snap(u []float64) bool {
	if len(u) != s.Dim() || slices.ContainsFunc(u, math.IsNaN) {
		return false
	}
	return s.admits(u) || s.repair(u)
}

// admits is Snap without the repair.
func (s *Space) admits(u []float64) bool {
	s.place(u)
	return s.obeys(u)
}

func (s *Space) snapVariable(j int, u float64) float64 {
	u = onGrid(u)
	if math.IsInf(s.levels[j], 1) {
		return u
	}
	v := &s.variables[j]
	return onGrid(v.Place(v.fromUnit(u)))
}

// place is Snap without the rules.
func (s *Space) place(u []float64) {
	for j := range s.levels {
		u[j] = s.snapVariable(j, u[j])
	}
	s.blend(u)
	if len(s.conditional) > 0 {
		s.centreAbsent(u, s.Decode(u))
	}
}

// blend moves the shares of u to where they add up.
func (s *Space) blend(u []float64) {
	if len(s.blends) == 0 {
		return
	}
	x := s.Decode(u)
	for _, b := range s.blends {
		for i := range b.shares {
			j := b.shares[i].column
			u[j] = onGrid(s.variables[j].Place(x[j]))
		}
	}
}

// obeys reports whether the design at u meets every rule.
func (s *Space) obeys(u []float64) bool {
	if len(s.rules) == 0 || s.lost {
		return !s.lost
	}
	x := s.Decode(u)
	return !slices.ContainsFunc(s.rules, func(rule Rule) bool { return !rule.Holds(x) })
}

// Shift returns the place of the value that is a whole number of steps from
// the value at u, for a variable j with finitely many. It stops at the bounds.
func (s *Space) Shift(j int, u, steps float64) float64 {
	v := &s.variables[j]
	k := 0.0
	if s.levels[j] > 1 {
		k = math.Round(v.rank(v.fromUnit(u)))
	}
	return onGrid(v.Place(v.Level(min(max(k+steps, 0), s.levels[j]-1))))
}

func onGrid(u float64) float64 {
	switch {
	case u < 0:
		return 0
	case u > 1:
		return 1
	}
	return nearestStep(u)
}

func nearestStep(u float64) float64 {
	const coarse = 1 << 52 / hashing.UnitGrid // from here up, floats lie one step of the grid apart
	return float64(u+coarse) - coarse
}

// FeatureCount returns the length of a design's features.
func (s *Space) FeatureCount() int { return s.features }

// Features returns u as models read it: without the fixed variables, and with
// one column of 0 or 1 for each choice, since choices have no order.
func (s *Space) Features(u []float64) []float64 {
	features := make([]float64, s.features)
	at := 0
	for _, j := range s.free {
		if s.Ordered(j) {
			features[at] = u[j]
		} else if u[j] >= 0 { // a choice that has been dropped is none of them
			features[at+int(s.variables[j].fromUnit(u[j]))] = 1
		}
		at += s.width(j)
	}
	return features
}

// FromFeatures reverses Features, taking the largest column of each choice.
// The result still needs a Snap.
func (s *Space) FromFeatures(features []float64) []float64 {
	u := make([]float64, s.Dim())
	for _, j := range s.free {
		own := features[:s.width(j)]
		u[j] = own[0]
		if !s.Ordered(j) {
			u[j] = s.variables[j].Place(float64(slices.Index(own, slices.Max(own))))
		}
		features = features[len(own):]
	}
	return u
}

// Relax returns the design at some features, as if each number could take any value. That makes a formula of it smooth.
func (s *Space) Relax(features []float64) []float64 {
	u := s.FromFeatures(features)
	between := func(j int) bool { return s.Ordered(j) && s.snapVariable(j, u[j]) != u[j] }
	if !slices.ContainsFunc(s.free, between) {
		return s.Decode(u)
	}
	x := make([]float64, len(u))
	for j, v := range s.variables {
		x[j] = v.fromUnit(u[j])
		if s.levels[j] > 1 && between(j) {
			x[j] = v.relax(u[j])
		}
	}
	return x
}

// Column returns the first column of the free variable j in a design's features.
func (s *Space) Column(j int) int {
	at := 0
	for _, before := range s.free[:slices.Index(s.free, j)] {
		at += s.width(before)
	}
	return at
}

func (s *Space) width(j int) int { return max(len(s.variables[j].Choices), 1) }

// LatinHypercube returns n places in the unit box that, in each variable, put
// one in each of n equal slices. With rules or mixtures, it puts one in each of n
// equal parts of the region that they allow, and then moves some to its narrow branches.
func (s *Space) LatinHypercube(n int, rng *rand.Rand) [][]float64 {
	if s.restricted() && len(s.region().places) > 0 {
		return s.sampleAllowed(n, rng)
	}
	var values slab.Slab[float64]
	values.Reserve(n * s.Dim())
	places := make([][]float64, n)
	for i := range places {
		places[i] = values.Take(s.Dim())
	}
	for j := range s.Dim() {
		for i, slice := range rng.Perm(n) {
			places[i][j] = (float64(slice) + rng.Float64()) / float64(n)
		}
	}
	return places
}

// All yields every design of a finite space.
func (s *Space) All(yield func(u []float64) bool) {
	if s.restricted() {
		s.allowed(yield)
		return
	}
	counter := make([]float64, s.Dim())
	for {
		x := make([]float64, s.Dim())
		for j := range x {
			x[j] = s.variables[j].Level(counter[j])
		}
		if !yield(s.Encode(x)) {
			return
		}
		j := 0
		for ; j < len(counter) && counter[j] == s.levels[j]-1; j++ {
			counter[j] = 0
		}
		if j == len(counter) {
			return
		}
		counter[j]++
	}
}
