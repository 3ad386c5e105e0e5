// Package explain says why a run's front is as it is: which variables matter to each
// output, what the best designs share, which bounds hold them back, and what a step along the front costs.
package explain

import (
	"context"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// A Report explains a run.
type Report struct {
	Outputs []Output
	// Front is the number of designs that the rest is about.
	Front   int
	Shared  []Shared
	Pressed []Bound
	// With conditions there are Drifts, and without them Steps.
	Steps  []Step
	Drifts []Drift
}

// Run explains an archive that has a successful evaluation.
func Run(ctx context.Context, archive *moea.Archive, options surrogate.Options) (*Report, error) {
	archive = archive.Designs()
	outputs, err := importances(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	estimates, err := surrogate.Estimates(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	report := &Report{Outputs: outputs, Front: len(estimates.Front()), Shared: shared(estimates), Pressed: Pressed(estimates), Steps: steps(estimates)}
	if report.Drifts, err = drifts(ctx, archive, options); err != nil {
		return nil, err
	}
	return report, nil
}
