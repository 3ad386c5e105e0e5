package inverse

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/parallel"
)

// transferGP is the inverse transfer Gaussian process (Tan, 2024, section 5.1). It first fits
// a GP to the target alone. With that frozen, each source gives each variable an expert: a
// GP on the rows of both tasks, which are correlated by lambda. A variable's experts are fused as a
// generalised product (equation 5.4).
//
// The thesis counts every expert, so that a useless one dilutes the rest. Here one that does not
// clearly raise the likelihood is dropped, and a variable left without any is that GP's.
type transferGP struct {
	sources []SourceTask
	target  GP
	experts [][]transferExpert // by source
	places  []linalg.Matrix    // by source: the target's preferences, then the source's
}

var (
	_ TransferModel = (*transferGP)(nil)
	_ VarianceModel = (*transferGP)(nil)
	_ HeldOutModel  = (*transferGP)(nil)
)

func (m *transferGP) SetSources(_ context.Context, sources []SourceTask) error {
	m.sources = slices.Clone(sources)
	return nil
}

func (m *transferGP) Fit(ctx context.Context, data Dataset) error {
	*m = transferGP{sources: m.sources}
	fitted := transferGP{sources: m.sources, experts: make([][]transferExpert, len(m.sources)), places: make([]linalg.Matrix, len(m.sources))}
	if err := fitted.target.Fit(ctx, data); err != nil {
		return err
	}
	targets := linalg.FromRows(data.X).T()
	for j, mean := range fitted.target.mean {
		floats.AddConst(-mean, targets.Row(j))
	}
	err := parallel.For(len(m.sources), func(s int) error {
		source, err := alignSource(ctx, m.sources[s], data, &fitted.target, targets)
		if err != nil {
			return err
		}
		fitted.places[s] = linalg.FromRows(slices.Concat(data.W, source.w))
		distances := squaredDistances(fitted.places[s], fitted.places[s])
		groups := fitted.target.groups
		experts := make([][]transferExpert, len(groups))
		err = parallel.For(len(groups), func(g int) (err error) {
			experts[g], err = fitExperts(ctx, &groups[g], distances, targets, source, data.Quick)
			return err
		})
		fitted.experts[s] = slices.Concat(experts...)
		return err
	})
	if err == nil {
		*m = fitted
	}
	return err
}

// An expertProduct gathers the experts' opinions on a table of values.
type expertProduct struct {
	weighted, precision linalg.Matrix
	count               []float64 // of the experts on each column
}

func newExpertProduct(rows, columns int) expertProduct {
	return expertProduct{linalg.New(rows, columns), linalg.New(rows, columns), make([]float64, columns)}
}

// add takes in one expert's opinion on column j.
func (p expertProduct) add(j int, opinion func(row int) (mean, variance float64)) {
	p.count[j]++
	for q := range p.weighted.Rows {
		mean, variance := opinion(q)
		p.weighted.Row(q)[j] += mean / variance
		p.precision.Row(q)[j] += 1 / variance
	}
}

// each yields the fused opinion on every value that has an expert. Weighting each of G experts
// by 1/G keeps the variance honest, although they all saw the same target rows.
func (p expertProduct) each(use func(row, j int, mean, variance float64)) {
	for j, count := range p.count {
		for q := 0; count > 0 && q < p.weighted.Rows; q++ {
			use(q, j, p.weighted.At(q, j)/p.precision.At(q, j), count/p.precision.At(q, j))
		}
	}
}

// consult returns the experts' opinions on the distance of each variable from its mean, at valid preferences.
func (m *transferGP) consult(w [][]float64) expertProduct {
	product := newExpertProduct(len(w), len(m.target.mean))
	for s, experts := range m.experts {
		if len(w) == 0 || len(experts) == 0 {
			continue
		}
		distances, n, nearest := squaredDistances(linalg.FromRows(w), m.places[s]), m.target.w.Rows, make([]int, len(w))
		for q := range w {
			nearest[q] = floats.MinIdx(distances.Row(q)[n:])
		}
		for _, e := range experts {
			k := e.correlations(distances)
			for q := range w {
				floats.Scale(e.lambda, k.Row(q)[n:])
			}
			offsets, doubt := e.offsets(k), e.doubt(k)
			for q, h := range nearest {
				doubt[q] += e.local[h]
			}
			for v, j := range e.variables {
				product.add(j, func(q int) (float64, float64) { return offsets.At(q, v), e.signal[v] * doubt[q] })
			}
		}
	}
	return product
}

func (m *transferGP) Predict(_ context.Context, w [][]float64) ([][]float64, error) {
	x, err := m.target.unclipped(w)
	if err != nil {
		return nil, err
	}
	m.consult(w).each(func(q, j int, offset, _ float64) { x.Set(q, j, m.target.mean[j]+offset) })
	return intoBox(x), nil
}

func (m *transferGP) Variance(ctx context.Context, w [][]float64) ([][]float64, error) {
	variances, err := m.target.Variance(ctx, w)
	if err == nil {
		m.consult(w).each(func(q, j int, _, variance float64) { variances[q][j] = variance })
	}
	return variances, err
}

// Residuals fuses what each expert says of a target row without it.
func (m *transferGP) Residuals(ctx context.Context) ([][]float64, error) {
	residuals, err := m.target.Residuals(ctx)
	if err != nil {
		return nil, err
	}
	product := newExpertProduct(len(residuals), len(m.target.mean))
	for _, e := range slices.Concat(m.experts...) {
		for v, j := range e.variables {
			product.add(j, func(h int) (float64, float64) { return e.residual(v, h), e.signal[v] / e.precision[h] })
		}
	}
	product.each(func(h, j int, residual, _ float64) { residuals[h][j] = residual })
	return residuals, nil
}
