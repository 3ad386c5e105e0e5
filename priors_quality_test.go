package paretogen_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/examples/supplychain/planner"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

func needFull(t *testing.T) {
	if !*full {
		t.Skip("this check takes a while; give -full")
	}
}

func medianOver(seeds int, score func(seed uint64) float64) float64 {
	scores := make([]float64, seeds)
	for i := range scores {
		scores[i] = score(uint64(i + 1))
	}
	slices.Sort(scores)
	return scores[seeds/2]
}

// supplyChain returns an instance of the planner, and the advice to order from the nearest factory.
func supplyChain(t *testing.T, instance int) (moea.Problem, moea.Evaluator, paretogen.Prior) {
	chain, err := planner.Instance(instance)
	if err != nil {
		t.Fatal(err)
	}
	simulator, err := planner.New(chain, 1)
	if err != nil {
		t.Fatal(err)
	}
	problem := moea.Problem{Objectives: []moea.Objective{moea.Minimize("time"), moea.Minimize("unused")}}
	nearest := paretogen.Prior{Name: "nearest", Beliefs: map[string]paretogen.Belief{}}
	for k := range 9 {
		name, belief := planner.ShareName(k/3, k%3), paretogen.Belief{SD: math.Sqrt(0.1)}
		if k/3 == k%3 {
			belief.Mean = 1
		}
		problem.Variables, nearest.Beliefs[name] = append(problem.Variables, moea.Real(name, 0, 1)), belief
	}
	for f := range 3 {
		problem.Variables = append(problem.Variables, moea.Real(planner.MinBatchName(f), 0, 1))
	}
	return problem, moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
		r, err := simulator.Run(planner.Plan{Shares: [][]float64{x[:3], x[3:6], x[6:9]}, MinBatch: x[9:]})
		return []float64{r.Time, r.Unused}, nil, err
	}), nearest
}

// Tan (2024, section 4.2.2) reports this order.
func TestAdviceGainsMostWhereItIsRight(t *testing.T) {
	needFull(t)
	for _, budget := range []int{600, 3100} {
		var gains []float64
		for instance := 1; instance <= 3; instance++ {
			problem, simulate, nearest := supplyChain(t, instance)
			var peaks []float64
			volume := func(priors ...paretogen.Prior) float64 {
				return medianOver(11, func(seed uint64) float64 {
					options := textbookRun("nsga2", 100, budget)
					options.Seed, options.Priors = seed, priors
					result := optimize(t, problem, simulate, options)
					for _, influence := range result.Influences() {
						peaks = append(peaks, influence.Peak)
					}
					return indicator.Hypervolume(moea.Objectives(moea.Best(result.Archive.Points())), []float64{8, 0.3})
				})
			}
			without, with := volume(), volume(nearest)
			gains = append(gains, with/without-1)
			slices.Sort(peaks)
			t.Logf("instance %d, %d evaluations: hypervolume %.3f, with the prior %.3f (%+.1f%%), peak weight %.2f",
				instance, budget, without, with, 100*gains[instance-1], peaks[len(peaks)/2])
		}
		if !(gains[0] > gains[1] && gains[1] > gains[2]) {
			t.Errorf("after %d evaluations the gains are %v, want them falling", budget, gains)
		}
	}
}

// guess returns advice on the distance variables of a ZDT problem, centred on what it makes of each one's optimum.
func guess(name string, b problems.Benchmark, sd float64, from func(optimum float64) float64) paretogen.Prior {
	prior := paretogen.Prior{Name: name, Beliefs: map[string]paretogen.Belief{}}
	for j, optimum := range b.ParetoSet(1, 1)[0][1:] {
		prior.Beliefs[b.Variables[j+1].Name] = paretogen.Belief{Mean: min(max(from(optimum), 0), 1), SD: sd}
	}
	return prior
}

func halfARangeOff(optimum float64) float64 { return math.Mod(optimum+0.5, 1) }

// pastRun returns a textbook run of a problem like b, with each distance variable's optimum moved by a given offset.
func pastRun(t *testing.T, b problems.Benchmark, budget int, offset func() float64) paretogen.PastRun {
	offsets := make([]float64, len(b.Variables))
	for j := range offsets[1:] {
		offsets[j+1] = offset()
	}
	related := moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
		for j := range offsets[1:] {
			x[j+1] = math.Mod(x[j+1]+offsets[j+1]+1, 1)
		}
		f, g = b.Values(x)
		return f, g, nil
	})
	return paretogen.PastRun{Name: "past", Archive: optimize(t, b.Problem, related, textbookRun("nsga2", 50, budget)).Archive}
}

func TestKnowledgeSavesEvaluationsAndWrongAdviceCostsFew(t *testing.T) {
	needFull(t)
	b := shifted(t, "zdt1", 30)
	noise := func(seed uint64, sd float64) func() float64 {
		rng := moea.NewRNG(seed, 99)
		return func() float64 { return sd * rng.NormFloat64() }
	}
	score := func(t *testing.T, budget int, know func(o *paretogen.Options)) float64 {
		var peaks []float64
		igd := medianOver(11, func(seed uint64) float64 {
			options := paretogen.Options{Budget: budget, Seed: seed}
			know(&options)
			result := optimize(t, b.Problem, b, options)
			for _, influence := range result.Influences() {
				peaks = append(peaks, influence.Peak)
			}
			return igdPlus(result, b)
		})
		t.Logf("%d evaluations: IGD+ %.4f, peak weights %.2f", budget, igd, peaks)
		return igd
	}
	offBy := func(sd float64) func(o *paretogen.Options) {
		return func(o *paretogen.Options) {
			miss := noise(o.Seed, sd)
			o.Priors = []paretogen.Prior{guess("good", b, sd, func(optimum float64) float64 { return optimum + miss() })}
		}
	}
	plain := map[int]float64{}
	for _, c := range []struct {
		name   string
		budget int
		most   float64
		know   func(o *paretogen.Options)
	}{
		{"good prior", 100, 0.5, offBy(0.1)},
		{"closer prior", 100, 0.5, offBy(0.05)},
		{"related run", 100, 0.5, func(o *paretogen.Options) {
			o.TransferFrom = []paretogen.PastRun{pastRun(t, b, 5000, noise(o.Seed, 0.05))}
		}},
		{"wrong prior", 300, 1.15, func(o *paretogen.Options) {
			o.Priors = []paretogen.Prior{guess("wrong", b, 0.02, halfARangeOff)}
		}},
		{"misleading run", 300, 1.15, func(o *paretogen.Options) {
			o.TransferFrom = []paretogen.PastRun{pastRun(t, b, 5000, func() float64 { return 0.5 })}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if plain[c.budget] == 0 {
				plain[c.budget] = score(t, c.budget, func(*paretogen.Options) {})
			}
			ratio := score(t, c.budget, c.know) / plain[c.budget]
			if t.Logf("%.2f times the IGD+ without it", ratio); !(ratio <= c.most) {
				t.Errorf("want at most %v", c.most)
			}
		})
	}
}
