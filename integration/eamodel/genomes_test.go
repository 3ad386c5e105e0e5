package eamodel_test

import (
	"context"
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/moea"
)

type factory = func(*rand.Rand) eaopt.Genome

var textbook = paretogen.Algorithm{Operators: []string{"sbx"}, NoScreen: true}

// A lab stands for the user's simulation, and counts the calls for each design.
type lab struct {
	fn    moea.Func
	mu    sync.Mutex
	calls map[string]int
}

func newLab(fn moea.Func) *lab { return &lab{fn: fn, calls: map[string]int{}} }

func (l *lab) simulate(ctx context.Context, x []float64) (f, g []float64, err error) {
	l.mu.Lock()
	if l.calls != nil {
		l.calls[fmt.Sprint(x)]++
	}
	l.mu.Unlock()
	return l.fn(ctx, x)
}

// checkCounts fails unless every call is on record, and none was a repeat.
func (l *lab) checkCounts(t *testing.T, model *eamodel.Model) {
	t.Helper()
	for design, n := range l.calls {
		if n > 1 {
			t.Errorf("design %s was evaluated %d times", design, n)
		}
	}
	if got := len(model.Evaluations()); got != len(l.calls) {
		t.Errorf("%d evaluations are on record, but %d designs were simulated", got, len(l.calls))
	}
}

// opaque is a genome with Objectives and nothing else.
type opaque struct {
	x   []float64
	lab *lab
}

func (g *opaque) Objectives(ctx context.Context) (f, c []float64, err error) {
	return g.lab.simulate(ctx, g.x)
}
func (g *opaque) Evaluate() (float64, error) { panic("Evaluate must not be called") }
func (g *opaque) Clone() eaopt.Genome        { return &opaque{slices.Clone(g.x), g.lab} }
func (g *opaque) values() []float64          { return g.x }

func (g *opaque) Mutate(rng *rand.Rand) {
	j := rng.Intn(len(g.x))
	g.x[j] += 0.1 * rng.NormFloat64()
}

func (g *opaque) Crossover(mate eaopt.Genome, rng *rand.Rand) {
	other := valuesOf(mate)
	for j := range g.x {
		if rng.Intn(2) == 0 {
			g.x[j], other[j] = other[j], g.x[j]
		}
	}
}

func valuesOf(g eaopt.Genome) []float64 { return g.(interface{ values() []float64 }).values() }

// vector is the same genome, readable and writable.
type vector struct{ opaque }

func (g *vector) Clone() eaopt.Genome   { return &vector{opaque{slices.Clone(g.x), g.lab}} }
func (g *vector) Vector() []float64     { return g.x }
func (g *vector) SetVector(x []float64) { g.x = x }

func (l *lab) opaques(n uint) factory {
	return func(rng *rand.Rand) eaopt.Genome { return &opaque{eaopt.InitUnifFloat64(n, 0, 1, rng), l} }
}

func (l *lab) vectors(n uint) factory {
	return func(rng *rand.Rand) eaopt.Genome { return &vector{opaque{eaopt.InitUnifFloat64(n, 0, 1, rng), l}} }
}

// twoWells has the segment from (0.2, 0.3, 0.6) to (0.7, 0.3, 0.6) as its Pareto set, where √f1 + √f2 = 0.5.
func twoWells(_ context.Context, x []float64) (f, g []float64, err error) {
	squared := func(d float64) float64 { return d * d }
	off := squared(x[1]-0.3) + squared(x[2]-0.6)
	return []float64{squared(x[0]-0.2) + off, squared(x[0]-0.7) + off}, nil, nil
}

func bare() moea.Problem {
	return moea.Problem{Objectives: []moea.Objective{moea.Minimize("f1"), moea.Minimize("f2")}}
}

func bounded() moea.Problem {
	p := bare()
	p.Variables = []moea.Variable{moea.Real("a", 0, 1), moea.Real("b", 0, 1), moea.Real("c", 0, 1)}
	return p
}

// A setup is one way into the model.
type setup struct {
	problem moea.Problem
	options paretogen.Options
	genomes func(*lab) factory
}

func (s setup) run(t *testing.T, ga *eaopt.GA, l *lab) (*eamodel.Model, error) {
	t.Helper()
	model := newModel(t, s.problem, s.options)
	return model, ga.Minimize(model.Attach(t.Context(), ga, s.genomes(l)))
}

func (s setup) mustRun(t *testing.T, ga *eaopt.GA, l *lab) *eamodel.Model {
	t.Helper()
	model, err := s.run(t, ga, l)
	if err != nil {
		t.Fatal(err)
	}
	l.checkCounts(t, model)
	return model
}

func opaqueSetup() setup {
	return setup{problem: bare(), genomes: func(l *lab) factory { return l.opaques(3) }}
}

func vectorSetup(a paretogen.Algorithm) setup {
	return setup{bounded(), paretogen.Options{Algorithm: a}, func(l *lab) factory { return l.vectors(3) }}
}

// eachCheapSetup runs a test with and without an engine, but fits no models.
func eachCheapSetup(t *testing.T, test func(*testing.T, setup)) {
	t.Run("opaque", func(t *testing.T) { test(t, opaqueSetup()) })
	t.Run("textbook", func(t *testing.T) { test(t, vectorSetup(textbook)) })
}

func eachSetup(t *testing.T, test func(*testing.T, setup)) {
	eachCheapSetup(t, test)
	t.Run("learned", func(t *testing.T) { test(t, vectorSetup(paretogen.Algorithm{})) })
}

func newModel(t *testing.T, problem moea.Problem, options paretogen.Options) *eamodel.Model {
	t.Helper()
	model, err := eamodel.New(problem, options)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func newGA(t *testing.T, islands, size, generations uint) *eaopt.GA {
	t.Helper()
	config := eaopt.NewDefaultGAConfig()
	config.NPops, config.PopSize, config.NGenerations, config.RNG = islands, size, generations, rand.New(rand.NewSource(1))
	ga, err := config.NewGA()
	if err != nil {
		t.Fatal(err)
	}
	return ga
}

// transcript describes a run, without its timings.
func transcript(model *eamodel.Model) string {
	var b strings.Builder
	for _, s := range model.Evaluations() {
		fmt.Fprintln(&b, s.ID, s.Operator, valuesOf(s.Genome), s.F, s.Status)
	}
	return b.String()
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one that mentions %q", err, part)
		}
	}
}
