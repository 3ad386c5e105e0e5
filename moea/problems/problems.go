// Package problems provides the field's standard test problems, with their true
// fronts where those are known.
//
// Variables are named x1, x2, ..., objectives f1, f2, ... and constraints g1,
// g2, ... Every objective is minimised, and a constraint is met at or below 0.
package problems

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// A Benchmark is a problem that evaluates its own designs. Make one with [New].
// It is safe for concurrent use.
type Benchmark struct {
	moea.Problem
	values func(x []float64) (f, g []float64)
	front  func(n int) [][]float64 // nil if unknown
	// set turns places in [0, 1]^(m-1), which it may reuse, into Pareto designs. It is nil if unknown.
	set    func(places [][]float64) [][]float64
	source func(k int) Benchmark // nil without source tasks

	// In a problem that can be shifted, the last distance variables are all best at optimum.
	distance int
	optimum  float64
	shifted  []float64 // where they are best instead, or nil
}

var _ moea.Evaluator = Benchmark{}

// Size scales a problem. A zero field takes the problem's customary value.
type Size struct {
	Variables, Objectives int
	// Position is WFG's k: how many of the variables choose a place on the front.
	Position int
}

const (
	maxVariables  = 10_000
	maxObjectives = 100
)

type builder struct {
	name  string
	build func(Size) (Benchmark, error)
}

func catalog() []builder {
	return slices.Concat(zdtFamily(), dtlzFamily(), relatedFamily(), lzFamily(), wfgFamily(), constrainedFamily())
}

// Names lists the problems, family by family.
func Names() []string {
	var names []string
	for _, entry := range catalog() {
		names = append(names, entry.name)
	}
	return names
}

// New returns the named problem. Case, hyphens, underscores and spaces in the
// name do not matter. It may have up to 10,000 variables and 100 objectives.
func New(name string, size Size) (Benchmark, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	for _, entry := range catalog() {
		if !strings.EqualFold(plain.Replace(name), plain.Replace(entry.name)) {
			continue
		}
		if err := size.check(); err != nil {
			return Benchmark{}, fmt.Errorf("problem %s: %w", entry.name, err)
		}
		b, err := entry.build(size)
		if err != nil {
			return Benchmark{}, fmt.Errorf("problem %s: %w", entry.name, err)
		}
		b.Name = entry.name
		return b, nil
	}
	return Benchmark{}, fmt.Errorf("problem %q is unknown; choose one of %s", name, strings.Join(Names(), ", "))
}

func (s Size) check() error {
	within := func(field string, value, least, most int) error {
		if value != 0 && (value < least || value > most) {
			return fmt.Errorf("%s is %d; give a number from %d to %d, or leave it out", field, value, least, most)
		}
		return nil
	}
	return cmp.Or(
		within("variables", s.Variables, 2, maxVariables),
		within("objectives", s.Objectives, 2, maxObjectives),
		within("position", s.Position, 1, maxVariables-wfgDistance))
}

// fixed refuses a value for a field that the problem does not let vary.
func fixed(field string, value, only int) error {
	if value != 0 && value != only {
		return fmt.Errorf("%s is %d, but this problem always has %d; leave it out", field, value, only)
	}
	return nil
}

func (s Size) withoutPosition() error {
	if s.Position != 0 {
		return fmt.Errorf("position is %d, but only the WFG problems take it; leave it out", s.Position)
	}
	return nil
}

// define names a problem's parts, given the bounds of each variable.
func define(bounds [][2]float64, objectives, constraints int) moea.Problem {
	var p moea.Problem
	for i, b := range bounds {
		p.Variables = append(p.Variables, moea.Real("x"+strconv.Itoa(i+1), b[0], b[1]))
	}
	for i := range objectives {
		p.Objectives = append(p.Objectives, moea.Minimize("f"+strconv.Itoa(i+1)))
	}
	for i := range constraints {
		p.Constraints = append(p.Constraints, moea.AtMost("g"+strconv.Itoa(i+1), 0))
	}
	return p
}

// Evaluate returns the values of a trial, or an error if it is not a design of the problem.
func (b Benchmark) Evaluate(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
	if err := b.Check(trial.X); err != nil {
		return moea.Outcome{}, fmt.Errorf("problem %s: %w", b.Name, err)
	}
	f, g := b.Values(trial.X)
	return moea.Outcome{F: f, G: g}, nil
}

// Values returns the objectives f and constraints g (nil if there are none) of
// the design x, which it does not modify. It panics if x has the wrong length.
func (b Benchmark) Values(x []float64) (f, g []float64) {
	if len(x) != len(b.Variables) {
		panic(fmt.Sprintf("problem %s: the design has %d values for %d variables", b.Name, len(x), len(b.Variables)))
	}
	if b.shifted != nil {
		x = slices.Clone(x)
		distance := x[len(x)-b.distance:]
		for i, best := range b.shifted {
			distance[i] = b.optimum + math.Abs(distance[i]-best)
		}
	}
	return b.values(x)
}

// Front returns about n well-spaced points of the true front, or nil if no formula
// for it is known. Planes and spheres get the points of pareto.Directions(m, n),
// which can be well under n in many objectives.
func (b Benchmark) Front(n int) [][]float64 {
	if b.front == nil || n < 1 {
		return nil
	}
	return b.front(n)
}

// ParetoSet returns n exact Pareto designs of a ZDT, DTLZ or LZ problem, and nil for any
// other. Their places on the front are a seeded Latin hypercube, in random order.
func (b Benchmark) ParetoSet(n int, seed uint64) [][]float64 {
	if b.set == nil || n < 1 {
		return nil
	}
	const stream = 0x736574 // apart from those of a search with the same seed
	places := moea.NewSpace(moea.Problem{Variables: b.Variables[:len(b.Objectives)-1]})
	designs := b.set(places.LatinHypercube(n, moea.NewRNG(seed, stream)))
	for _, x := range designs {
		copy(x[len(x)-len(b.shifted):], b.shifted)
	}
	return designs
}

// Shifted returns a ZDT or DTLZ problem with the same front, in which each
// distance variable is best at a seeded random place from 15% to 85% of its
// range. In the originals that place is the centre or an edge, which flatters
// any method that drifts there. The result has a name of its own.
func (b Benchmark) Shifted(seed uint64) (Benchmark, error) {
	if b.distance == 0 {
		return Benchmark{}, fmt.Errorf("problem %s cannot be shifted; choose a ZDT or DTLZ problem", b.Name)
	}
	b.Name, b.shifted = fmt.Sprintf("%s-shifted-%d", b.original(), seed), nil
	// A stream of its own keeps a search with the same seed from drawing the optimum.
	const stream = 0x7368696674
	rng := rand.New(rand.NewPCG(seed, stream))
	for _, v := range b.Variables[len(b.Variables)-b.distance:] {
		b.shifted = append(b.shifted, v.Min+(0.15+0.7*rng.Float64())*(v.Max-v.Min))
	}
	return b, nil
}

// original returns the name that the problem had before any shift.
func (b Benchmark) original() string {
	name, _, _ := strings.Cut(b.Name, "-shifted-")
	return name
}

func square(x float64) float64 { return x * x }
