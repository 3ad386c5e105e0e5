package surrogate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A source is a surrogate that another may build on: that of a coarser level, or of a past run, which is a level that cannot be called again.
type source struct {
	*Surrogate
	// level is pastRun for one.
	level int
	// pinned holds the features that are the same in all of its designs. It is asked with those, since it knows nothing of other values.
	pinned map[int]float64
}

const pastRun = -1

func newSource(s *Surrogate, level int) source {
	pinned := map[int]float64{}
	for column, value := range s.space.Features(s.training[0].U) {
		pinned[column] = value
	}
	for _, p := range s.training[1:] {
		features := s.space.Features(p.U)
		maps.DeleteFunc(pinned, func(column int, value float64) bool { return features[column] != value })
	}
	return source{s, level, pinned}
}

// row returns the source's own row for another model's.
func (s source) row(x []float64) []float64 {
	features := slices.Clone(x[:s.space.FeatureCount()])
	for column, value := range s.pinned {
		features[column] = value
	}
	return s.layout.padded(features, nil)
}

// fitPast returns a source for each past run.
func fitPast(ctx context.Context, options Options, state *State) (sources []source, _ error) {
	for k, archive := range options.Past {
		own := Options{Model: options.Model, Seed: options.Seed, Rows: options.Rows, Focus: []*moea.Point{}, Light: true}
		if len(options.Warm.Past) == len(options.Past) {
			own.Warm = options.Warm.Past[k]
		}
		s, err := fitCalls(ctx, archive, own, nil)
		if err != nil {
			return nil, fmt.Errorf("a past run: %w", err)
		}
		sources = append(sources, newSource(s, pastRun))
		state.Past = append(state.Past, s.state)
	}
	return sources, nil
}
