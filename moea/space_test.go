package moea_test

import (
	"errors"
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/paretogen/paretogen/moea"
)

func anyVariable(t *rapid.T) moea.Variable {
	lower := float64(rapid.IntRange(-1e6, 1e6).Draw(t, "lower"))
	width := float64(rapid.IntRange(0, 1000).Draw(t, "width"))
	unit := math.Pow10(rapid.IntRange(-9, 9).Draw(t, "unit"))
	positive := math.Abs(lower) + 1
	return rapid.SampledFrom([]moea.Variable{
		moea.Real("v", lower*unit, (lower+width)*unit),
		moea.LogReal("v", positive*unit, positive*unit*(1+width*width)),
		moea.Int("v", int(lower), int(lower+width)),
		moea.Choice("v", []string{"a", "b", "c", "d"}[:1+int(width)%4]...),
		{Name: "v", Min: lower * unit, Max: (lower + width + 4) * unit, Step: 3 * unit},
		{Name: "v", Kind: moea.Integer, Min: positive, Max: positive + width + 2, Step: 2, Log: true},
	}).Draw(t, "variable")
}

func TestEveryPlaceDecodesToAValidDesignThatKeepsItsKey(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		problem := moea.Problem{Variables: []moea.Variable{anyVariable(t)}, Objectives: twoGoals}
		if err := problem.Validate(); err != nil {
			t.Fatal(err)
		}
		space := moea.NewSpace(problem)
		x := space.Decode([]float64{rapid.Float64Range(-0.5, 1.5).Draw(t, "u")})
		if err := problem.Check(x); err != nil {
			t.Fatal(err)
		}
		u := space.Encode(x)
		if again := space.Encode(space.Decode(u)); moea.KeyOf(again) != moea.KeyOf(u) {
			t.Fatalf("a copy of %v moved from %v to %v", x, u, again)
		}
		back := space.FromFeatures(space.Features(u))
		if space.Snap(back); len(space.Free()) > 0 && !slices.Equal(back, u) {
			t.Fatalf("features turned %v into %v", u, back)
		}
	})
}

func TestDecodeSpreadsValuesEvenly(t *testing.T) {
	space := moea.NewSpace(moea.Problem{Variables: []moea.Variable{
		moea.Int("n", 1, 5), {Name: "gap", Min: -0.3, Max: 0.1, Step: 0.1}, moea.LogReal("rate", 1e-5, 1),
	}})
	counts := []map[float64]int{{}, {}, {}}
	for _, u := range space.LatinHypercube(100, moea.NewRNG(1, 0)) {
		x := space.Decode(u)
		counts[0][x[0]]++
		counts[1][x[1]]++
		counts[2][math.Floor(math.Log10(x[2]))]++
	}
	for j, values := range [][]float64{{1, 2, 3, 4, 5}, {-0.3, -0.2, -0.1, 0, 0.1}, {-5, -4, -3, -2, -1}} {
		for _, v := range values {
			if counts[j][v] != 20 {
				t.Errorf("variable %d: counts %v, want 20 of %v", j, counts[j], v)
			}
		}
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for want, change := range map[string]func(*moea.Problem){
		`variable "a": min 3 is above max 1`:             func(p *moea.Problem) { p.Variables[0].Min = 3 },
		`variable "a": max is NaN`:                       func(p *moea.Problem) { p.Variables[0].Max = math.NaN() },
		`variable "a": min is 0; a log scale`:            func(p *moea.Problem) { p.Variables[0].Log = true },
		`variable "a": step 2 is wider`:                  func(p *moea.Problem) { p.Variables[0].Step = 2 },
		`variable "n": max is 2.5; an integer`:           func(p *moea.Problem) { p.Variables[1].Max = 2.5 },
		`variable "k": choice "x" is listed twice`:       func(p *moea.Problem) { p.Variables[1] = moea.Choice("k", "x", "x") },
		`variable 2: the name is empty`:                  func(p *moea.Problem) { p.Variables[1].Name = "" },
		`objective "a": the name is already used in var`: func(p *moea.Problem) { p.Objectives[1].Name = "a" },
		`there are no objectives`:                        func(p *moea.Problem) { p.Objectives = nil },
	} {
		problem := moea.Problem{
			Variables:  []moea.Variable{moea.Real("a", 0, 1), moea.Int("n", 0, 3)},
			Objectives: slices.Clone(twoGoals), Constraints: []moea.Constraint{moea.AtMost("f1", 2)},
		}
		if err := problem.Validate(); err != nil {
			t.Fatal(err)
		}
		change(&problem)
		var fault *moea.ProblemError
		if err := problem.Validate(); !errors.As(err, &fault) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFrontHeedsGoalsAndConstraints(t *testing.T) {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("a", 0, 9)},
		Objectives:  []moea.Objective{moea.Maximize("gain"), moea.Minimize("cost")},
		Constraints: []moea.Constraint{{Name: "load", Min: 1, Max: 4}},
	}
	archive, _ := moea.NewArchive(problem)
	ids := func(solutions []moea.Solution) (ids []int) {
		for _, s := range solutions {
			ids = append(ids, s.ID)
		}
		return ids
	}
	for i, row := range [][]float64{{9, 0, 8}, {9, 0, 0.5}, {3, 3, 1}, {5, 4, 4}, {2, 3, 2}} {
		if i == 2 && (archive.Front() != nil || !slices.Equal(ids(archive.LeastViolating(5)), []int{2, 1})) {
			t.Errorf("nothing is feasible, yet front %v, least violating %v", archive.Front(), ids(archive.LeastViolating(5)))
		}
		trial := moea.Trial{ID: i + 1, X: []float64{float64(i)}}
		if err := archive.Add(moea.Solution{Trial: trial, Outcome: moea.Outcome{F: row[:2], G: row[2:]}, Status: moea.OK}); err != nil {
			t.Fatal(err)
		}
	}
	if got := ids(archive.Front()); !slices.Equal(got, []int{4, 3}) {
		t.Errorf("front = %v, want [4 3]", got)
	}
}
