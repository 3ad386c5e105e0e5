package surrogate

import (
	"context"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A jump is a gap in an output's values. A smooth model draws a slope across it, so it is far too sure of a design
// near the edge, and far too doubtful of the others. So each side gets a model of its own.
type jump struct {
	// below and above are the values on either side of the gap, and low is where the output is below it.
	below, above float64
	low          *region
	// sides holds the model below the gap and the one above it, and stretch the factors of their deviations.
	sides   [2]*output
	stretch [2]float64
}

const (
	// A gap is a jump if it is so many times as wide as any other, which a smooth output's widest seldom is.
	jumpWidth = 4
	// leastOnASide keeps a few stray values from making one.
	leastOnASide = 3
)

// findJump returns the jump of an output among the training points, or nil. known is nil unless it is being restored.
func (s *Surrogate) findJump(ctx context.Context, output int, known *savedJump) (_ *jump, err error) {
	values := lists.Map(s.training, func(p *moea.Point) float64 { return p.Output(output) })
	slices.Sort(values)
	widest := lists.Lowest(len(values)-1, 2, func(h int) float64 { return values[h] - values[h+1] })
	if len(widest) < 2 {
		return nil, nil
	}
	at, next := widest[0], widest[1]
	j := &jump{below: values[at], above: values[at+1]}
	if min(at+1, len(values)-at-1) < leastOnASide || j.above-j.below <= jumpWidth*(values[next+1]-values[next]) {
		return nil, nil
	}
	var saved savedJump
	if known != nil {
		saved = *known
	} else if bridged, err := s.bridges(ctx, output, j.above-j.below); bridged || err != nil {
		return nil, err
	}
	var places [2][][]float64
	for side, whole := 0, s.outputs[output]; side < 2; side++ {
		var rows []int
		for h, p := range s.training {
			if p.Output(output) > j.below == (side == 1) {
				rows, places[side] = append(rows, whole.lent+h), append(places[side], p.U)
			}
		}
		data := whole.data
		data.X, data.Y, data.Warm, data.Settled = lists.Pick(data.X, rows), lists.Pick(data.Y, rows), saved.Sides[side], known != nil
		if j.sides[side], err = whole.fit(ctx, data); err != nil {
			return nil, err
		}
		if j.stretch[side] = saved.Stretch[side]; known == nil {
			if j.stretch[side], err = j.sides[side].ownStretch(ctx); err != nil {
				return nil, err
			}
		}
	}
	j.low, err = fitRegion(ctx, s.space, places[0], places[1], saved.Relevance)
	return j, err
}

// bridges reports whether the smooth model, with each point left out, misses none by much of a gap. That gap is then only a lack of evaluations.
func (s *Surrogate) bridges(ctx context.Context, output int, gap float64) (bool, error) {
	held, err := s.outputs[output].heldOut(ctx)
	for h, e := range held {
		if math.Abs(e.At(0)-s.training[h].Output(output)) > gap/jumpWidth {
			return false, err
		}
	}
	return true, err
}

// ownStretch returns the stretch that suits an output's errors on its own rows, each left out in turn.
func (o *output) ownStretch(ctx context.Context) (float64, error) {
	held, err := o.heldOutRows(ctx)
	misses := make([]float64, len(held))
	for h, e := range held {
		misses[h] = e.miss(o.unmodelled(o.data.Y[h]))
	}
	return stretchFor(misses), err
}

// estimate returns that of the likelier side at some features, with the chance of the other.
func (j *jump) estimate(features []float64, noisy bool) Estimate {
	side, across, other := 1, j.low.between(features), j.below
	if across > 0.5 {
		side, across, other = 0, 1-across, j.above
	}
	e := j.sides[side].predict([][]float64{features})[0].stretched(j.stretch[side], noisy)
	e.across, e.other = across, other
	return e
}
