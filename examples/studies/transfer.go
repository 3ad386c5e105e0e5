package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
)

// A transferCase is a row of tables 5.6 and 5.7 of Tan (2024).
type transferCase struct{ objectives, sourceRows, targetRows, queries int }

type transfer struct {
	seeds, generations, wishes, shrink *int
	data                               *[]string
	trends                             *bool
}

// transferStudy repeats section 5.2 of Tan (2024).
func transferStudy(flags *flag.FlagSet) func(context.Context, io.Writer) error {
	s := transfer{
		seeds:       count(flags, "seeds", 20, "training sets of each kind"),
		generations: count(flags, "generations", 300, "generations of NSGA-III behind a searched set"),
		wishes:      count(flags, "wishes", 200, "queries that the default answers, with -trends"),
		shrink:      count(flags, "shrink", 1, "divide the thesis's numbers of rows and queries by this"),
		trends:      flags.Bool("trends", true, "also vary the sources and the target's rows, and ask the default"),
		data: list(flags, "data", "searched,converged,exact,partial", "training sets: the survivors of NSGA-III, "+
			"the same with their distance variables set to the optimum, random Pareto designs, or such designs from a quarter of the target's front",
			oneOf("searched", "converged", "exact", "partial")),
	}
	names := list(flags, "problems", "dtlz1a,dtlz2a,dtlz3a", "target problems", oneOf("dtlz1a", "dtlz2a", "dtlz3a"))
	objectives := list(flags, "objectives", "4,5,6,7", "numbers of objectives", oneOf("4", "5", "6", "7"))
	return func(ctx context.Context, out io.Writer) error {
		var trends strings.Builder
		heading(out, "Without transfer → with three sources. The requirement is that they beat none, "+
			"that they cut RMSE_f by 30% with a quarter of the rows, and that a bad source costs at most 5%. "+
			"Reach is the least share of an objective's true range that the quarter spans.",
			"m", "Problem", "Data", "IGD ratio", "RMSE_f", "RMSE_f, a quarter of the rows", "Its reach", "Bad source", "Requirement")
		heading(&trends, "RMSE_f, by the target's rows and the sources.", "m", "Problem", "Data", "Half of the rows",
			"A quarter, source 1 alone", "2 alone", "3 alone", "A quarter, `auto`")
		for _, c := range []transferCase{{4, 236, 108, 1330}, {5, 246, 135, 1820}, {6, 498, 246, 2002}, {7, 413, 161, 5005}} {
			m := strconv.Itoa(c.objectives)
			if !slices.Contains(*objectives, m) {
				continue
			}
			for _, name := range *names {
				tallies, err := s.measure(ctx, name, c)
				if err != nil {
					return err
				}
				for _, data := range *s.data {
					t := tallies[data]
					cost := max(t.gain("f alone", "f shuffled"), t.gain("f alone", "f rotated"))
					verdict := "**missed**"
					if t.gain("f alone", "f helped") < 0 && t.gain("ratio alone", "ratio helped") > 0 && t.gain("f few alone", "f few helped") <= -0.3 && cost <= 0.05 {
						verdict = "met"
					}
					row(out, m, name, data, t.text("ratio alone")+" → "+t.text("ratio helped"), t.change("f alone", "f helped"),
						t.change("f few alone", "f few helped"), t.text("reach"), fmt.Sprintf("%+.1f%%", 100*cost), verdict)
					if *s.trends {
						row(&trends, m, name, data, t.change("f half alone", "f half helped"),
							t.text("f source 1"), t.text("f source 2"), t.text("f source 3"), t.change("f auto alone", "f auto helped"))
					}
				}
			}
		}
		if *s.trends {
			fmt.Fprint(out, trends.String())
		}
		return nil
	}
}

// measure returns a tally for each kind of data.
func (s transfer) measure(ctx context.Context, name string, c transferCase) (map[string]tally, error) {
	target, err := problems.New(name, problems.Size{Objectives: c.objectives})
	if err != nil {
		return nil, err
	}
	tallies, front := map[string]tally{"searched": {}, "converged": {}, "exact": {}, "partial": {}}, target.Front(c.queries / *s.shrink)
	for _, seed := range seedsUpTo(*s.seeds) {
		sources, rows := map[string][]inverse.SourceTask{}, map[string][][][]float64{}
		for k := 1; k <= 3; k++ {
			source, err := target.Source(k)
			if err != nil {
				return nil, err
			}
			sets, err := s.trainingSets(ctx, source, c.sourceRows, 100*seed+uint64(k))
			if err != nil {
				return nil, err
			}
			for _, data := range *s.data {
				learnt, err := taskOf(source).asSource(ctx, taskOf(target), sets[strings.Replace(data, "partial", "exact", 1)])
				if err != nil {
					return nil, err
				}
				sources[data] = append(sources[data], learnt)
			}
		}
		for _, part := range []int{1, 2, 4} {
			sets, err := s.trainingSets(ctx, target, c.targetRows/part, seed)
			if err != nil {
				return nil, err
			}
			for _, data := range *s.data {
				rows[data] = append(rows[data], sets[data])
			}
		}
		for _, data := range *s.data {
			e := exam{task: taskOf(target), seed: seed, wishes: front}
			if err := s.examine(ctx, e, rows[data], sources[data], tallies[data]); err != nil {
				return nil, err
			}
		}
	}
	return tallies, nil
}

// trainingSets returns designs by kind.
func (s transfer) trainingSets(ctx context.Context, b problems.Benchmark, n int, seed uint64) (sets map[string][][]float64, err error) {
	n = max(n / *s.shrink, 2)
	sets = map[string][][]float64{"exact": b.ParetoSet(n, seed)}
	many := b.ParetoSet(4*n, seed)
	centre := many[0]
	slices.SortStableFunc(many, func(x, y []float64) int {
		return cmp.Compare(floats.Distance(x, centre, 2), floats.Distance(y, centre, 2))
	})
	if sets["partial"] = many[:n]; !slices.Contains(*s.data, "searched") && !slices.Contains(*s.data, "converged") {
		return sets, nil
	}
	sets["searched"], err = taskOf(b).survivors(ctx, "nsga3", n, *s.generations, seed)
	sets["converged"] = converged(b, sets["searched"])
	return sets, err
}

// examine takes the target's rows in three sizes: all, a half and a quarter.
func (s transfer) examine(ctx context.Context, e exam, rows [][][]float64, sources []inverse.SourceTask, t tally) error {
	// The rotated source is as smooth as a true one, but its designs belong elsewhere on the front.
	shuffled, rotated := sources[2], sources[2]
	shuffled.X, rotated.W, rotated.F = pick(shuffled.X, moea.NewRNG(e.seed, 0).Perm(len(shuffled.X))), nil, nil
	for h, w := range sources[2].W {
		f := sources[2].F[h]
		rotated.W, rotated.F = append(rotated.W, slices.Concat(w[1:], w[:1])), append(rotated.F, slices.Concat(f[1:], f[:1]))
	}
	type sitting struct {
		label   string
		known   [][]float64
		sources []inverse.SourceTask
	}
	all, half, few := rows[0], rows[1], rows[2]
	reach, err := e.reach(ctx, few)
	if err != nil {
		return err
	}
	t.add("reach", reach)
	sittings := []sitting{
		{"alone", all, nil}, {"helped", all, sources}, {"few alone", few, nil}, {"few helped", few, sources},
		{"shuffled", all, []inverse.SourceTask{shuffled}}, {"rotated", all, []inverse.SourceTask{rotated}},
	}
	if *s.trends {
		sittings = append(sittings, []sitting{
			{"half alone", half, nil}, {"half helped", half, sources}, {"auto alone", few, nil}, {"auto helped", few, sources},
			{"source 1", few, sources[:1]}, {"source 2", few, sources[1:2]}, {"source 3", few, sources[2:]},
		}...)
	}
	for _, one := range sittings {
		own, model := e, "invtgp"
		if strings.HasPrefix(one.label, inverse.Auto) {
			own, model = e.fewer(*s.wishes), inverse.Auto
		}
		own.known, own.sources = one.known, one.sources
		if err := own.sit(ctx, model, one.label, t); err != nil {
			return err
		}
	}
	return nil
}

// reach returns the least share of an objective's range among the wishes that the designs' front spans.
func (e exam) reach(ctx context.Context, designs [][]float64) (float64, error) {
	archive, err := e.evaluate(ctx, designs)
	if err != nil {
		return 0, err
	}
	own, truth := inverse.NewProjection(moea.Objectives(moea.Best(archive.Points()))), inverse.NewProjection(e.wishes)
	spans := truth.All(own.Nadir)
	for i, low := range truth.All(own.Ideal) {
		spans[i] -= low
	}
	return slices.Min(spans), nil
}
