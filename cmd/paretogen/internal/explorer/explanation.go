package explorer

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/explain"
	"github.com/paretogen/paretogen/internal/lists"
)

// An explanation is an explain.Report as the page draws it. Variables go by their positions.
type explanation struct {
	Outputs []influence `json:"outputs"`
	Front   int         `json:"front"`
	Shared  []band      `json:"shared"`
	Pressed []pressure  `json:"pressed"`
}

type influence struct {
	Name       string    `json:"name"`
	Importance []float64 `json:"importance"`
	Credible   bool      `json:"credible"`
}

type band struct {
	Variable int     `json:"variable"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

type pressure struct {
	Variable int     `json:"variable"`
	Upper    bool    `json:"upper"`
	Value    float64 `json:"value"`
	Designs  int     `json:"designs"`
}

func newExplanation(ctx context.Context, run Run) (*explanation, error) {
	report, err := paretogen.NewResult(run.Archive, run.Stored.Seed).Explain(ctx)
	if err != nil {
		return nil, err
	}
	names := run.Archive.Problem().VariableNames()
	return &explanation{
		Outputs: lists.Map(report.Outputs, func(o explain.Output) influence { return influence{o.Name, o.Importance, o.Credible()} }),
		Front:   report.Front,
		Shared:  lists.Map(report.Shared, func(s explain.Shared) band { return band{slices.Index(names, s.Variable.Name), s.Low, s.High} }),
		Pressed: lists.Map(report.Pressed, func(b explain.Bound) pressure {
			return pressure{slices.Index(names, b.Variable), b.Upper, b.Value, b.Designs}
		}),
	}, nil
}
