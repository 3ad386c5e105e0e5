package eamodel

import (
	"fmt"
	"math"
	"math/rand"
	"reflect"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/moea"
)

const (
	surveyMatings = 1000
	// fewestLines keeps the drift of one line of descent from passing for a rule.
	fewestLines = 32
	trialWrites = 20
)

// checkVectors refuses a genome that cannot take every design within the bounds.
// The engines write such designs, which would break a permutation, and eaopt's
// crossovers for permutations never return from a broken one.
func (r *run) checkVectors(founders []*design) error {
	if !r.TrustVariables {
		if err := r.checkFreedom(founders); err != nil {
			return fmt.Errorf("genome type %T %w. Leave out the problem's Variables, and any Vector method, "+
				"to breed with its own Mutate and Crossover alone; or set the Model's TrustVariables if any values within the bounds make a valid design",
				founders[0].bred, err)
		}
	}
	for _, u := range r.ledger.space.LatinHypercube(trialWrites, moea.NewRNG(1, 0)) {
		if _, err := withVector(r.template(), r.ledger.space.Decode(u)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) checkFreedom(founders []*design) error {
	names := make([]string, len(r.problem.Variables))
	for j, v := range r.problem.Variables {
		names[j] = v.Name
	}
	s := newSurvey(r.problem, founders)
	if tie := s.tie(names); tie != "" {
		return fmt.Errorf("keeps %s, but variables are changed one by one, which would break that", tie)
	}
	if s.mutatesMore && slices.ContainsFunc(founders, func(d *design) bool { return differsBeyond(d.x, d.bred, r.template()) }) {
		return fmt.Errorf("has genes that are not among its %d variables, and which would be lost", len(names))
	}
	return nil
}

// differsBeyond reports whether a genome with the values x is more than another that is given them.
func differsBeyond(x []float64, genome, other eaopt.Genome) bool {
	twin, err := withVector(other, x)
	same, errSame := withVector(genome, x)
	return err == nil && errSame == nil && reflect.DeepEqual(same, same.Clone()) && !reflect.DeepEqual(same, twin)
}

// A survey holds the values of genomes that were bred, and not evaluated, to see which designs they can be.
type survey struct {
	// own holds the founders, and the descendants that their own methods gave.
	own      [][]float64
	founders int
	// least and most bound each value in own.
	least, most []float64
	// The other two are what own might be if nothing tied its values. In shuffled, each value
	// comes from another design. In stepped, a design takes a part of another's mutation.
	shuffled, stepped [][]float64
	// mutatesMore says that Mutate also changes what is not in the vector.
	mutatesMore bool
}

func newSurvey(problem moea.Problem, founders []*design) *survey {
	// A generator of its own leaves the run as it would be without the survey.
	s, rng := &survey{founders: len(founders)}, rand.New(rand.NewSource(1))
	pool := make([]eaopt.Genome, max(len(founders), fewestLines))
	for k := range pool {
		d := founders[k%len(founders)]
		s.own, pool[k] = append(s.own, d.x), d.bred
	}
	var steps [][]float64
	for range surveyMatings {
		places := [2]int{rng.Intn(len(pool)), rng.Intn(len(pool))}
		pair := [2]eaopt.Genome{pool[places[0]].Clone(), pool[places[1]].Clone()}
		if rng.Intn(2) == 0 && !returns(func() { pair[0].Crossover(pair[1], rng) }) {
			continue
		}
		for k, child := range pair {
			parent := child.Clone()
			before, ok := readable(problem, parent)
			if !ok {
				continue
			}
			if s.own = append(s.own, before); problem.Check(before) != nil || !returns(func() { child.Mutate(rng) }) {
				continue
			}
			after, ok := readable(problem, child)
			if !ok {
				continue
			}
			step := slices.Clone(after)
			for j := range step {
				step[j] -= before[j]
			}
			s.own, steps = append(s.own, after), append(steps, step)
			if problem.Check(after) == nil { // a run gives the methods no other parents
				pool[places[k]] = child
				s.mutatesMore = s.mutatesMore || differsBeyond(after, child, parent)
			}
		}
	}
	s.addControls(steps, rng)
	return s
}

func (s *survey) addControls(steps [][]float64, rng *rand.Rand) {
	width := len(s.own[0])
	s.least, s.most = make([]float64, width), make([]float64, width)
	for j := range width {
		values := column(s.own, j)
		s.least[j], s.most[j] = slices.Min(values), slices.Max(values)
	}
	for _, x := range s.own {
		shuffled, stepped := make([]float64, width), slices.Clone(x)
		for j := range shuffled {
			shuffled[j] = s.own[rng.Intn(len(s.own))][j]
		}
		if len(steps) > 0 {
			for j, change := range steps[rng.Intn(len(steps))] {
				if v := x[j] + change; v >= s.least[j] && v <= s.most[j] && rng.Intn(4) > 0 {
					stepped[j] = v
				}
			}
		}
		s.shuffled, s.stepped = append(s.shuffled, shuffled), append(s.stepped, stepped)
	}
}

// readable returns a genome's values, if it has a finite one for each variable.
func readable(problem moea.Problem, genome eaopt.Genome) ([]float64, bool) {
	x, err := vectorOf(genome)
	return x, err == nil && len(x) == len(problem.Variables) &&
		!slices.ContainsFunc(x, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}

// returns reports whether a genome's method works. One that the listed operators never call may be a stub that panics.
func returns(method func()) (ok bool) {
	defer func() { ok = recover() == nil }()
	method()
	return true
}
