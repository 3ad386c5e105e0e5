package main

import (
	"context"
	"flag"
	"io"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
	"github.com/paretogen/paretogen/operators/published"
)

// rfieaStudy repeats table 2 of Gholamnezhad, Broumandnia and Seydi (2022). It pairs each of two ways
// to breed with each of two ways to survive, which tells what RFIEA owes to its models.
func rfieaStudy(flags *flag.FlagSet) func(context.Context, io.Writer) error {
	seeds := count(flags, "seeds", 20, "runs")
	generations := count(flags, "generations", 200, "generations of each run")
	objectives := list(flags, "objectives", "5,8,10", "numbers of objectives", oneOf("5", "8", "10"))
	labels := []string{"NSGA-II", "RFIEA", "NSGA-III", "RFIEA with NSGA-III's survival"}
	return func(ctx context.Context, out io.Writer) error {
		heading(out, "IGD of the last population, with objectives scaled by the true front", slices.Concat([]string{"m", "Problem"}, labels)...)
		for _, word := range *objectives {
			m, _ := strconv.Atoi(word) // it is one of the three
			n := map[int]int{5: 126, 8: 156, 10: 275}[m]
			swapped := paretogen.Algorithm{Core: "nsga3", Population: n, NoScreen: true, Operators: []string{"breeding"}, Custom: map[string]moea.Operator{"breeding": published.RFIEA{}}}
			algorithms := []paretogen.Algorithm{textbook("nsga2", n), {Core: "rfiea", Population: n}, textbook("nsga3", n), swapped}
			// The front of wfg3 has no formula.
			for _, name := range []string{"wfg1", "wfg2", "wfg4", "wfg5", "wfg6", "wfg7", "wfg8", "wfg9"} {
				b, err := problems.New(name, problems.Size{Objectives: m, Position: m - 1, Variables: m + 9})
				if err != nil {
					return err
				}
				t, cells, front := tally{}, []string{word, name}, b.Front(500)
				for a, algorithm := range algorithms {
					for _, seed := range seedsUpTo(*seeds) {
						last, err := taskOf(b).evolve(ctx, paretogen.Options{Seed: seed, Algorithm: algorithm}, *generations)
						if err != nil {
							return err
						}
						t.add(labels[a], scaledIGD(last, front))
					}
					cells = append(cells, t.text(labels[a]))
				}
				row(out, cells...)
			}
		}
		return nil
	}
}

func scaledIGD(designs []moea.KnownDesign, front [][]float64) float64 {
	scale := moea.Scale{}.Over(front)
	var reached, wanted [][]float64
	for _, d := range designs {
		reached = append(reached, scale.All(d.F))
	}
	for _, f := range front {
		wanted = append(wanted, scale.All(f))
	}
	return indicator.IGD(reached, wanted)
}
