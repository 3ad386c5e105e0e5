// Command eaopt turns a one-objective eaopt program into a two-objective one.
// The lines marked "new" are all that it takes. It then prints how far each
// search ends from the true front (IGD+, lower is better), and asks for a trade-off.
//
//	go run ./examples/eaopt
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math/rand"
	"os"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

const genes = 10

// simulator stands for a costly model with two outputs: ZDT1, with its optimum
// moved off the edge of the box.
var simulator = must(must(problems.New("zdt1", problems.Size{Variables: genes})).Shifted(1))

// A Vector is an ordinary eaopt genome.
type Vector []float64

// Evaluate returns the one output that the program used to minimise.
func (v Vector) Evaluate() (float64, error) {
	outputs, _ := simulator.Values(v)
	return outputs[1], nil
}

// Objectives (new) returns both outputs as f. It has no constraints to put in g.
func (v Vector) Objectives(ctx context.Context) (f, g []float64, err error) {
	f, g = simulator.Values(v)
	return f, g, ctx.Err()
}

// Mutate nudges one gene.
func (v Vector) Mutate(rng *rand.Rand) {
	i := rng.Intn(len(v))
	v[i] = min(max(v[i]+0.2*rng.NormFloat64(), 0), 1)
}

// Crossover swaps a stretch of genes.
func (v Vector) Crossover(mate eaopt.Genome, rng *rand.Rand) {
	eaopt.CrossGNXFloat64(v, mate.(Vector), 2, rng)
}

// Clone returns a copy.
func (v Vector) Clone() eaopt.Genome { return slices.Clone(v) }

func newVector(rng *rand.Rand) eaopt.Genome { return Vector(eaopt.InitUnifFloat64(genes, 0, 1, rng)) }

func newGA() *eaopt.GA {
	config := eaopt.NewDefaultGAConfig()
	config.PopSize, config.NGenerations, config.RNG = 30, 9, rand.New(rand.NewSource(1))
	return must(config.NewGA())
}

// oneObjective is the program as it was.
func oneObjective() (float64, error) {
	ga := newGA()
	if err := ga.Minimize(newVector); err != nil {
		return 0, err
	}
	return ga.HallOfFame[0].Fitness, nil
}

// twoObjectives is the program as it is now.
func twoObjectives(ctx context.Context, variables []moea.Variable, algorithm paretogen.Algorithm) (*eamodel.Model, error) {
	ga := newGA()
	problem := moea.Problem{Variables: variables, Objectives: []moea.Objective{moea.Minimize("f1"), moea.Minimize("f2")}} // new
	model, err := eamodel.New(problem, paretogen.Options{Algorithm: algorithm})                                           // new
	if err != nil {
		return nil, err
	}
	return model, ga.Minimize(model.Attach(ctx, ga, newVector)) // new: Attach
}

func run(ctx context.Context, out io.Writer) error {
	best, err := oneObjective()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "One objective: the best f2 is %.3f.\n\n", best)

	var bounds []moea.Variable
	for i := range genes {
		bounds = append(bounds, moea.Real(fmt.Sprint("x", i+1), 0, 1))
	}
	var model *eamodel.Model
	fmt.Fprintf(out, "%-28s %11s %6s %7s\n", "Two objectives", "evaluations", "front", "IGD+")
	for _, search := range []struct {
		name      string
		variables []moea.Variable
		algorithm paretogen.Algorithm
	}{
		{"own Mutate and Crossover", nil, paretogen.Algorithm{}},
		{"SBX, no learning", bounds, paretogen.Algorithm{Operators: []string{"sbx"}, NoScreen: true}},
		{"learning (the default)", bounds, paretogen.Algorithm{}},
	} {
		if model, err = twoObjectives(ctx, search.variables, search.algorithm); err != nil {
			return err
		}
		var front [][]float64
		for _, s := range model.Front() {
			front = append(front, s.F)
		}
		fmt.Fprintf(out, "%-28s %11d %6d %7.4f\n", search.name, len(model.Evaluations()), len(front), indicator.IGDPlus(front, simulator.Front(500)))
	}

	answer, err := model.Query(ctx, inverse.Query{Best: "f2", AtMost: map[string]float64{"f1": 0.25}})
	if err != nil {
		return err
	}
	actual, _ := simulator.Values(answer.Genome.(Vector))
	fmt.Fprintf(out, "\nThe best f2 with f1 at most 0.25: %.2f\n%s %.3f, simulated %.3f\n", answer.Genome, answer.Source, answer.F, actual)
	return nil
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
