package eamodel

import (
	"context"
	"errors"
	"fmt"
	"math/rand"
	"reflect"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/moea"
)

// A Genome is an eaopt genome with several objectives. Its Evaluate is never called.
// Any other eaopt genome has one objective: what its Evaluate returns.
type Genome interface {
	eaopt.Genome
	// Objectives returns a value for each of the problem's objectives (f) and
	// constraints (g, nil without any). It is called on a clone, which is
	// then dropped. An error, a panic or a value that is not finite is recorded as a failure.
	Objectives(ctx context.Context) (f, g []float64, err error)
}

// A VectorGenome is wholly described by one value for each of the problem's
// variables, whatever the others' values are; a categorical variable's value is the
// index of its choice. A genome that is itself a slice of float64 or of int does not
// need these methods.
type VectorGenome interface {
	Genome
	vectored
}

// A genome with only Evaluate may have these methods too.
type vectored interface {
	// Vector returns the values. The caller does not modify them.
	Vector() []float64
	// SetVector overwrites the values in place, as Mutate would. It may keep x.
	SetVector(x []float64)
}

// A KeyedGenome says which genomes are the same design: those with equal keys.
// It matters only if the problem has no variables. Without a key, genomes are
// the same if their contents are. One with only Evaluate may have a Key too.
type KeyedGenome interface {
	Genome
	Key() string
}

// checkGenome refuses a genome that cannot give the problem's outputs.
func (r *run) checkGenome(genome eaopt.Genome) error {
	if err := checkNotSwarm(genome); err != nil {
		return err
	}
	if _, several := genome.(Genome); !several && len(r.problem.Objectives)+len(r.problem.Constraints) > 1 {
		return fmt.Errorf("genome type %T needs the method Objectives(context.Context) (f, g []float64, err error)", genome)
	}
	return nil
}

func checkNotSwarm(genome eaopt.Genome) error {
	t := reflect.TypeOf(genome)
	if t != nil && t.Kind() == reflect.Pointer && t.Elem().PkgPath() == reflect.TypeFor[eaopt.GA]().PkgPath() {
		return errors.New("eaopt's DiffEvo, SPSO and OES are not supported, since they move their points by state of their own; give the function to paretogen.Optimize instead")
	}
	return nil
}

// vectorOf returns a copy of a genome's values.
func vectorOf(genome eaopt.Genome) ([]float64, error) {
	if g, ok := genome.(vectored); ok {
		return slices.Clone(g.Vector()), nil
	}
	v := reflect.ValueOf(genome)
	if v.Kind() != reflect.Slice || !slices.Contains([]reflect.Kind{reflect.Float64, reflect.Int}, v.Type().Elem().Kind()) {
		return nil, fmt.Errorf("the problem has variables, but genome type %T is not a slice of float64 or int; "+
			"give it the methods Vector() []float64 and SetVector([]float64), or leave the variables out", genome)
	}
	x := make([]float64, v.Len())
	for j := range x {
		if gene := v.Index(j); gene.CanInt() {
			x[j] = float64(gene.Int())
		} else {
			x[j] = gene.Float()
		}
	}
	return x, nil
}

// withVector returns a clone of a genome that vectorOf can read, holding the values x.
func withVector(template eaopt.Genome, x []float64) (eaopt.Genome, error) {
	genome := template.Clone()
	if g, ok := genome.(vectored); ok {
		g.SetVector(slices.Clone(x))
	} else if v := reflect.ValueOf(genome); v.Kind() == reflect.Slice && v.Len() == len(x) {
		for j, value := range x {
			if gene := v.Index(j); gene.CanInt() {
				gene.SetInt(int64(value))
			} else {
				gene.SetFloat(value)
			}
		}
	}
	// A write that is lost or rounded would file a result under a design that was never evaluated.
	held, err := vectorOf(genome)
	if err == nil && !slices.Equal(held, x) {
		err = fmt.Errorf("genome type %T was set to %v but holds %v; SetVector must store exact values in place "+
			"(mind its receiver), and an int gene needs an integer or categorical variable", genome, x, held)
	}
	return genome, err
}

// Func returns a factory of ready genomes for a plain function, to pass to
// Attach. The problem must have variables. Read a result's values from [Solution].X.
func (m *Model) Func(fn moea.Func) func(*rand.Rand) eaopt.Genome {
	space := moea.NewSpace(m.problem)
	return func(rng *rand.Rand) eaopt.Genome {
		u := make([]float64, space.Dim())
		for j := range u {
			u[j] = rng.Float64()
		}
		return &funcGenome{X: space.Decode(u), fn: fn, space: space}
	}
}

type funcGenome struct {
	X     []float64 // exported for eaopt's JSON
	fn    moea.Func
	space *moea.Space
}

func (g *funcGenome) Objectives(ctx context.Context) (f, constraints []float64, err error) {
	return g.fn(ctx, g.X)
}

func (g *funcGenome) Evaluate() (float64, error) { return 0, errNotAttached }
func (g *funcGenome) Vector() []float64          { return g.X }
func (g *funcGenome) SetVector(x []float64)      { g.X = x }
func (g *funcGenome) String() string             { return fmt.Sprint(g.X) }

func (g *funcGenome) Clone() eaopt.Genome {
	return &funcGenome{X: slices.Clone(g.X), fn: g.fn, space: g.space}
}

// Mutate redraws one value.
func (g *funcGenome) Mutate(rng *rand.Rand) {
	u, j := g.space.Encode(g.X), rng.Intn(len(g.X))
	u[j] = rng.Float64()
	g.X[j] = g.space.Decode(u)[j]
}

// Crossover swaps each value with the mate's, or not, with equal chance.
func (g *funcGenome) Crossover(mate eaopt.Genome, rng *rand.Rand) {
	other := mate.(*funcGenome).X
	for j := range g.X {
		if rng.Intn(2) == 0 {
			g.X[j], other[j] = other[j], g.X[j]
		}
	}
}
