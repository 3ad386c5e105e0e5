package main

import (
	"context"
	"flag"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// learnersStudy repeats table I of the DVL paper (Oliveira, Gusmão and Britto): one fit from
// objectives to designs on a random sample. The paper's test set is not published; ours is Pareto designs.
func learnersStudy(flags *flag.FlagSet) func(context.Context, io.Writer) error {
	seeds := count(flags, "seeds", 20, "samples")
	rows := count(flags, "rows", 10000, "designs in each Latin hypercube")
	queries := count(flags, "queries", 200, "Pareto designs to recover")
	objectives := list(flags, "objectives", "3,10", "numbers of objectives", positive)
	names := list(flags, "problems", "dtlz1,dtlz2,dtlz3,dtlz4,dtlz5,dtlz6,dtlz7", "problems", oneOf("dtlz1", "dtlz2", "dtlz3", "dtlz4", "dtlz5", "dtlz6", "dtlz7"))
	learners := []string{"linear", "svr", "mlp", "forest", inverse.Auto}
	return func(ctx context.Context, out io.Writer) error {
		heading(out, "Mean squared error of the design", slices.Concat([]string{"Problem", "m", "Optimum"}, learners)...)
		for _, name := range *names {
			for _, m := range *objectives {
				for _, optimum := range []string{"centre", "moved"} {
					b, err := benchmark(name, problems.Size{Variables: 12, Objectives: m}, optimum == "moved")
					if err != nil {
						return err
					}
					t, cells := tally{}, []string{name, strconv.Itoa(m), optimum}
					for _, seed := range seedsUpTo(*seeds) {
						sample := moea.NewSpace(b.Problem).LatinHypercube(*rows, moea.NewRNG(seed, 0)) // DTLZ is posed on the unit box
						e, err := examOf(ctx, taskOf(b), sample, b.ParetoSet(*queries, 1000+seed), seed)
						if err == nil {
							err = e.recoverDesigns(ctx, learners, t)
						}
						if err != nil {
							return err
						}
					}
					for _, learner := range learners {
						cells = append(cells, t.text(learner))
					}
					row(out, cells...)
				}
			}
		}
		return nil
	}
}

// recoverDesigns fits each learner to all known designs, dominated or not, from their standardised objectives.
func (e exam) recoverDesigns(ctx context.Context, learners []string, t tally) error {
	archive, err := e.evaluate(ctx, e.known)
	if err != nil {
		return err
	}
	catalog := inverse.Builtin()
	catalog["linear"] = func() inverse.Model { return &inverse.Linear{Penalties: []float64{0}} }
	catalog["svr"] = func() inverse.Model { return &inverse.SVR{C: 0.1, Epsilon: 0.1, Gamma: 1 / float64(len(e.Objectives))} }
	f := moea.Objectives(archive.Points())
	data, wishes := inverse.Dataset{W: standardized(f, f), X: e.known, Seed: e.seed}, standardized(e.wishes, f)
	for _, learner := range learners {
		var designs [][]float64
		if learner == inverse.Auto {
			designs, err = e.query(ctx, archive)
		} else {
			designs, err = fitAndPredict(ctx, catalog[learner](), archive.Space(), data, wishes)
		}
		if err != nil {
			return err
		}
		rmse := indicator.RMSE(designs, e.truth)
		t.add(learner, rmse*rmse)
	}
	return nil
}

// standardized scales each column of rows by its mean and deviation in sample.
func standardized(rows, sample [][]float64) [][]float64 {
	scaled, column := make([][]float64, len(rows)), make([]float64, len(sample))
	for j := range sample[0] {
		for h := range sample {
			column[h] = sample[h][j]
		}
		mean, deviation := stat.PopMeanStdDev(column, nil)
		for h := range rows {
			scaled[h] = append(scaled[h], (rows[h][j]-mean)/math.Max(deviation, 1e-12))
		}
	}
	return scaled
}
