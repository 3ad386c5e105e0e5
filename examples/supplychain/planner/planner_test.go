package planner_test

import (
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/examples/supplychain/planner"
)

func nearest(minBatch float64) planner.Plan {
	return planner.Plan{Shares: [][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, MinBatch: []float64{minBatch, minBatch, minBatch}}
}

func even(share float64) planner.Plan {
	row := []float64{share, share, share}
	return planner.Plan{Shares: [][]float64{row, row, row}, MinBatch: []float64{0.5, 0.5, 0.5}}
}

func instance(t *testing.T, number int) planner.Chain {
	t.Helper()
	chain, err := planner.Instance(number)
	if err != nil {
		t.Fatal(err)
	}
	return chain
}

func run(t *testing.T, chain planner.Chain, seed uint64, plan planner.Plan) planner.Result {
	t.Helper()
	simulator, err := planner.New(chain, seed)
	if err != nil {
		t.Fatal(err)
	}
	result, err := simulator.Run(plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// The expected values come from a separate implementation, to four decimals.
func TestSteadyDemand(t *testing.T) {
	plans := []planner.Plan{nearest(0), nearest(1), even(0.5), even(0)}
	for i, wants := range [][][2]float64{
		{{5.45, .2611}, {6.27, 0}, {7.0487, .2616}, {7.0487, .2616}},
		{{6.11, .3175}, {6.70, 0}, {5.85, .2063}, {5.85, .2063}},
		{{9.47, .4294}, {10.394, 0}, {7.0487, .2616}, {7.0487, .2616}},
	} {
		chain := instance(t, i+1)
		for c := range chain.Customers {
			chain.Customers[c].DemandSD = 0
		}
		for j, want := range wants {
			if got := run(t, chain, 1, plans[j]); !(math.Abs(got.Time-want[0]) < 5e-5 && math.Abs(got.Unused-want[1]) < 5e-5) {
				t.Errorf("instance %d, %v: got %+v, want %v", i+1, plans[j], got, want)
			}
		}
	}
}

func TestTheSeedFixesTheDemand(t *testing.T) {
	chain := instance(t, 1)
	if first := run(t, chain, 1, even(1)); first != run(t, chain, 1, even(1)) || first == run(t, chain, 2, even(1)) {
		t.Error("results do not follow the seed")
	}
}

// A factory that is always free and never full uses what is ordered, and the mean
// of a standard normal cut off at zero is 1/sqrt(2 pi).
func TestDemandIsANormalCutOffAtZero(t *testing.T) {
	chain := planner.Chain{
		Customers: []planner.Customer{{MeanDemand: 0, DemandSD: 10}, {MeanDemand: 1}},
		Factories: []planner.Factory{{BatchTime: 1, Capacity: 100}},
		Transport: [][]float64{{2}, {2}},
		Steps:     100, Replications: 200,
	}
	got := run(t, chain, 1, planner.Plan{Shares: [][]float64{{1}, {1}}, MinBatch: []float64{0}})
	if want := 1 - (1+10/math.Sqrt(2*math.Pi))/100; !(math.Abs(got.Unused-want) < 0.002 && math.Abs(got.Time-3) < 1e-9) {
		t.Errorf("got %+v, want a time of 3 and %v unused", got, want)
	}
}

func TestBadChainsAndPlansAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*planner.Chain, *planner.Plan){
		"at least one":              func(c *planner.Chain, _ *planner.Plan) { c.Steps = 0 },
		"2 rows of transport":       func(c *planner.Chain, _ *planner.Plan) { c.Transport = c.Transport[:2] },
		"customer 2 has the transp": func(c *planner.Chain, _ *planner.Plan) { c.Transport[1] = nil },
		"customer 1 has the demand": func(c *planner.Chain, _ *planner.Plan) { c.Customers[0].MeanDemand = math.Inf(1) },
		"factory 3 is":              func(c *planner.Chain, _ *planner.Plan) { c.Factories[2].Capacity = 0 },
		"does not fit":              func(_ *planner.Chain, p *planner.Plan) { p.MinBatch = nil },
		"c2_to_f3 is NaN":           func(_ *planner.Chain, p *planner.Plan) { p.Shares[1][2] = math.NaN() },
		"min_batch_f1 is 2":         func(_ *planner.Chain, p *planner.Plan) { p.MinBatch[0] = 2 },
	} {
		chain, plan := instance(t, 1), nearest(0)
		spoil(&chain, &plan)
		simulator, err := planner.New(chain, 1)
		if err == nil {
			_, err = simulator.Run(plan)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// One customer sends all its orders to the first of two factories, which waits
// for a full batch: half of the units wait one step.
func Example() {
	simulator, err := planner.New(planner.Chain{
		Customers: []planner.Customer{{MeanDemand: 50}},
		Factories: []planner.Factory{{BatchTime: 2, Capacity: 100}, {BatchTime: 5, Capacity: 400}},
		Transport: [][]float64{{1, 3}},
		Steps:     10, Replications: 1,
	}, 1)
	if err != nil {
		log.Fatal(err)
	}
	result, err := simulator.Run(planner.Plan{Shares: [][]float64{{1, 0}}, MinBatch: []float64{1, 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", result)
	// Output: {Time:3.5 Unused:0 Travel:1}
}
