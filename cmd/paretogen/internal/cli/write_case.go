package cli

import (
	"errors"
	"fmt"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/inverse"
)

// checkWriteCase refuses, before any model is fitted, a --write-case that cannot succeed.
func (f *queryFlags) checkWriteCase() error {
	switch {
	case f.writeCase == "":
		return nil
	case f.study == "":
		return errors.New("--write-case needs --study STUDY to say which files to write: a run file holds no templates")
	case f.nearFile != "":
		return errors.New("--write-case writes one answer, and --near-file asks for several; use --near")
	case f.verify:
		return errors.New("--write-case simulates nothing; verify first, and then ask again for the files")
	}
	if err := simulator.CheckEmpty(f.writeCase); err != nil {
		return fmt.Errorf("--write-case: %w", err)
	}
	return nil
}

// writeCase writes the input files of an answer into dir.
func (a *advice) writeCase(dir string, answer inverse.Answer) error {
	s := a.bridge.study
	design, err := a.bridge.design(staged.Calls(a.archive.Stages(), answer.X)[0])
	if err != nil {
		return fmt.Errorf("%s does not allow the answer (%w), so nothing was written", a.study, err)
	}
	s.Options.Seed = a.options.Seed
	folders, written, err := s.WriteCase(dir, design)
	if err != nil {
		return fmt.Errorf("--write-case: %w", err)
	}
	source := "as it was evaluated"
	if answer.Source == inverse.Predicted {
		source = "which is only predicted"
	}
	a.console.note("Wrote the input files of this design, %s, to %s.", source, listed(folders))
	var rounded []string
	for j, v := range s.Problem.Variables[:len(written)] {
		if written[j] != design[j] {
			rounded = append(rounded, fmt.Sprint(v.Name, " to ", v.Value(written[j])))
		}
	}
	if len(rounded) > 0 {
		a.console.note("Note: a template rounds %s.", listed(rounded))
	}
	return nil
}
