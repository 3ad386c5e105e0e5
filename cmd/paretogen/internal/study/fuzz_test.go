package study

import (
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen/moea"
)

// FuzzLoad checks that any file is a valid study, or is refused by name.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		bracket, curves + "inputs: {paid: area * cost}\n", bracket + "stop: {after: 8h, stalled: 200}\n", `{"problem": {"name": "dtlz2", "objectives": 4}, "budget": 1e3}`,
		"a: &a [*a]\n", "evaluate: &e {<<: [*e], workers: 0,5}\n---\nb", "\xff\xfeb\x00:\x00", "",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		s, err := load(t, dir, content)
		switch {
		case err != nil && !strings.Contains(err.Error(), "study.yaml"):
			t.Fatalf("the error does not name the file: %v", err)
		case err == nil && (s.Problem.Validate() != nil || s.Options.Budget < 1):
			t.Fatalf("accepted %+v", s)
		}
	})
}

func TestAsyncAndStops(t *testing.T) {
	s, err := load(t, t.TempDir(), edited(t, "workers: 4", "workers: 4\n  async: true")+"stop: {after: 8h, stalled: 200, outage: 30m}\n")
	if err != nil {
		t.Fatal(err)
	}
	if want := (moea.Stop{After: 8 * time.Hour, Stalled: 200, Outage: 30 * time.Minute}); !s.Options.Async || s.Options.Stop != want {
		t.Errorf("got %+v", s.Options)
	}
	if _, err := load(t, t.TempDir(), bracket+"stop: {after: 8}\n"); err == nil || !strings.Contains(err.Error(), "8h for hours") {
		t.Errorf("got %v", err)
	}
}
