package surrogate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

func hills(x []float64) float64 { return math.Sin(5*x[0]) + math.Cos(4*x[1]+x[2]) + 3*x[2]*x[0] + 4 }

// leveledArchive has many coarse calls, and a fine one of the first few of their designs.
func leveledArchive(t *testing.T, coarse func([]float64) float64, fine int) *moea.Archive {
	t.Helper()
	variables := append(moea.Sized(moea.Real("x", 0, 1), 3), moea.Fidelity("mesh", moea.Level{Value: 1, Cost: 1}, moea.Level{Value: 2, Cost: 10}))
	archive, err := moea.NewArchive(moea.Problem{Variables: variables, Objectives: []moea.Objective{moea.Minimize("f")}})
	if err != nil {
		t.Fatal(err)
	}
	for k, x := range archive.Designs().Space().LatinHypercube(60, moea.NewRNG(1, 0)) {
		addCall(t, archive, append(slices.Clone(x), 1), []float64{coarse(x)}, nil)
		if k < fine {
			addCall(t, archive, append(x, 2), []float64{hills(x)}, nil)
		}
	}
	return archive
}

func addCall(t *testing.T, archive *moea.Archive, x, f, g []float64) {
	t.Helper()
	if err := archive.Add(moea.Solution{Trial: moea.Trial{ID: archive.Len() + 1, X: x}, Outcome: moea.Outcome{F: f, G: g}, Status: moea.OK}); err != nil {
		t.Fatal(err)
	}
}

func TestALevelHelpsAsFarAsItIsRelated(t *testing.T) {
	negated := func(x []float64) float64 { return -hills(x) }
	judge := func(archive *moea.Archive) (miss, covered, share float64) {
		places := archive.Designs().Space().LatinHypercube(200, moea.NewRNG(2, 0))
		s := fitted(t, archive)
		for k, p := range s.Predict(places) {
			miss += math.Abs(p.F[0].At(0)+negated(places[k])) / 200
			if p.F[0].At(-2) <= hills(places[k]) && hills(places[k]) <= p.F[0].At(2) {
				covered += 1.0 / 200
			}
			share += s.Shares(places[k], 0)[0][0] / 200
		}
		return miss, covered, share
	}
	related := func(x []float64) float64 { return 0.7*hills(x) + 0.3*x[1] }
	alone, coveredAlone, _ := judge(leveledArchive(t, func([]float64) float64 { return 1 }, 12))
	helped, covered, share := judge(leveledArchive(t, related, 12))
	if helped > alone/4 || covered < 0.85 || share == 0 {
		t.Errorf("a related level gives the error %.3g for %.3g, covers %.2f, and has the share %.2g", helped, alone, covered, share)
	}
	misled, covered, share := judge(leveledArchive(t, func(x []float64) float64 { return math.Sin(9*x[1]) * math.Cos(7*x[2]) }, 12))
	if misled > 1.3*alone || covered < coveredAlone-0.05 || share > 0.02 {
		t.Errorf("an unrelated level gives the error %.3g for %.3g, covers %.2f, and has the share %.2g", misled, alone, covered, share)
	}

	// Without any fine result, even a design that was called is in doubt.
	archive := leveledArchive(t, related, 0)
	if e := fitted(t, archive).Predict([][]float64{archive.Points()[0].U[:3]})[0].F[0]; e.SD() < 0.1 {
		t.Errorf("a coarse result passes for a fine one, within %v", e.SD())
	}
}

func TestNarrowingKeepsTheCasesThatGovern(t *testing.T) {
	const cases = 30
	loads := make([]float64, cases)
	for c := range loads {
		loads[c] = float64(c) / (cases - 1)
	}
	variables := append(moea.Sized(moea.Real("x", 0, 1), 2), moea.ByCase(moea.Catalogue("load", loads...)))
	archive, err := moea.NewArchive(moea.Problem{Variables: variables, Objectives: []moea.Objective{moea.Minimize("f")}})
	if err != nil {
		t.Fatal(err)
	}
	// The lightest load governs where x[0] is small, and the heaviest where it is large.
	for _, u := range archive.Space().LatinHypercube(60, moea.NewRNG(1, 0)) {
		x := archive.Space().Decode(u)
		addCall(t, archive, x, []float64{(x[0]-0.5)*x[2] + x[1]*x[1]}, nil)
	}
	places := archive.Designs().Space().LatinHypercube(50, moea.NewRNG(2, 0))
	for k, p := range fitted(t, archive).Narrowed().Predict(places) {
		if want := max(places[k][0]-0.5, 0) + places[k][1]*places[k][1]; math.Abs(p.F[0].At(0)-want) > 0.02 {
			t.Errorf("at %.2f the worst is %.3f, and is predicted as %.3f", places[k], want, p.F[0].At(0))
		}
	}
}

func TestGradientsOfLevelsAndCasesAgreeWithDifferences(t *testing.T) {
	p := moea.Problem{
		Variables:   append(moea.Sized(moea.Real("x", 0, 1), 3), moea.ByCase(moea.Catalogue("load", 0, 1))),
		Objectives:  []moea.Objective{moea.Minimize("f"), {Name: "mean", Mean: true}},
		Constraints: []moea.Constraint{moea.Between("g", 3, 6)},
	}
	cases, err := moea.NewArchive(p)
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range cases.Space().LatinHypercube(40, moea.NewRNG(1, 0)) {
		x := cases.Space().Decode(u)
		v := hills(x) + (x[3]-0.5)*(x[1]-0.5)
		addCall(t, cases, x, []float64{v, v * x[3]}, []float64{v})
	}
	for _, archive := range []*moea.Archive{cases, leveledArchive(t, func(x []float64) float64 { return 0.7*hills(x) + x[1]*x[1] }, 10)} {
		s := fitted(t, archive)
		for _, u := range archive.Designs().Space().LatinHypercube(4, moea.NewRNG(2, 0)) {
			around := s.Around(u, false)
			expected := s.Predict([][]float64{u})[0].Outputs()
			for i, g := range around.Gradients(u, nil) {
				if math.Abs(g.At(0)-expected[i].At(0)) > expected[i].SD() && i < len(archive.Problem().Objectives) {
					t.Errorf("output %d is %v in a descent, and predicted as %v", i, g.At(0), expected[i].At(0))
				}
				for _, side := range []float64{1, -1} {
					checkSlopes(t, u, 2*side, func(x []float64) surrogate.Gradient { return around.Gradients(x, nil)[i].Towards(side) })
				}
			}
		}
	}
}

func checkSlopes(t *testing.T, u []float64, z float64, at func([]float64) surrogate.Gradient) {
	t.Helper()
	grad := make([]float64, len(u))
	at(u).Add(grad, z, 1)
	for j := range u {
		const step = 1e-5
		above, below := slices.Clone(u), slices.Clone(u)
		above[j] += step
		below[j] -= step
		if want := (at(above).Unbounded(z) - at(below).Unbounded(z)) / (2 * step); math.Abs(grad[j]-want) > 0.01*(1+math.Abs(want)) {
			t.Errorf("at %.2f and z = %v, slope %d is %v, want %v", u, z, j, grad[j], want)
		}
	}
}

func TestFurtherDoubtLowersTheChanceInEveryCase(t *testing.T) {
	variables := []moea.Variable{moea.Real("x", 0, 1), moea.ByCase(moea.Catalogue("load", 1, 2))}
	archive, err := moea.NewArchive(moea.Problem{Variables: variables, Objectives: []moea.Objective{moea.Minimize("f")}})
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range archive.Space().LatinHypercube(20, moea.NewRNG(1, 0)) {
		x := archive.Space().Decode(u)
		addCall(t, archive, x, []float64{x[0] * x[1]}, nil)
	}
	p, limits := fitted(t, archive).Predict([][]float64{{0.5}})[0], []moea.Constraint{moea.AtMost("f", 1.1)}
	if sure, unsure := p.Meets(limits), p.Widened([]float64{0.5}).Meets(limits); sure < 0.99 || unsure > 0.7 {
		t.Errorf("the chance is %.3f, and %.3f with a deviation of five times the margin", sure, unsure)
	}
}
