package link

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sampler"
	"github.com/paretogen/paretogen/integration/runfile"
)

func (l *link) sample(ctx context.Context, r request) (any, error) {
	if r.Outline != nil {
		l.sampler = sampler.NewSearch(*r.Outline)
	}
	if l.sampler == nil {
		return nil, errors.New("the first sample needs the study's outline")
	}
	l.sampler.Hear(r.Trials)
	return l.sampler.Propose(ctx, r.Number)
}

// convert writes a study's trials as a run file.
func (l *link) convert(r request) error {
	if r.Outline == nil {
		return errors.New("convert needs the study's outline")
	}
	run, err := sampler.RunOf(*r.Outline, r.Trials)
	if err != nil {
		return err
	}
	if r.Replace {
		// Amending takes the lock, so neither another kind of file nor a run in progress is removed.
		err := runfile.Amend(r.Run, func(runfile.Run) (none runfile.Amendment, _ error) { return none, os.Remove(r.Run) })
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	if err := runfile.Create(r.Run, run.Problem, r.Outline.Seed, run.Solutions); errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%w; choose another path, or give replace=True", err)
	} else if err != nil {
		return err
	}
	for _, note := range run.Notes {
		l.note("%s", note)
	}
	return keepChoices(r, runfile.Run{})
}
