// These tests make many searches, and would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

var chargeSeeds = flag.Uint64("charge-seeds", 2, "the number of seeds for each problem with a fixed charge")

// A charged problem has x, y and a third variable, which may add a large and real charge to the cost.
type charged struct {
	third moea.Variable
	// cost takes the running cost, and the level that the third variable buys.
	cost  func(running, level float64) float64
	level func(third float64) float64
}

func chargedProblems() map[string]charged {
	added := func(running, level float64) float64 { return running + 50000*level }
	whole := func(_, level float64) float64 { return 50000 * level }
	flat := func(running, level float64) float64 { return max(running, 50000*math.Ceil(level)) }
	same := func(v float64) float64 { return v }
	over := func(v float64) float64 { return math.Floor(v / 0.75) }
	lorries := func(v float64) float64 { return (v - 1) / 2 }
	pick := func(v float64) float64 { return []float64{0, 1e-4, 2e-4, 3e-4, 4e-4, 5e-4, 1}[int(v)] }
	catalogue := moea.Choice("item", "a", "b", "c", "d", "e", "f", "g")
	return map[string]charged{
		"a switch":                     {moea.Int("c", 0, 1), added, same},
		"lorries":                      {moea.Int("n", 1, 3), added, lorries},
		"a catalogue":                  {catalogue, added, pick},
		"a threshold":                  {moea.Real("z", 0, 1), added, over},
		"a threshold on a long count":  {moea.Int("n", 0, 100), added, func(v float64) float64 { return over(v / 100) }},
		"only a catalogue's price":     {catalogue, whole, pick},
		"only a threshold's charge":    {moea.Real("z", 0, 1), whole, over},
		"only a tariff":                {moea.Real("z", 0, 1), whole, func(v float64) float64 { return pick(min(7*v, 6)) }},
		"a flat rate for a switch":     {moea.Int("c", 0, 1), flat, same},
		"a flat rate for more lorries": {moea.Int("n", 1, 3), flat, lorries},
		"a threshold, in whole euros":  {moea.Real("z", 0, 1), func(running, level float64) float64 { return math.Round(running) + 50000*level }, over},
	}
}

func (c charged) values(x []float64) (cost, temp float64) {
	level := c.level(x[2])
	return c.cost(100+20*x[0]+10*x[1], level), 80 - 20*x[0] - 5*x[1]*x[1] - 40*level
}

func (c charged) variables() []moea.Variable {
	return []moea.Variable{moea.Real("x", 0, 1), moea.Real("y", 0, 1), c.third}
}

func ids(solutions []moea.Solution) (all []int) {
	for _, s := range solutions {
		all = append(all, s.ID)
	}
	return all
}

// wantNothingDropped checks that the front is that of the measured values.
func wantNothingDropped(t *testing.T, seed uint64, result *paretogen.Result) {
	t.Helper()
	if penalties := surrogate.Screen(result.Archive).Penalties; len(penalties) > 0 {
		t.Errorf("seed %d: %d results, such as %v, are taken for penalties", seed, len(penalties), penalties[0].F)
	}
	if got, want := ids(result.Front()), ids(result.Archive.Front()); !slices.Equal(got, want) {
		t.Errorf("seed %d: the front is %v, and that of the measurements %v", seed, got, want)
	}
}

func TestAFixedChargeStaysOnTheFrontAndInAnswers(t *testing.T) {
	t.Parallel()
	for name, c := range chargedProblems() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			problem := moea.Problem{Variables: c.variables(), Objectives: []moea.Objective{moea.Minimize("cost"), moea.Minimize("temp")}}
			for seed := range *chargeSeeds {
				result := optimize(t, problem, evaluatorOf(func(x []float64) (f, g []float64) {
					cost, temp := c.values(x)
					return []float64{cost, temp}, nil
				}), paretogen.Options{Budget: 40, Seed: seed})
				wantNothingDropped(t, seed, result)
				// The coolest design has 15 with the whole charge, 35 with half of it, and 55 without.
				if _, temp := c.values(query(t, result, inverse.Query{Best: "temp"}).X); temp > 30 {
					t.Errorf("seed %d: the best temp is %v", seed, temp)
				}
				if cost, temp := c.values(query(t, result, inverse.Query{Best: "temp", AtMost: byName{"cost": 1000}}).X); cost > 1000 || temp > 60 {
					t.Errorf("seed %d: the best temp for a cost of 1000 is %v, and costs %v", seed, temp, cost)
				}
			}
		})
	}
}

func TestAFixedChargeThatAConstraintForcesIsPaid(t *testing.T) {
	t.Parallel()
	for name, c := range chargedProblems() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			problem := moea.Problem{Variables: c.variables(), Objectives: []moea.Objective{moea.Minimize("cost")}, Constraints: []moea.Constraint{moea.AtMost("temp", 34)}}
			for seed := range *chargeSeeds {
				result := optimize(t, problem, evaluatorOf(func(x []float64) (f, g []float64) {
					cost, temp := c.values(x)
					return []float64{cost}, []float64{temp}
				}), paretogen.Options{Budget: 30, Seed: seed})
				wantNothingDropped(t, seed, result)
				if a := query(t, result, inverse.Query{Best: "cost"}); a.F[0] < 50000 {
					t.Errorf("seed %d: the answer is %+v", seed, a)
				}
			}
		})
	}
}

func TestAChargeThatTheModelsAreSparedKeepsItsValue(t *testing.T) {
	t.Parallel()
	c := chargedProblems()["a threshold"]
	for _, noisy := range []bool{false, true} {
		problem := moea.Problem{Variables: c.variables(), Objectives: []moea.Objective{moea.Minimize("cost")}, Noisy: noisy}
		result := optimize(t, problem, evaluatorOf(func(x []float64) (f, g []float64) {
			cost, _ := c.values(x)
			return []float64{cost}, nil
		}), paretogen.Options{Budget: 30, Seed: 1})
		estimates, err := result.Estimates(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range estimates.Solutions() {
			if cost, _ := c.values(s.X); s.Status != moea.OK || math.Abs(s.F[0]-cost) > 5 {
				t.Errorf("noisy %v: a design that costs %v is %s, with %v", noisy, cost, s.Status, s.F)
			}
		}
		if a := query(t, result, inverse.Query{Best: "cost", AtLeast: byName{"z": 0.8}}); a.F[0] < 50000 {
			t.Errorf("noisy %v: the answer beyond the threshold is %+v", noisy, a)
		}
	}
}

func TestACodeLeavesTheFrontWhileAChargeStays(t *testing.T) {
	t.Parallel()
	c := chargedProblems()["lorries"]
	problem := moea.Problem{Variables: c.variables(), Objectives: []moea.Objective{moea.Minimize("cost"), moea.Minimize("temp")}}
	for _, code := range []float64{1e9, 1e30} {
		for seed := range *chargeSeeds {
			result := optimize(t, problem, evaluatorOf(func(x []float64) (f, g []float64) {
				cost, temp := c.values(x)
				if x[0] > 0.8 {
					cost = code
				}
				return []float64{cost, temp}, nil
			}), paretogen.Options{Budget: 40, Seed: seed})
			front := result.Front()
			if dearest := front[len(front)-1].F[0]; dearest < 50000 || dearest == code {
				t.Errorf("code %v, seed %d: the front ends at the cost %v", code, seed, dearest)
			}
		}
	}
}
