package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The first release wrote the files in testdata/released, and its export the tables beside them. None may ever change.
func released(name string) string {
	content, err := os.ReadFile(filepath.Join("testdata", "released", name))
	must(err)
	return string(content)
}

func (f folder) runFiles() (names []string) {
	paths, err := filepath.Glob(filepath.Join(f.dir, "study.db*"))
	must(err)
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

// keeps checks that study.db has a number of records, and among them those of an old export.
func (f folder) keeps(want []record, count int) {
	f.Helper()
	got := records(f.history())
	f.equal("records", len(got), count)
	got = slices.DeleteFunc(got, func(r record) bool { return !slices.Contains(column(want, "id"), r["id"]) })
	for name := range want[0] {
		f.equal(name, column(got, name), column(want, name))
	}
}

func TestFirstReleasesRunsOpenWholeAndResume(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name     string
		suffixes []string
	}{{"finished", []string{""}}, {"killed", []string{"", "-wal", "-shm"}}, {"killed", []string{"", "-wal"}}} {
		f := zdtStudy(t, "plain", "persistent: true", "budget: 24\n"+textbook)
		for _, suffix := range c.suffixes {
			f.write("study.db"+suffix, released(c.name+".db"+suffix))
		}
		want := records(released(c.name + ".csv"))
		f.keeps(want, len(want))
		f.equal("files after reading", len(f.runFiles()), len(c.suffixes))
		for _, suffix := range c.suffixes {
			f.equal("untouched by reading", f.read("study.db"+suffix) == released(c.name+".db"+suffix), true)
		}
		f.succeeds("run", "study.yaml")
		f.keeps(want, 24)
		f.equal("calls, and files", []any{len(f.calls()), f.runFiles()}, []any{24 - len(want), "[study.db]"})
	}
}

func TestFirstReleasesKilledRunIsRefusedWithoutItsLog(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "", "budget: 24\n")
	f.write("study.db", released("killed.db"))
	for _, command := range []string{"export study.db", "run study.yaml"} {
		f.contains(f.fails(strings.Fields(command)...), "incomplete", "study.db-wal")
	}
	f.equal("untouched and alone", []any{f.read("study.db") == released("killed.db"), f.runFiles()}, "[true [study.db]]")
}
