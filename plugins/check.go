package plugins

import (
	"context"
	"errors"
	"slices"

	"github.com/paretogen/paretogen/inverse/inversetest"
)

// Check starts a plugin and runs the conformance suite on it. No restart hides a
// fault, and a hang ends the checks. The error is that of [Start].
func Check(ctx context.Context, config Config, options inversetest.Options) ([]inversetest.Result, error) {
	p, err := Start(ctx, config)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	p.strict = true
	results := inversetest.Check(ctx, p.NewModel, options)
	if at := slices.IndexFunc(results, func(r inversetest.Result) bool { return errors.Is(r.Err, ErrGivenUp) }); at >= 0 {
		results = results[:at+1]
	}
	return results, nil
}
