package eamodel_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/integration/runfile"
)

func ExampleMinimize() {
	ga, err := eaopt.NewDefaultGAConfig().NewGA()
	if err != nil {
		log.Fatal(err)
	}
	eightQueens := func(rng *rand.Rand) eaopt.Genome { return board(rng.Perm(8)) }

	err = eamodel.Minimize(context.Background(), ga, eightQueens, paretogen.Options{Budget: 120, Seed: 1})

	fmt.Println(ga.HallOfFame[0].Fitness, "attacks", err)
	// Output: 0 attacks <nil>
}

// A diary lists what has been evaluated, and can end the run.
type diary struct {
	sync.Mutex
	calls []string
	limit int
}

var errPowerCut = errors.New("power cut")

// A logged genome refers to a diary, which changes while it is being evaluated.
type logged struct {
	Order board
	diary *diary
}

func (g logged) Evaluate() (float64, error) {
	g.diary.Lock()
	defer g.diary.Unlock()
	if len(g.diary.calls) == g.diary.limit {
		return 0, errPowerCut
	}
	g.diary.calls = append(g.diary.calls, fmt.Sprint(g.Order))
	return g.Order.Evaluate()
}
func (g logged) Mutate(rng *rand.Rand)                    { g.Order.Mutate(rng) }
func (g logged) Crossover(m eaopt.Genome, rng *rand.Rand) { g.Order.Crossover(m.(logged).Order, rng) }
func (g logged) Clone() eaopt.Genome                      { return logged{slices.Clone(g.Order), g.diary} }

func (d *diary) create(rng *rand.Rand) eaopt.Genome { return logged{rng.Perm(12), d} }

func TestTheGABehavesAsItsOwnerExpects(t *testing.T) {
	d, ga := &diary{limit: -1}, defaultGA(1)
	var logs bytes.Buffer
	var bests []float64
	ga.NPops, ga.PopSize, ga.HofSize, ga.ParallelEval, ga.Logger = 2, 10, 4, true, log.New(&logs, "", 0)
	ga.Migrator, ga.MigFrequency = eaopt.MigRing{NMigrants: 2}, 2
	ga.EarlyStop = func(ga *eaopt.GA) bool { return ga.Generations == 3 }
	ga.Callback = func(ga *eaopt.GA) {
		bests = append(bests, ga.HallOfFame[0].Fitness)
		for _, one := range slices.Concat(ga.HallOfFame, ga.Populations[0].Individuals, ga.Populations[1].Individuals) {
			if own, _ := one.Genome.(logged).Order.Evaluate(); own != one.Fitness {
				t.Errorf("%v has the fitness %v", one, own)
			}
		}
	}
	if err := eamodel.Minimize(t.Context(), ga, d.create, paretogen.Options{}); err != nil {
		t.Fatal(err)
	}
	if len(bests) != 4 || !slices.IsSortedFunc(bests, func(a, b float64) int { return int(b - a) }) || len(ga.HallOfFame) != 4 || !ga.HallOfFame.IsSortedByFitness() {
		t.Errorf("the bests were %v, and the hall of fame is %v", bests, ga.HallOfFame)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(d.calls))); len(distinct) != len(d.calls) || len(d.calls) > 80 {
		t.Errorf("%d calls for %d designs", len(d.calls), len(distinct))
	}
	if _, own := ga.Model.(eaopt.ModGenerational); !own || strings.Count(logs.String(), "\n") != 8 || strings.Contains(logs.String(), "max=0.0") {
		t.Errorf("the model is %T, and the log:\n%s", ga.Model, &logs)
	}
}

func TestAKilledGAGoesOnWithoutPayingTwice(t *testing.T) {
	run := func(path string, clock int, create factory) (*eaopt.GA, error) {
		ga, store := defaultGA(clock), runfile.At(path)
		ga.PopSize = 10
		return ga, errors.Join(eamodel.Minimize(t.Context(), ga, create, paretogen.Options{Budget: 45, Store: store}), store.Close())
	}
	whole, broken, dir := &diary{limit: -1}, &diary{}, t.TempDir()
	want, err := run(filepath.Join(dir, "whole.db"), 1, whole.create)
	if err != nil {
		t.Fatal(err)
	}
	var got *eaopt.GA
	for clock, limit := range []int{4, 27, 28, -1} {
		broken.limit = limit
		if got, err = run(filepath.Join(dir, "broken.db"), 1+clock, broken.create); errors.Is(err, errPowerCut) != (limit >= 0) {
			t.Fatal(limit, err)
		}
	}
	if !slices.Equal(broken.calls, whole.calls) || got.HallOfFame[0].Fitness != want.HallOfFame[0].Fitness {
		t.Errorf("the calls were\n%v\nand not\n%v", broken.calls, whole.calls)
	}

	// This factory does not repeat itself, so its results come back from their JSON.
	own, path := rand.New(rand.NewSource(5)), filepath.Join(dir, "stray.db")
	wayward := func(*rand.Rand) eaopt.Genome { return board(own.Perm(12)) }
	first, err := run(path, 1, wayward)
	second, again := run(path, 2, wayward)
	if stored, _ := runfile.Read(path); errors.Join(err, again) != nil || len(stored.Solutions) != 45 || first.HallOfFame[0].Fitness != second.HallOfFame[0].Fitness {
		t.Errorf("%d results are stored; %v, %v", len(stored.Solutions), err, again)
	}
	_, err = run(path, 1, (&diary{limit: -1}).create)
	wantError(t, err, "does not repeat the run in its Store")
}

// A tree is a sum of leaves, which should come to 10 with few nodes.
type tree struct {
	leaf        float64
	left, right *tree
}

func (n *tree) Features() []float64 {
	if n.left == nil {
		return []float64{n.leaf, 1}
	}
	a, b := n.left.Features(), n.right.Features()
	return []float64{a[0] + b[0], a[1] + b[1]}
}

func (n *tree) Evaluate() (float64, error) { return math.Inf(1), nil }

func (n *tree) Objectives(context.Context) (f, g []float64, _ error) {
	own := n.Features()
	return []float64{math.Abs(own[0] - 10), own[1]}, []float64{own[1] - 6}, nil
}

func (n *tree) Mutate(rng *rand.Rand) {
	for n.left != nil {
		n = []*tree{n.left, n.right}[rng.Intn(2)]
	}
	if n.leaf = 2 * rng.Float64(); rng.Intn(2) == 0 {
		n.left, n.right = &tree{leaf: n.leaf}, &tree{leaf: 2 * rng.Float64()}
	}
}

func (n *tree) Crossover(m eaopt.Genome, _ *rand.Rand) {
	if other := m.(*tree); n.left != nil && other.left != nil {
		n.left, other.right = other.right, n.left
	}
}

func (n *tree) Clone() eaopt.Genome {
	if n.left == nil {
		return new(*n)
	}
	return &tree{left: n.left.Clone().(*tree), right: n.right.Clone().(*tree)}
}

func TestATreeWithObjectivesAndFeatures(t *testing.T) {
	ga, store := defaultGA(1), runfile.At(filepath.Join(t.TempDir(), "tree.db"))
	ga.PopSize, ga.HofSize = 10, 6
	err := eamodel.Minimize(t.Context(), ga, func(rng *rand.Rand) eaopt.Genome { return &tree{leaf: rng.Float64()} }, paretogen.Options{Budget: 130, Store: store})
	if err = errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
	for _, one := range ga.HallOfFame {
		// The front has each leaf at 2, and the constraint allows six.
		if own := one.Genome.(*tree).Features(); own[1] > 6 || own[0] < min(1.6*own[1], 9.9) || len(ga.HallOfFame) < 5 {
			t.Errorf("%v is one of %d", own, len(ga.HallOfFame))
		}
	}
}

func TestSwarmsAreRefused(t *testing.T) {
	de, _ := eaopt.NewDefaultDiffEvo()
	de.GA.Model = newModel(t, bare(), paretogen.Options{})
	_, _, err := de.Minimize(func(x []float64) float64 { return x[0] }, 2)
	wantError(t, err, "DiffEvo, SPSO and OES are not supported")
	err = eamodel.Minimize(t.Context(), defaultGA(1), func(*rand.Rand) eaopt.Genome { return &eaopt.Particle{} }, paretogen.Options{})
	wantError(t, err, "DiffEvo, SPSO and OES are not supported")
}
