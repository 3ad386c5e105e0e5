package surrogate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
)

// An arrayModel predicts all the values of an output. One process learns their coordinates in a basis, so the cost hardly depends on how many they are.
//
// A draw is the mean plus the deviation times a fixed array, which blends the errors on held-out designs. So it errs in all its values together, as the model does.
type arrayModel struct {
	scale arrayScale
	// basis describes the arrays on that scale.
	basis
	process *gp.Columns // nil if the array has never changed
	// rowOf gives each design's row in held, which has the coordinates that were predicted without it.
	rowOf  map[*design]int
	held   linalg.Matrix
	heldSD []float64
	// misses holds the errors of those, in deviations, and draws the arrays that draws are made of.
	misses, draws linalg.Matrix
	// low and high bound an array that has kept its sign.
	low, high float64
}

// A search and a descent pass fewDraws draws of an array through a formula. An answer is judged on answerDraws, since a
// descent favours the designs that its own draws are blind to.
const answerDraws = 64

// arrayModels holds a model for each of some outputs.
type arrayModels map[string]*arrayModel

// arrayNames returns the outputs that need an arrayModel: the numbers that go into an array's formulas too. A search shows no curves.
func (s *Surrogate) arrayNames(searching bool) (names []string) {
	if len(s.problem.ArrayNames()) == 0 {
		return nil
	}
	for _, name := range s.problem.OutputNames() {
		switch shown := isArray(s.problem, name) && !searching; {
		case shown && s.problem.Formula(name) == nil:
			names = append(names, name)
		case shown, reduces(s.problem, name):
			names = append(names, wholeChain(s.problem, name).leaves...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// fitArrays learns some outputs from the complete ones among some designs, from earlier settings.
func (s *Surrogate) fitArrays(ctx context.Context, names []string, designs []*design, warm map[string][]byte, settled bool) (arrayModels, error) {
	if len(names) == 0 {
		return nil, nil
	}
	designs = lists.Keep(designs, (*design).complete)
	if len(designs) == 0 {
		return nil, nil
	}
	x := linalg.FromRows(lists.Map(designs, func(d *design) []float64 { return s.layout.row(d.first()) }))
	models := make([]*arrayModel, len(names))
	err := parallel.For(len(names), func(k int) (err error) {
		if models[k], err = s.fitArray(ctx, names[k], designs, x, warm[names[k]], settled); err != nil {
			return fmt.Errorf("the model of %s: %w", names[k], err)
		}
		models[k].draws = models[k].blends(s.arrayDraws, moea.NewRNG(s.seed, uint64(2+k)))
		return nil
	})
	byName := arrayModels{}
	for k, name := range names {
		byName[name] = models[k]
	}
	return byName, err
}

// arraySettings is what the next fit of an array starts from.
type arraySettings struct {
	Kernel json.RawMessage `json:"kernel"`
	Rate   float64         `json:"rate,omitempty"`
}

// fitArray learns one output. Unless its settings are settled, it also chooses its scale.
func (s *Surrogate) fitArray(ctx context.Context, name string, designs []*design, x linalg.Matrix, warm []byte, settled bool) (*arrayModel, error) {
	var start arraySettings
	_ = json.Unmarshal(warm, &start) // without them, the fit starts cold
	arrays := tamed(designs, lists.Map(designs, func(d *design) []float64 { return d.array(s.problem, name) }))
	m := newArrayModel(designs, arrays, start.Rate)
	if err := m.learn(ctx, x, s.problem.Noisy, start.Kernel, settled); err != nil || m.process == nil || settled && warm != nil {
		return m, err
	}
	rate, err := bestRate(m.process, arrays, start.Rate)
	if err != nil || rate == start.Rate {
		return m, err
	}
	m = newArrayModel(designs, arrays, rate)
	return m, m.learn(ctx, x, s.problem.Noisy, start.Kernel, false)
}

func newArrayModel(designs []*design, arrays [][]float64, rate float64) *arrayModel {
	m := &arrayModel{scale: newArrayScale(arrays, rate), rowOf: map[*design]int{}, low: math.Inf(-1), high: math.Inf(1)}
	m.basis = newBasis(lists.Map(arrays, m.scale.latent))
	for h, d := range designs {
		m.rowOf[d] = h
	}
	// The bound stops short of zero, where a logarithm or a quotient would have no value.
	const nearZero = 1e-3
	if least := slices.Min(lists.Map(arrays, linalg.Min)); least >= 0 {
		m.low = nearZero * least
	} else if greatest := slices.Max(lists.Map(arrays, linalg.Max)); greatest <= 0 {
		m.high = nearZero * greatest
	}
	return m
}

func (m *arrayModel) learn(ctx context.Context, x linalg.Matrix, noisy bool, warm []byte, settled bool) (err error) {
	if m.vectors.Rows == 0 || x.Cols == 0 {
		return nil
	}
	start, steps := startOf(warm, settled, func(h gp.Hyper) bool { return h.Suits(x.Cols) })
	if m.process, err = gp.FitColumns(ctx, x, m.coordinates, noisy, start, steps); err != nil {
		return err
	}
	m.held, m.heldSD = m.process.LeaveOneOut()
	m.misses = m.coordinates.Clone()
	sizes := make([]float64, x.Rows)
	for h, miss := range m.misses.ToRows() {
		floats.Sub(miss, m.held.Row(h))
		floats.Scale(1/m.heldSD[h], miss)
		sizes[h] = floats.Norm(miss, 2)
	}
	if !noisy { // one of a crowd is predicted from the others far better than a new design is
		apart := gp.Apart(x.ToRows())
		m.misses, sizes = linalg.FromRows(lists.Pick(m.misses.ToRows(), apart)), lists.Pick(sizes, apart)
	}
	// A few designs that are missed by far would otherwise be all that the draws show.
	most := 2 * median(sizes)
	for h, size := range sizes {
		if size > most {
			floats.Scale(most/size, m.misses.Row(h))
		}
	}
	return nil
}

// blends returns n arrays, in opposite pairs, that vary as the misses do.
func (m *arrayModel) blends(n int, rng *rand.Rand) linalg.Matrix {
	blends := linalg.New(n, len(m.centre))
	if m.process == nil {
		return blends
	}
	coordinates := linalg.New(n, m.misses.Cols)
	for k := 0; k < n; k += 2 {
		for _, miss := range m.misses.ToRows() {
			linalg.Axpy(rng.NormFloat64()/math.Sqrt(float64(m.misses.Rows)), miss, coordinates.Row(k))
		}
		floats.ScaleTo(coordinates.Row(k+1), -1, coordinates.Row(k))
	}
	linalg.Mul(blends, coordinates, m.vectors)
	return blends
}

// An arrayEstimate is what is expected of one output at one design, on its model's scale.
type arrayEstimate struct {
	mean []float64
	sd   float64
}

func (m *arrayModel) predict(x [][]float64) []arrayEstimate {
	if m.process == nil {
		return slices.Repeat([]arrayEstimate{{mean: m.centre}}, len(x))
	}
	return m.estimates(m.process.Predict(linalg.FromRows(x)))
}

// heldOut is predict at some of its own designs, as if each were unknown.
func (m *arrayModel) heldOut(designs []*design) []arrayEstimate {
	if m.process == nil {
		return slices.Repeat([]arrayEstimate{{mean: m.centre}}, len(designs))
	}
	rows := lists.Map(designs, func(d *design) int { return m.rowOf[d] })
	return m.estimates(linalg.FromRows(lists.Pick(m.held.ToRows(), rows)), lists.Pick(m.heldSD, rows))
}

func (m *arrayModel) estimates(coordinates linalg.Matrix, sd []float64) []arrayEstimate {
	estimates := make([]arrayEstimate, len(sd))
	for q, mean := range m.arrays(coordinates) {
		estimates[q] = arrayEstimate{mean, sd[q]}
	}
	return estimates
}

// draw returns the values of an estimate's mean plus its deviation times a blend. It uses the memory of dst.
func (m *arrayModel) draw(dst []float64, e arrayEstimate, blend []float64) []float64 {
	dst = slices.Grow(dst[:0], len(e.mean))[:len(e.mean)]
	copy(dst, e.mean)
	linalg.Axpy(e.sd, blend, dst)
	m.scale.restore(dst)
	linalg.Clamp(dst, m.low, m.high)
	return dst
}

// settings returns those of each model, for the next fit to start from.
func (models arrayModels) settings() map[string][]byte {
	settings := map[string][]byte{}
	for name, m := range models {
		if m.process != nil {
			kernel, _ := json.Marshal(m.process.Hyper()) // without them, the next fit starts cold
			settings[name], _ = json.Marshal(arraySettings{kernel, m.scale.rate})
		}
	}
	return settings
}

// expecting returns the models as they will be once they have learned the rows of x, if those turn out as predicted.
func (models arrayModels) expecting(x [][]float64) (_ arrayModels, err error) {
	after := maps.Clone(models)
	for name, m := range models {
		if m.process == nil {
			continue
		}
		after[name] = new(*m)
		if after[name].process, err = m.process.Expecting(linalg.FromRows(x)); err != nil {
			return nil, err
		}
	}
	return after, nil
}
