package explorer

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
)

func TestDesignsAreOfTheRightKind(t *testing.T) {
	solutions := beamSolutions(200)
	v := must(newView(t.Context(), runOf(must(moea.NewArchive(beam, solutions...))), 1))
	counts := map[string]int{}
	for _, d := range v.Designs {
		s, want := solutions[d.ID-1], onFront
		switch {
		case s.Status != moea.OK:
			want = failed
		case s.G[0] > 0.8:
			want = infeasible
		case slices.ContainsFunc(solutions, func(o moea.Solution) bool {
			return o.Status == moea.OK && o.G[0] <= 0.8 && o.F[0] < s.F[0] && o.F[1] > s.F[1]
		}):
			want = dominated
		}
		if counts[want]++; d.Kind != want {
			t.Errorf("evaluation %d is %s, want %s", d.ID, d.Kind, want)
		}
		if want != failed {
			if !slices.Equal(d.Y, []float64{s.F[0], s.F[1], s.G[0]}) {
				t.Errorf("evaluation %d has outputs %v for %v and %v", d.ID, d.Y, s.F, s.G)
			}
		}
	}
	for _, kind := range []string{onFront, dominated, infeasible, failed} {
		if counts[kind] == 0 || v.Counts[kind] != counts[kind] {
			t.Errorf("%d %s, want %d", v.Counts[kind], kind, counts[kind])
		}
	}
}

func TestALargeRunIsCountedWholeAndSentInPart(t *testing.T) {
	const n = 30_000
	v := must(newView(t.Context(), runOf(must(moea.NewArchive(beam, beamSolutions(n)...))), 1))
	total := v.Counts[onFront] + v.Counts[dominated] + v.Counts[infeasible] + v.Counts[failed]
	if want := v.Counts[onFront] + dominatedShown + infeasibleShown + failedShown; total != n || len(v.Designs) != want {
		t.Errorf("%d counted and %d sent, want %d and %d", total, len(v.Designs), n, want)
	}
	if last := v.Designs[len(v.Designs)-1]; last.ID != n || last.Log == "" {
		t.Errorf("the latest failure is missing: %+v", last)
	}
	if end := v.Progress[len(v.Progress)-1]; end != (milestone{n, 1}) {
		t.Errorf("progress ends at %v", end)
	}
}

func TestANoisyRunShowsEstimatedMeans(t *testing.T) {
	problem, solutions := beam, beamSolutions(30)
	problem.Noisy = true
	solutions[1].X, solutions[1].F, solutions[1].G = solutions[0].X, []float64{solutions[0].F[0] + 0.1, solutions[0].F[1]}, solutions[0].G
	v := must(newView(t.Context(), runOf(must(moea.NewArchive(problem, solutions...))), 1))
	if v.Evaluations != 30 || len(v.Designs) != 29 {
		t.Errorf("%d evaluations of %d designs, want 30 of 29", v.Evaluations, len(v.Designs))
	}
	for _, d := range v.Designs {
		if d.Kind != failed && (len(d.SD) != 3 || d.SD[0] <= 0) {
			t.Errorf("evaluation %d has the deviations %v", d.ID, d.SD)
		}
	}
}

func TestKnee(t *testing.T) {
	for name, test := range map[string]struct {
		front [][]float64
		want  int
	}{
		"a corner, in unlike units": {[][]float64{{0, 1000}, {0.1, 400}, {0.35, 350}, {1, 0}}, 1},
		"a bulge away":              {[][]float64{{0, 1}, {0.3, 0.95}, {0.7, 0.7}, {1, 0}}, 2},
		"never an extreme":          {[][]float64{{1, 0, 0}, {0, 1, 0}, {0.01, 0.01, 0.8}, {0, 0, 1}, {0.5, 0.5, 0.5}}, 4},
		"one point":                 {[][]float64{{3, 4}}, 0},
	} {
		if got := knee(test.front); got != test.want {
			t.Errorf("%s: got point %d, want %d", name, got, test.want)
		}
	}
}

func TestGrowthFollowsTheExactHypervolume(t *testing.T) {
	for m, tolerance := range map[int]float64{2: 1e-12, 3: 1e-12, 5: 0.05} {
		rng, grow := moea.NewRNG(1, 0), growingVolume(m)
		var all [][]float64
		var got, want []float64
		for range 6 {
			for range 10 {
				point := make([]float64, m)
				for i := range point {
					point[i] = 1.1 * rng.Float64()
				}
				all = append(all, point)
			}
			got, want = append(got, grow(all[len(all)-10:])), append(want, indicator.Hypervolume(all, slices.Repeat([]float64{1}, m)))
		}
		for k := range got {
			if math.Abs(got[k]/got[5]-want[k]/want[5]) > tolerance || !slices.IsSorted(got) {
				t.Errorf("%d objectives, step %d: share %v, want %v", m, k, got[k]/got[5], want[k]/want[5])
			}
		}
	}
}

func TestAReportIsRepeatableAndHoldsNoLogs(t *testing.T) {
	run := runOf(must(moea.NewArchive(beam, beamSolutions(20)...)))
	var first, second bytes.Buffer
	for _, w := range []*bytes.Buffer{&first, &second} {
		if err := WriteReport(t.Context(), w, run, false, 3); err != nil {
			t.Fatal(err)
		}
	}
	text := first.String()
	if text != second.String() || strings.Count(text, `"kind":"predicted"`) != 3 || strings.Count(text, `"kind":"failed"`) != 2 {
		t.Error("the reports differ, or lack designs")
	}
	if strings.Contains(text, "licence key") || strings.Contains(text, "/home/ada") {
		t.Error("the report holds the simulator's words")
	}
}

// withSpectrum returns a run of the beam with an array of some size.
func withSpectrum(n, size int) Run {
	problem, solutions := beam, beamSolutions(n)
	problem.Constraints = slices.Concat([]moea.Constraint{moea.Output("spectrum")}, beam.Constraints)
	for i, s := range solutions {
		spectrum := make([]float64, size)
		for k := range spectrum {
			spectrum[k] = s.X[0] * math.Sin(float64(k)/100)
		}
		if s.Status == moea.OK {
			solutions[i].G, solutions[i].Arrays = slices.Concat([]float64{0}, s.G), map[string][]float64{"spectrum": spectrum}
		}
	}
	return runOf(must(moea.NewArchive(problem, solutions...)))
}

func TestOnlyTheDesignInHandHasItsArrays(t *testing.T) {
	run := withSpectrum(30, 20_000)
	plain, v := must(newView(t.Context(), runOf(must(moea.NewArchive(beam, beamSolutions(30)...))), 1)), must(newView(t.Context(), run, 1))
	if v.Arrays = plain.Arrays; !bytes.Equal(must(json.Marshal(v)), must(json.Marshal(plain))) {
		t.Errorf("an array changes the view, whose outputs are %+v", v.Outputs)
	}
	_, text := serve(t, func() (Run, error) { return run, nil }).send("/api/answer", `{"x": [0.5, 0.5]}`)
	var d design
	if err := json.Unmarshal([]byte(text), &d); err != nil || len(text) > 10_000 {
		t.Fatalf("%d bytes, %v: %.200s", len(text), err, text)
	}
	curve := d.Detail.Curves[0][0]
	for i, k := range curve.At {
		if want := 0.5 * math.Sin(float64(k)/100); math.Abs(curve.Y[i]-want) > 0.01 {
			t.Errorf("the spectrum at %d is %v ± %v, want %v", k, curve.Y[i], curve.SD[i], want)
		}
	}
	if len(curve.At) < 200 || slices.Max(curve.Y) < 0.49 {
		t.Errorf("%d values reach %v", len(curve.At), slices.Max(curve.Y))
	}
}

func TestAReportsDetailsAreBounded(t *testing.T) {
	run := withSpectrum(20, 500)
	v := must(newView(t.Context(), run, 0))
	v.Designs = slices.Repeat([]design{*v.Start}, 5000)
	(&report{Run: v}).addDetails(t.Context(), must(run.Advise(t.Context())))
	if size := len(must(json.Marshal(v))); size > 3e6 || v.Start.Detail == nil || v.Designs[0].Detail == nil {
		t.Errorf("the report has %d bytes, and its start the detail %v", size, v.Start.Detail)
	}
}
