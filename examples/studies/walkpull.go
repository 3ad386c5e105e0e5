package main

import (
	"context"
	"flag"
	"io"
	"slices"

	"github.com/paretogen/paretogen/moea/problems"
)

// walkPullStudy repeats tables 7.3 to 7.5 of Tan (2024), whose f1 to f9 are lz1 to lz9.
func walkPullStudy(flags *flag.FlagSet) func(context.Context, io.Writer) error {
	seeds := count(flags, "seeds", 50, "training sets")
	rows := count(flags, "rows", 100, "exact Pareto designs to learn from")
	queries := count(flags, "queries", 1000, "points of the front to ask for")
	wishes := count(flags, "wishes", 1000, "how many of those the default answers")
	names := list(flags, "problems", "lz1,lz2,lz3,lz4,lz5,lz6,lz7,lz8,lz9", "problems", oneOf("lz1", "lz2", "lz3", "lz4", "lz5", "lz6", "lz7", "lz8", "lz9"))
	models := list(flags, "models", "invgp,walkpull,walkpull-npp,walkpull-net,walkpull-net-npp,auto", "inverse models; auto is the default query", modelName)
	return func(ctx context.Context, out io.Writer) error {
		tallies := map[string]tally{}
		for _, name := range *names {
			b, err := problems.New(name, problems.Size{})
			if err != nil {
				return err
			}
			tallies[name] = tally{}
			for _, seed := range seedsUpTo(*seeds) {
				e, err := examOf(ctx, taskOf(b), b.ParetoSet(*rows, seed), b.ParetoSet(*queries, 1000+seed), seed)
				if err == nil {
					err = e.sitAll(ctx, *models, *wishes, tallies[name])
				}
				if err != nil {
					return err
				}
			}
		}
		for _, table := range [][2]string{{"x ", "RMSE_x (table 7.3)"}, {"f ", "RMSE_f (table 7.4)"}, {"ratio ", "IGD ratio (table 7.5)"}} {
			heading(out, table[1], slices.Concat([]string{"Problem"}, *models)...)
			for _, name := range *names {
				cells := []string{name}
				for _, model := range *models {
					cells = append(cells, tallies[name].text(table[0]+model))
				}
				row(out, cells...)
			}
		}
		return nil
	}
}
