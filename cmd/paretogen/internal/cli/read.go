package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func readRun(path string) (archive *moea.Archive, seed uint64, err error) {
	archive, run, err := readWholeRun(path)
	return archive, run.Seed, err
}

func readWholeRun(path string) (*moea.Archive, runfile.Run, error) {
	return readRunWith(runfile.Read, path)
}

func readRunWith(read func(string) (runfile.Run, error), path string) (archive *moea.Archive, run runfile.Run, err error) {
	if modelfile.Is(path) {
		return nil, run, fmt.Errorf("%s is a model file, which only query, predict and densify take; give the run file", path)
	}
	if run, err = read(path); err != nil {
		if extension := filepath.Ext(path); extension == ".yaml" || extension == ".yml" {
			err = fmt.Errorf("%w\nIf that is a study, give its run file, which by default is %s.db", err, strings.TrimSuffix(path, extension))
		}
		return nil, run, err
	}
	if archive, err = moea.NewArchive(run.Problem, run.Solutions...); err != nil {
		return nil, run, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return archive, run, nil
}

// readAnswerable reads a run that has something to answer from.
func readAnswerable(c *console, path string) (*moea.Archive, runfile.Run, error) {
	archive, run, err := readWholeRun(path)
	if err != nil {
		return nil, run, err
	}
	if len(archive.Points()) == 0 && len(archive.Outside()) > 0 {
		return nil, run, fmt.Errorf("%s has no front to answer from yet. %s", path, table.Outside(archive))
	}
	if len(archive.Points()) == 0 {
		return nil, run, fmt.Errorf("%s holds no successful evaluation to answer from; `%s` shows what it holds", path, commandLine("export", path))
	}
	noteOutside(c, archive)
	return archive, run, nil
}

// noteOutside accounts for the results that can be on no front.
func noteOutside(c *console, archive *moea.Archive) {
	if note := table.Outside(archive.Source()); note != "" {
		c.note("Note: %s", note)
	}
}
