package operators

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/tune"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

var (
	rounds    = tune.I("ROUNDS", 6)
	draws     = tune.I("DRAWS", 300)
	inner     = tune.I("INNER", 40)
	trainMax  = tune.I("TRAIN", 250)
	steps     = tune.I("STEPS", 12)
	every     = tune.I("EVERY", 2)
	kappa     = tune.F("KAPPA", 0)
	plain     = tune.F("PLAIN", 0)
	pickMode  = tune.I("PICK", 0)
	tradeOff  = tune.F("TRADE", 0.01)
	innerMode = tune.I("INNERMODE", 0)
)

// Screen draws many candidates from a source and lets the forward model choose.
type Screen struct {
	Source moea.Operator
}

type screenMemory struct {
	Front   []int
	Forward inverse.ForwardStart
}

type prospect struct {
	moea.Point
	z []float64
	p float64
	// gain over the evaluated front
	gain float64
}

// Prepare implements moea.Operator.
func (s Screen) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	source, err := s.Source.Prepare(ctx, g)
	if err != nil {
		return nil, err
	}
	var memory screenMemory
	g.Memory.Load("screen", &memory)
	front := moea.Best(append(g.Archive.PointsOf(memory.Front), g.Fresh...))
	if len(front) > 1000 {
		front = moea.Pick(front, pareto.Spread(moea.Objectives(front), 1000))
	}
	memory.Front = memory.Front[:0]
	for _, p := range front {
		memory.Front = append(memory.Front, p.ID)
	}
	var focus []*moea.Point
	for _, m := range g.Population {
		focus = append(focus, m.Point)
	}
	calls := 0
	if memory.Forward.Outputs == nil {
		calls = 40
	} else if g.Index%every == 0 || g.Index < 8 {
		calls = steps
	}
	forward, err := inverse.FitForward(ctx, g.Archive, inverse.TrainingSet(g.Archive.Points(), focus, trainMax, g.RNG), memory.Forward, calls)
	if err != nil {
		noteFallback(g, fmt.Errorf("the forward model could not be fitted: %w", err))
		return source, ctx.Err()
	}
	memory.Forward = forward.Start()
	g.Memory.Save("screen", memory)

	m := len(front[0].F)
	ideal, span := frame(front, focus)
	scaleOf := func(f []float64) []float64 {
		z := make([]float64, m)
		sum := 0.0
		for i := range z {
			z[i] = (f[i] - ideal[i]) / span[i]
			sum += z[i]
		}
		for i := range z {
			z[i] += tradeOff * (sum - z[i])
		}
		return z
	}
	var reached [][]float64
	if front[0].Violation == 0 {
		for _, p := range front {
			reached = append(reached, scaleOf(p.F))
		}
	}
	problem := g.Archive.Problem()
	seen := map[moea.DesignKey]bool{}
	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		var pool, elite []*prospect
		real := parents
		for round := range rounds {
			candidates, err := source(ctx, parents, draws)
			if err != nil {
				return nil, err
			}
			var places [][]float64
			var fresh []*prospect
			for _, c := range candidates {
				if !g.Space.Snap(c.U) || g.Known(c.U) || seen[moea.KeyOf(c.U)] {
					continue
				}
				seen[moea.KeyOf(c.U)] = true
				places = append(places, c.U)
				fresh = append(fresh, &prospect{Point: moea.Point{U: c.U, Operator: c.Operator}})
			}
			for i, prediction := range forward.Predict(places) {
				c := fresh[i]
				for _, e := range prediction.F {
					c.F = append(c.F, e.At(-kappa))
				}
				for _, e := range prediction.G {
					c.G = append(c.G, e.At(0))
				}
				c.p, c.z, c.Violation = forward.Feasibility(prediction), scaleOf(c.F), problem.Violation(c.G)
				c.gain = 1
				if reached != nil {
					c.gain = math.Inf(1)
				}
				for _, a := range reached {
					c.gain = lead(c.z, a, c.gain)
				}
			}
			pool = append(pool, fresh...)
			if round == rounds-1 {
				break
			}
			elite = greedy(append(elite, fresh...), inner)
			parents = nil
			for _, c := range elite {
				parents = append(parents, moea.Member{Point: &c.Point})
			}
			for range inner / 4 {
				parents = append(parents, moea.Member{Point: g.Selection.Mate(real, g.RNG)})
			}
		}
		var out []moea.Candidate
		k := n - int(plain*float64(n))
		var picks []*prospect
		if pickMode == 1 && reached != nil {
			picks = cover(pool, reached, k)
			pool = slices.DeleteFunc(pool, func(c *prospect) bool { return slices.Contains(picks, c) })
		}
		for _, c := range append(picks, greedy(pool, k-len(picks))...) {
			out = append(out, moea.Candidate{U: c.U, Operator: c.Operator})
		}
		if len(out) < n {
			b, _ := SBX{}.Prepare(ctx, g)
			more, _ := b(ctx, real[:min(20, len(real))], n-len(out))
			out = append(out, more...)
		}
		return out, nil
	}, nil
}

func frame(front, population []*moea.Point) (ideal, span []float64) {
	p, whole := inverse.NewProjection(moea.Objectives(front)), inverse.NewProjection(moea.Objectives(population))
	span = make([]float64, len(p.Ideal))
	for i := range span {
		span[i] = max(p.Nadir[i]-p.Ideal[i], 0.05*(whole.Nadir[i]-whole.Ideal[i]))
		if span[i] == 0 {
			span[i] = 1
		}
	}
	return p.Ideal, span
}

// lead returns the lesser of limit and how far z may worsen before a dominates it.
func lead(z, a []float64, limit float64) float64 {
	most := math.Inf(-1)
	for i, v := range z {
		if d := a[i] - v; d > most {
			if d >= limit {
				return limit
			}
			most = d
		}
	}
	return most
}

func greedy(pool []*prospect, n int) []*prospect {
	gain := make([]float64, len(pool))
	for i, c := range pool {
		gain[i] = c.gain
	}
	var chosen []*prospect
	for len(chosen) < min(n, len(pool)) {
		best, top := -1, math.Inf(-1)
		for i, c := range pool {
			if math.IsInf(gain[i], -1) {
				continue
			}
			score := gain[i] * c.p
			if gain[i] <= 0 || c.p < 1e-6 {
				score = min(gain[i], 0) - (1 - c.p) - c.Violation
			}
			if score > top || best < 0 {
				best, top = i, score
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, pool[best])
		gain[best] = math.Inf(-1)
		for i, c := range pool {
			gain[i] = lead(c.z, pool[best].z, gain[i])
		}
	}
	return chosen
}

func behind(a, r []float64) float64 {
	s := 0.0
	for i, v := range r {
		if d := a[i] - v; d > 0 {
			s += d * d
		}
	}
	return math.Sqrt(s)
}

func cover(pool []*prospect, reached [][]float64, n int) []*prospect {
	var good []*prospect
	var z [][]float64
	for _, c := range pool {
		if c.gain > 0 && c.p > 0.3 {
			good, z = append(good, c), append(z, c.z)
		}
	}
	if len(good) == 0 {
		return nil
	}
	nd := pareto.NonDominated(z)
	good, z = moea.Pick(good, nd), moea.Pick(z, nd)
	nd = pareto.Spread(z, 400)
	good, z = moea.Pick(good, nd), moea.Pick(z, nd)
	cost := make([]float64, len(z))
	d := make([][]float64, len(z))
	for r := range z {
		cost[r] = math.Inf(1)
		for _, a := range reached {
			cost[r] = min(cost[r], behind(a, z[r]))
		}
		d[r] = make([]float64, len(z))
		for k := range z {
			d[r][k] = behind(z[r], z[k])
		}
	}
	var chosen []*prospect
	for len(chosen) < n {
		best, top := -1, 0.0
		for c := range good {
			s := 0.0
			for r, v := range d[c] {
				if v < cost[r] {
					s += cost[r] - v
				}
			}
			if s *= good[c].p; s > top {
				best, top = c, s
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, good[best])
		for r, v := range d[best] {
			cost[r] = min(cost[r], v)
		}
	}
	return chosen
}
