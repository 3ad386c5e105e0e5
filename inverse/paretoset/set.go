// Package paretoset learns the Pareto set through the surrogate.
//
// The evaluated front is behind the true one, and noisy, so a model that is fitted to it can only repeat it.
// A [Set] is ahead of it: a design for each of some trade-offs, which moves down the surrogate's gradients after every fit.
package paretoset

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/inverse/internal/descent"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/preference"
	"github.com/paretogen/paretogen/surrogate"
)

// A Set is the learned Pareto set. Its zero value starts from the evaluations, and encoding/gob can save it.
type Set struct {
	// Anchors holds the places of the designs that stand for the set.
	Anchors [][]float64
	// Move is how far the anchors have lately moved in a training, as the root mean square over the variables.
	Move float64
}

// Training holds what a Set is trained on.
type Training struct {
	Archive   *moea.Archive
	Surrogate *surrogate.Surrogate
	Scale     moea.Scale
	Goal      preference.Goal
	// Leaders holds the best evaluations, which take the place of any anchor that they beat.
	Leaders []*moea.Point
	// Size is the number of anchors.
	Size int
	RNG  *rand.Rand
}

const (
	// An anchor may move growth times as far as the anchors lately did, so its reach grows while the surrogate
	// leads on and shrinks as they settle. That is at most mostReach, and at least earlyReach over the
	// number of evaluations, since the next of a few may overturn the surrogate.
	growth, mostReach, earlyReach = 1.5, 0.35, 4
	// confidence keeps an anchor half a deviation within its limits, and calls bounds its descent.
	confidence, calls = 0.69, 20
	// steepness weighs the excess over the limits against the loss, in the choice of a start.
	steepness = 10
)

// Train spreads the anchors over the front, and moves each towards it. It returns them with their predicted outputs.
func (s *Set) Train(t Training) []*moea.Point {
	pool, reach := slices.Concat(t.Leaders, t.predict(s.Anchors)), mostReach
	if len(s.Anchors) > 0 {
		reach = min(max(growth*s.Move, earlyReach/float64(t.Archive.Len())), mostReach)
	}
	problem := descent.Problem{Surrogate: t.Surrogate, Space: t.Archive.Space(), Scale: t.Scale, Goal: t.Goal, Confidence: confidence, Reach: reach}
	subproblems := t.plan(pool)
	places, moves := make([][]float64, len(subproblems)), make([]float64, len(subproblems))
	_ = parallel.For(len(subproblems), func(k int) error {
		places[k], moves[k] = subproblems[k].follow(problem)
		return nil
	})
	slices.Sort(moves)
	if move := moves[len(moves)/2]; len(s.Anchors) == 0 {
		s.Move = move
	} else {
		s.Move = (s.Move + move) / 2
	}
	slices.SortFunc(places, slices.Compare)
	s.Anchors = slices.CompactFunc(places, slices.Equal)
	return t.predict(s.Anchors)
}

func (t Training) predict(places [][]float64) (points []*moea.Point) {
	for k, p := range t.Surrogate.Predict(places) {
		points = append(points, p.Point(t.Archive.Problem(), places[k]))
	}
	return points
}

// plan gives each anchor a loss and a start. One aims at the best in each objective. The others aim at places that are spread
// over where the front is, and not over its range, which one far end would stretch.
func (t Training) plan(pool []*moea.Point) (descents []subproblem) {
	units := t.units()
	excess := func(p *moea.Point) (total float64) {
		for i, limit := range t.Goal.Limits {
			total += units[i] * max(limit.Min-p.Output(i), p.Output(i)-limit.Max, 0)
		}
		return total
	}
	z, excesses := lists.Map(moea.Objectives(pool), t.Scale.All), lists.Map(pool, excess)
	add := func(loss func(z []float64) float64, starts int) {
		for _, h := range lists.Lowest(len(pool), starts, func(h int) float64 { return loss(z[h]) + steepness*excesses[h] }) {
			descents = append(descents, subproblem{pool[h].U, loss})
		}
	}
	m := len(t.Scale.Ideal)
	if sure := make([]float64, m); t.Goal.Loss != nil {
		add(func(z []float64) float64 { return t.Goal.Loss(z, sure) }, t.Size)
		return descents
	}
	for i := range m {
		add(extreme(i), 1)
	}
	var within [][]float64
	least := slices.Min(excesses)
	for h := range z {
		if excesses[h] <= least {
			within = append(within, z[h])
		}
	}
	for _, reference := range references(lists.Pick(within, pareto.NonDominated(within)), max(t.Size-m, 1), t.RNG) {
		add(tchebycheff(reference), 1)
	}
	return descents
}

// units returns for each output the factor that makes its range among the evaluations about 1.
func (t Training) units() (units []float64) {
	for i := range t.Goal.Limits {
		values := lists.Map(t.Surrogate.Training(), func(p *moea.Point) float64 { return p.Output(i) })
		slices.Sort(values)
		spread := 2 * (values[len(values)*3/4] - values[len(values)/4])
		if spread == 0 {
			spread = values[len(values)-1] - values[0]
		}
		units = append(units, 1/max(spread, 1e-100))
	}
	return units
}

// references returns n well-spread points on and between those of a scaled front.
func references(front [][]float64, n int, rng *rand.Rand) [][]float64 {
	front = lists.Pick(front, pareto.Spread(front, 2*n))
	candidates := slices.Clone(front)
	for len(candidates) < 6*n {
		from := front[rng.IntN(len(front))]
		near := lists.Nearest(front, from, 2*len(from))
		point := linalg.Between(from, front[near[rng.IntN(len(near))]], rng.Float64())
		for i := range point {
			point[i] += smoothing / 2 * rng.NormFloat64() // so that a front of one point spreads
		}
		candidates = append(candidates, point)
	}
	farthest := lists.NewFarthest(candidates)
	chosen := []int{farthest.Take(0)}
	for len(chosen) < n {
		chosen = append(chosen, farthest.Next())
	}
	return lists.Pick(candidates, chosen)
}

const (
	// smoothing rounds off the corner of the Tchebycheff loss, on the front's scale.
	smoothing = 0.02
	// tradeOff is the weight of an objective that a loss would otherwise be indifferent to.
	tradeOff = 0.003
)

// tchebycheff returns the loss that is least where the diagonal through a reference point meets the front.
func tchebycheff(reference []float64) func(z []float64) float64 {
	return func(z []float64) float64 {
		total := 0.0
		for _, v := range z {
			total += v
		}
		return descent.Tchebycheff(z, reference, smoothing) + tradeOff*total
	}
}

func extreme(objective int) func(z []float64) float64 {
	return func(z []float64) (loss float64) {
		for _, v := range z {
			loss += tradeOff * v
		}
		return loss + z[objective]
	}
}

// A subproblem leads an anchor from a start towards the least of a loss.
type subproblem struct {
	start []float64
	loss  func(z []float64) float64
}

// follow returns the valid design where the descent ends, and the root mean square of its move. It turns back from where the simulator fails.
func (c subproblem) follow(g descent.Problem) (place []float64, move float64) {
	d := g.From(c.start)
	start := d.Place()
	d.Aim = func(z, _ []float64) float64 { return c.loss(z) }
	d.Minimize(calls)
	if d.Tighten() {
		d.Minimize(calls / 2)
	}
	end := d.Retreat()
	for share := 1.0; share > 0.1; share /= 2 {
		place = linalg.Between(start, end, share)
		if g.Space.Snap(place) && g.Surrogate.Safe(g.Surrogate.Predict([][]float64{place})[0].Success) {
			return place, linalg.Dist(place, start) / math.Sqrt(max(d.Movable(), 1))
		}
	}
	return c.start, 0
}
