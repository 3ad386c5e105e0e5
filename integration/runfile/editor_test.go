package runfile

import (
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestAnEditorSeesWhatAFreshReadDoes(t *testing.T) {
	run := sample()
	path := save(t, run)
	editor := Edit(path)
	defer editor.Close()
	adding := func(id int) func(Run) (Amendment, error) {
		s := run.Solutions[0]
		s.ID = id
		return func(Run) (Amendment, error) { return Amendment{Record: []moea.Solution{s}}, nil }
	}
	retracting := func(seen Run) (Amendment, error) {
		return Amendment{SetAside: []moea.Aside{{Solution: seen.Solutions[len(seen.Solutions)-1], Reason: moea.Retracted}}}, nil
	}
	reseeding := func() error {
		file, err := Open(path, run.Problem, run.Seed+1)
		must(t, err)
		return file.Close()
	}
	for _, step := range []func() error{
		func() error { return editor.Amend(adding(20)) },
		func() error { return editor.Amend(adding(run.Pending[0].ID)) },
		func() error { return Amend(path, adding(21)) },
		func() error { return editor.Amend(adding(22)) },
		reseeding,
		func() error { return editor.Amend(adding(23)) },
		func() error { return editor.Amend(retracting) },
		func() error { return editor.Amend(adding(24)) },
	} {
		must(t, step())
		fresh, err := Read(path)
		must(t, err)
		must(t, editor.Amend(func(seen Run) (Amendment, error) {
			wantEqual(t, []any{seen.Seed, seen.Solutions, seen.Aside, len(seen.Pending)}, []any{fresh.Seed, fresh.Solutions, fresh.Aside, len(fresh.Pending)})
			return Amendment{}, nil
		}))
	}
}
