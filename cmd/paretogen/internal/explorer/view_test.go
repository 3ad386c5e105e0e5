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
			if f, g := v.split(d.Y); len(d.Y) != 3 || !slices.Equal(f, s.F) || !slices.Equal(g, s.G) {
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

func TestArraysStayOffThePage(t *testing.T) {
	problem, solutions := beam, beamSolutions(30)
	problem.Constraints = slices.Concat([]moea.Constraint{moea.Output("spectrum")}, beam.Constraints)
	for i, s := range solutions {
		if s.Status == moea.OK {
			solutions[i].G, solutions[i].Arrays = slices.Concat([]float64{0}, s.G), map[string][]float64{"spectrum": slices.Repeat([]float64{s.X[0]}, 500)}
		}
	}
	plain := must(newView(t.Context(), runOf(must(moea.NewArchive(beam, beamSolutions(30)...))), 1))
	v := must(newView(t.Context(), runOf(must(moea.NewArchive(problem, solutions...))), 1))
	if !bytes.Equal(must(json.Marshal(v)), must(json.Marshal(plain))) {
		t.Errorf("an array changes the page, whose outputs are %+v", v.Outputs)
	}
	if _, g := v.split(v.Start.Y); !slices.Equal(g, solutions[v.Start.ID-1].G) {
		t.Errorf("the constraints come back as %v", g)
	}
}
