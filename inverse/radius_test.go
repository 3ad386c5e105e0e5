package inverse

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
)

// sampled returns an archive of n designs of a shifted DTLZ2. Those for which fails is true have no result.
func sampled(t *testing.T, variables, objectives, n int, fails func(x []float64) bool) (*moea.Archive, problems.Benchmark) {
	t.Helper()
	b, err := problems.New("dtlz2", problems.Size{Variables: variables, Objectives: objectives})
	if err == nil {
		b, err = b.Shifted(1)
	}
	if err != nil {
		t.Fatal(err)
	}
	archive, _ := moea.NewArchive(b.Problem)
	for h, u := range archive.Space().LatinHypercube(n, moea.NewRNG(1, 0)) {
		s := moea.Solution{Trial: moea.Trial{ID: h + 1, X: archive.Space().Decode(u)}, Status: moea.Failed}
		if fails == nil || !fails(s.X) {
			s.Status = moea.OK
			s.F, _ = b.Values(s.X)
		}
		if err := archive.Add(s); err != nil {
			t.Fatal(err)
		}
	}
	return archive, b
}

func TestRadiusSharpensTheDistanceFromTheFront(t *testing.T) {
	archive, b := sampled(t, 9, 6, 80, nil)
	forward, err := FitForward(t.Context(), archive, archive.Points(), ForwardStart{}, 30)
	if err != nil {
		t.Fatal(err)
	}
	radius, err := FitRadius(t.Context(), archive, archive.Points(), ForwardStart{}, 30)
	if err != nil {
		t.Fatal(err)
	}
	places := archive.Space().LatinHypercube(100, moea.NewRNG(2, 0))
	predictions := forward.Predict(places)
	miss := func() (total float64) {
		for q, prediction := range predictions {
			f, _ := b.Values(places[q])
			var got, want float64
			for i, e := range prediction.F {
				got, want = math.Hypot(got, e.At(0)), math.Hypot(want, f[i])
			}
			total += math.Abs(got - want)
		}
		return total
	}
	before := miss()
	radius.Correct(places, predictions)
	if after := miss(); after > 0.7*before {
		t.Errorf("the summed error in the distance went from %.2f to %.2f", before, after)
	}
}

func TestSuccessTellsARegionFromBadLuck(t *testing.T) {
	chances := func(fails func(x []float64) bool) (inside, outside float64) {
		archive, _ := sampled(t, 6, 2, 90, fails)
		model, err := FitSuccess(t.Context(), archive, archive.Points(), nil)
		if err != nil {
			t.Fatal(err)
		}
		places := archive.Space().LatinHypercube(100, moea.NewRNG(3, 0))
		for q, chance := range model.Chances(places) {
			if at := places[q][2]; at < 0.2 {
				inside += chance / 20
			} else if at > 0.5 {
				outside += chance / 50
			}
		}
		return inside, outside
	}
	if inside, outside := chances(func(x []float64) bool { return x[2] < 1.0/3 }); inside > 0.1 || outside < 0.9 {
		t.Errorf("a failing region has chance %.2f, and the rest %.2f", inside, outside)
	}
	if inside, outside := chances(func(x []float64) bool { return math.Mod(x[0]*1e6, 1) < 0.15 }); min(inside, outside) < 0.7 {
		t.Errorf("failures at random give chances of %.2f and %.2f", inside, outside)
	}
}

func TestTrainingSetIsBoundedAndKeepsWhatMatters(t *testing.T) {
	archive, _ := sampled(t, 3, 2, 2000, nil)
	points := archive.Points()
	chosen := TrainingSet(points, points[500:510], 100, moea.NewRNG(1, 0))
	if len(slices.Compact(slices.Clone(chosen))) != 100 || !slices.IsSortedFunc(chosen, func(p, q *moea.Point) int { return p.ID - q.ID }) {
		t.Fatalf("got %d points, want 100 distinct ones in order", len(chosen))
	}
	for _, p := range slices.Concat(points[500:510], points[1990:]) {
		if !slices.Contains(chosen, p) {
			t.Errorf("point %d, in focus or new, is left out", p.ID)
		}
	}
}
