package runfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen/moea"
)

// sample is the content of testdata/version1.db. Neither may ever change.
func sample() Run {
	return Run{
		Problem: moea.Problem{
			Name: "bracket",
			Variables: []moea.Variable{
				{Name: "thickness", Min: 1, Max: 5, Step: 0.5}, moea.LogReal("rate", 1e-4, 1),
				moea.Int(`ribs"); DROP TABLE run; --`, 0, 8), moea.Choice("alloy", "steel", "Ti <6Al> é", "tin"),
			},
			Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
			Constraints: []moea.Constraint{moea.AtMost("stress", 250), moea.AtLeast("mass", 0)},
		},
		Seed: math.MaxUint64,
		Solutions: []moea.Solution{{
			Trial: moea.Trial{ID: 1, X: []float64{1.5, 0.30000000000000004, 3, 1}, Operator: "start"}.Classified(),
			Outcome: moea.Outcome{
				F: []float64{2.5, math.Copysign(0, -1)}, G: []float64{5e-324, 2.5},
				Extra: map[string]json.RawMessage{"mesh": []byte(`{"cells": 12345678901234567890}`)}, Log: "meshing\x00\n",
			},
			Status: moea.OK, Duration: 90 * time.Minute,
		}, {
			Trial: moea.Trial{ID: 2, X: []float64{5, 1e-4, 0, 0}, Operator: "sbx"}.Classified(), Status: moea.Failed, Error: "no mesh", Duration: 7,
		}, {
			Trial: moea.Trial{ID: 4, X: []float64{5, 1e-4, 0, 0}, Operator: "sbx", Retry: 1}.Classified(), Status: moea.TimedOut, Error: "too slow",
		}},
		Pending: []moea.Trial{moea.Trial{ID: 3, X: []float64{2, 0.5, 7, 1}, Operator: "de", Retry: 2}.Classified()},
	}
}

var sampleState = []byte{0, 255, 1}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, path string, run Run) *File {
	t.Helper()
	f, err := Open(path, run.Problem, run.Seed)
	must(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

// fill stores a run as an engine would: all pending at first, then results out of order.
func fill(t testing.TB, f *File, run Run) {
	t.Helper()
	pending := slices.Clone(run.Pending)
	for _, s := range run.Solutions {
		pending = append(pending, s.Trial)
	}
	must(t, f.Checkpoint(moea.Checkpoint{Pending: pending, State: sampleState}))
	for _, s := range slices.Backward(run.Solutions) {
		must(t, f.Record(s))
	}
}

func save(t testing.TB, run Run) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.db")
	f := open(t, path, run)
	fill(t, f, run)
	must(t, f.Close())
	return path
}

// wantEqual compares printed forms, which unlike == tell -0 from 0.
func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		t.Errorf("got  %.2000s\nwant %.2000s", g, w)
	}
}

func wantRun(t *testing.T, path string, want Run) {
	t.Helper()
	got, err := Read(path)
	must(t, err)
	wantEqual(t, got, want)
}

func wantLoad(t *testing.T, f *File, want Run, state []byte) {
	t.Helper()
	solutions, checkpoint, err := f.Load()
	must(t, err)
	wantEqual(t, solutions, want.Solutions)
	checkpoint.Definition = nil
	wantEqual(t, checkpoint, moea.Checkpoint{Pending: want.Pending, State: state})
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func wantAlone(t *testing.T, path string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil || len(entries) != 1 || entries[0].Name() != filepath.Base(path) {
		t.Errorf("the folder of %s holds %v (%v)", path, entries, err)
	}
}

func content(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func execute(t *testing.T, path, statements string) {
	t.Helper()
	db, err := connect(path, "mode=rwc")
	must(t, err)
	_, err = db.Exec(statements)
	must(t, errors.Join(err, db.Close()))
}

func TestRoundTrip(t *testing.T) {
	run := sample()
	path := filepath.Join(t.TempDir(), "a run?mode=ro#1 %41.db")
	f := open(t, path, run)
	wantLoad(t, f, Run{}, nil)
	fill(t, f, run)
	wantLoad(t, f, run, sampleState)
	wantRun(t, path, run)
	must(t, f.Close())
	wantAlone(t, path)
	wantRun(t, path, run)
	wantAlone(t, path)
	if err := f.Record(run.Solutions[0]); !errors.Is(err, os.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
	wantLoad(t, open(t, path, run), run, sampleState)
}

func TestAnyFiniteNumberRoundTrips(t *testing.T) {
	rng, run := rand.New(rand.NewPCG(1, 2)), sample()
	number := func() float64 { return math.Float64frombits(rng.Uint64() &^ (1 << (52 + rng.IntN(11)))) }
	run.Solutions, run.Pending = nil, nil
	for id := 1; id <= 200; id++ {
		run.Solutions = append(run.Solutions, moea.Solution{
			Trial:   moea.Trial{ID: id, X: []float64{number(), number(), float64(rng.Int64N(1 << 53)), 2}}.Classified(),
			Outcome: moea.Outcome{F: []float64{number(), number()}, G: []float64{number(), math.MaxFloat64}}, Status: moea.OK,
		})
	}
	wantRun(t, save(t, run), run)
}

func TestVersion1FileOpensWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.db")
	must(t, os.WriteFile(path, content(t, "testdata/version1.db"), 0o600))
	wantRun(t, path, sample())
	wantLoad(t, open(t, path, sample()), sample(), sampleState)
}

func TestAdditionsByALaterReleaseAreKept(t *testing.T) {
	run := sample()
	path := save(t, run)
	execute(t, path, `ALTER TABLE evaluations ADD COLUMN folder TEXT; CREATE TABLE notes (text); INSERT INTO run VALUES ('id', 'x')`)
	f := open(t, path, run)
	next := moea.Solution{Trial: moea.Trial{ID: 5, X: run.Pending[0].X}.Classified(), Status: moea.Failed}
	must(t, f.Record(next))
	run.Solutions = append(run.Solutions, next)
	wantLoad(t, f, run, sampleState)
}

func TestUnusableFilesAreRefusedAndUntouched(t *testing.T) {
	whole := content(t, save(t, sample()))
	scribbled := slices.Clone(whole)
	copy(scribbled[2*8192:], "scribble")
	for name, c := range map[string]struct {
		data      []byte
		sql, want string
	}{
		"half":           {whole[:len(whole)/2], "", "damaged"},
		"last byte":      {whole[:len(whole)-1], "", "damaged"},
		"scribbled":      {scribbled, "", "damaged"},
		"text":           {[]byte("mass,stiffness\n1,2\n"), "", "not a paretogen run file"},
		"newline":        {[]byte("\n"), "", "not a paretogen run file"},
		"other database": {nil, `CREATE TABLE t (a)`, "another program"},
		"other with WAL": {nil, `PRAGMA journal_mode = WAL; CREATE TABLE t (a)`, "another program"},
		"newer":          {whole, `PRAGMA user_version = 99`, "upgrade paretogen"},
		"edited":         {whole, `UPDATE evaluations SET design = json_set(design, '$.alloy', 'wood') WHERE id = 2`, `evaluation 2: "alloy"`},
		"table lost":     {whole, `DROP TABLE checkpoint`, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "run.db")
			must(t, os.WriteFile(path, c.data, 0o600))
			if c.sql != "" {
				execute(t, path, c.sql)
			}
			before := content(t, path)
			_, err := Read(path)
			wantError(t, err, path, c.want)
			_, err = Open(path, sample().Problem, 1)
			wantError(t, err, path, c.want)
			wantAlone(t, path)
			if !bytes.Equal(before, content(t, path)) {
				t.Error("the file changed")
			}
		})
	}
}

func TestMissingAndEmptyFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.db")
	if _, err := Read(path); !errors.Is(err, os.ErrNotExist) || exists(path) {
		t.Errorf("got %v", err)
	}
	_, err := Open(filepath.Join(path, "run.db"), sample().Problem, 1)
	wantError(t, err, "folder")
	_, err = Read(filepath.Dir(path))
	wantError(t, err, "folder")
	must(t, os.WriteFile(path, nil, 0o600))
	_, err = Read(path)
	wantError(t, err, "empty")
	wantLoad(t, open(t, path, sample()), Run{}, nil)
}

func TestBadRecordCostsNoOtherResult(t *testing.T) {
	run := sample()
	f := open(t, filepath.Join(t.TempDir(), "run.db"), run)
	fill(t, f, run)
	wantError(t, f.Record(run.Solutions[1]), "evaluation 2 is already recorded")
	bad := sample().Solutions[0]
	bad.ID, bad.F[1] = 9, math.NaN()
	wantError(t, f.Record(bad), `"stiffness" is NaN`)
	wantLoad(t, f, run, sampleState)
}

func TestResultMayAlterItsPendingDesign(t *testing.T) {
	run := sample()
	f := open(t, filepath.Join(t.TempDir(), "run.db"), run)
	must(t, f.Checkpoint(moea.Checkpoint{Pending: []moea.Trial{run.Solutions[0].Trial}}))
	run.Solutions[0].X[0] = 4
	must(t, f.Record(run.Solutions[0]))
	wantLoad(t, f, Run{Solutions: run.Solutions[:1]}, nil)
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

// BenchmarkCheapResults stores, and then reads, 50,000 results of 30 variables.
func BenchmarkCheapResults(b *testing.B) {
	run := Run{Problem: moea.Problem{Objectives: sample().Problem.Objectives}}
	for i := range 30 {
		run.Problem.Variables = append(run.Problem.Variables, moea.Real(fmt.Sprint("x", i+1), 0, 1))
	}
	rng, trials := rand.New(rand.NewPCG(1, 2)), make([]moea.Trial, 50000)
	for i := range trials {
		trials[i] = moea.Trial{ID: i + 1, Operator: "sbx"}.Classified()
		for range 30 {
			trials[i].X = append(trials[i].X, rng.Float64())
		}
	}
	dir, count := b.TempDir(), 0
	path := func() string { return filepath.Join(dir, fmt.Sprint(count)) }
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			count++
			f := open(b, path(), run)
			f.DeferCheckpoints()
			for batch := range slices.Chunk(trials, 1000) {
				must(b, f.Checkpoint(moea.Checkpoint{Pending: batch}))
				for _, t := range batch {
					if err := f.Record(moea.Solution{Trial: t, Outcome: moea.Outcome{F: t.X[:2]}, Status: moea.OK}); err != nil {
						b.Fatal(err)
					}
				}
			}
			must(b, f.Close())
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			_, err := Read(path())
			must(b, err)
		}
	})
}
