package runfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

const pageSize = 16384

func folderContent(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = string(content(t, filepath.Join(dir, entry.Name())))
	}
	return files
}

// cutShort returns the sample as a kill leaves it in the middle of a commit: overwritten in part, beside a hot journal.
func cutShort(t *testing.T) string {
	t.Helper()
	original, path := save(t, sample()), filepath.Join(t.TempDir(), "run.db")
	before := content(t, original)
	db, err := connect(original, "mode=rw&_pragma=cache_size(1)")
	must(t, err)
	defer db.Close()
	_, err = db.Exec(`BEGIN; DELETE FROM evaluations; UPDATE checkpoint SET state = zeroblob(1000000)`)
	must(t, err)
	for _, suffix := range []string{"", "-journal"} {
		must(t, copyFile(path+suffix, original+suffix))
	}
	if bytes.HasPrefix(content(t, path), before) {
		t.Fatal("the transaction has not reached the file")
	}
	return path
}

func TestCommitThatWasCutShortIsRolledBack(t *testing.T) {
	path := cutShort(t)
	f := open(t, path, sample())
	wantLoad(t, f, sample(), sampleState)
	must(t, f.Close())
	wantAlone(t, path)
	wantRun(t, path, sample())
}

func TestCopyAfterAKillIsWholeAndReplacesNothing(t *testing.T) {
	path, copied := cutShort(t), filepath.Join(t.TempDir(), "copy.db")
	must(t, Copy(copied, path))
	wantAlone(t, copied)
	wantRun(t, copied, sample())
	if err := Copy(copied, path); !errors.Is(err, os.ErrExist) {
		t.Errorf("a copy onto a file gave %v", err)
	}
}

// Every commit of a varied run is cut short after each of its pages.
func TestCopyOfAnUnfinishedCommitIsWholeOrRefused(t *testing.T) {
	path, copied := filepath.Join(t.TempDir(), "run.db"), filepath.Join(t.TempDir(), "copy.db")
	f := open(t, path, sample())
	read := func(path string) (string, error) {
		stored, m, err := inspect(path)
		if err != nil {
			return "", err
		}
		m.close()
		return fmt.Sprint(stored.Solutions, stored.Pending, stored.Aside, string(stored.state)), nil
	}
	bySeal := 0
	cut := func(commit func() error) {
		torn := content(t, path)
		before, err := read(path)
		must(t, err)
		must(t, commit())
		after, err := read(path)
		must(t, err)
		for i, page := range slices.Collect(slices.Chunk(content(t, path), pageSize)) {
			if at := i * pageSize; at == len(torn) {
				torn = append(torn, page...)
			} else if !bytes.Equal(torn[at:at+pageSize], page) {
				copy(torn[at:], page)
			} else {
				continue
			}
			must(t, os.WriteFile(copied, torn, 0o600))
			got, err := read(copied)
			if err != nil {
				wantError(t, err, "incomplete")
				bySeal += strings.Count(err.Error(), "copied during a commit")
			} else if got != before && got != after {
				t.Fatalf("with %d pages written, the copy is neither the run before the commit nor the one after", i+1)
			}
		}
	}
	result := func(id int) moea.Solution {
		s := numbered(id)
		s.Duration, s.Log = cheap, strings.Repeat("x", id*id%7*3000)
		return s
	}
	for first := 1; first < 12; first += 4 {
		cut(func() error {
			return f.Checkpoint(moea.Checkpoint{Pending: []moea.Trial{result(first).Trial}, State: bytes.Repeat([]byte{byte(first)}, 40000)})
		})
		for id := first + 3; id >= first; id-- {
			cut(func() error { return f.Record(result(id)) })
		}
		cut(func() error { return f.Reopen([]int{first + 1}, []moea.Trial{result(first + 1).Trial}) })
	}
	if bySeal == 0 {
		t.Error("no copy needed the seal to be refused")
	}
}

func TestAnotherProgramsEditIsNotTakenForATornCopy(t *testing.T) {
	run := sample()
	path := save(t, run)
	execute(t, path, `DELETE FROM evaluations WHERE id = 4; UPDATE checkpoint SET pending = '[]'`)
	run.Solutions, run.Pending = run.Solutions[:2], nil
	wantRun(t, path, run)

	f := open(t, path, run)
	execute(t, path, `CREATE VIEW good AS SELECT * FROM evaluations WHERE status = 'ok'`)
	run.Solutions = append(run.Solutions, numbered(5))
	must(t, f.Record(numbered(5)))
	wantRun(t, path, run)
}
