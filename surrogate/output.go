package surrogate

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// An output is one measured output, and how it is learned. It has one model, however many objectives and constraints read it.
type output struct {
	name string
	// position is where a point has it, with the sign that it is learned with.
	position int
	model    Model
	seed     uint64
	scale    scale
	noisy    bool
	// usual is the range that its values are clipped to.
	usual [2]float64
	// jump holds the ends of the gap between two levels, if its values have them.
	jump [2]float64
}

// newOutput chooses how an output of some designs is learned.
func (s *Surrogate) newOutput(name string, options Options) *output {
	position, _ := s.problem.Locate(name)
	o := &output{name: name, position: position, model: options.Model, seed: options.Seed, scale: unbounded(), usual: s.screened.usual[position]}
	o.noisy = isNoisy(s.problem, s.designs, position)
	values := lists.Map(s.screened.rising[position], o.clip)
	least := values[0]
	greatest := values[len(values)-1]
	o.jump = jumpIn(values)
	if greatest > least {
		o.scale.widest = greatest - least
	}
	log := moea.AutoLog
	if m := len(s.problem.Objectives); position < m {
		log = s.problem.Objectives[position].Log
	} else if c := s.problem.Limits()[position-m]; least >= 0 && (c.Max <= 0 || c.Min == 0) || greatest <= 0 && (c.Min >= 0 || c.Max == 0) {
		return o // whoever set a limit there expects the sign to change
	}
	o.scale.knee = moea.Knee(s.screened.Sound, position, log)
	if least >= 0 {
		o.scale.low = 0
	} else if greatest <= 0 {
		o.scale.high = 0
	}
	return o
}

// jumpIn returns the gap that takes up most of the range of some sorted values, as a fixed charge leaves, or an empty one.
func jumpIn(values []float64) (gap [2]float64) {
	const share, eachSide = 0.8, 3
	for k := eachSide; k <= len(values)-eachSide; k++ {
		if values[k]-values[k-1] > share*(values[len(values)-1]-values[0]) {
			return [2]float64{values[k-1], values[k]}
		}
	}
	return gap
}

// clip brings an outlier, such as the safety factor of a part without load, to the usual range.
func (o *output) clip(value float64) float64 { return min(max(value, o.usual[0]), o.usual[1]) }

// valuesOf returns the measurements of a design that a model is to learn: one, if the output is exact.
func (o *output) valuesOf(d *design) []float64 {
	values := lists.Map(d.values(o.position), o.clip)
	if !o.noisy && len(values) > 1 {
		return []float64{stat.Mean(values, nil)}
	}
	return values
}

// rowsOf returns those of some designs that have the output.
func (o *output) rowsOf(designs []*design, l layout) (rows []row) {
	for _, d := range designs {
		if values := o.valuesOf(d); len(values) > 0 {
			rows = append(rows, row{design: d, x: l.row(d.first()), values: values})
		}
	}
	if o.noisy {
		screenByNeighbours(rows)
	}
	return rows
}

// fit returns a calibrated model. If the output is noisy, it leaves out the measurements that the others contradict.
//
// A model that has learned a wild value explains it away. So the first has not seen those that stand out from their neighbours, and it judges all.
func (o *output) fit(ctx context.Context, rows []row, warm []byte, settled bool) (*fittedModel, error) {
	if !o.noisy {
		return o.fitWithout(ctx, rows, nil, warm, settled)
	}
	suspects := lists.Keep(rows, func(r row) bool { return r.suspect })
	e, err := o.fitWithout(ctx, rows, lists.Map(suspects, row.id), warm, settled)
	if err != nil {
		return nil, err
	}
	if wild := e.wild(suspects); !slices.Equal(wild, e.rejected) {
		return o.fitWithout(ctx, rows, wild, warm, settled)
	}
	return e, nil
}

// fitWithout returns a calibrated model of all rows but those with some IDs.
func (o *output) fitWithout(ctx context.Context, rows []row, rejected []int, warm []byte, settled bool) (*fittedModel, error) {
	kept := lists.Keep(rows, func(r row) bool { return len(rejected) == 0 || !slices.Contains(rejected, r.id()) })
	e, err := o.learn(ctx, kept, warm, settled)
	if err != nil {
		return nil, err
	}
	e.rejected = rejected
	return e, e.calibrate(ctx)
}
