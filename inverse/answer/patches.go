package answer

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A learnedSet is the Pareto set as the inverse model sees it, and as the
// neighbours of each known design do.
//
// Where two branches of the set reach the same objectives, a model of the whole
// front gives their average. A patch cannot: its designs are neighbours in their variables.
type learnedSet struct {
	data    inverse.Dataset
	patches []setPatch
	trials  map[string]modelTrial
	// known is the range of the data's preferences.
	known moea.Scale

	name  string
	mutex sync.Mutex // guards model, which need not be safe for concurrent use
	model inverse.Model
	// misses holds the model's held-out error at each row, or nil.
	misses []float64
	// modelDrift is setPatch.drift for the model, at each row.
	modelDrift []float64
	// patchError is the patches' held-out error, and relativeError the model's as a share of the step between designs.
	patchError, relativeError float64
	// reliable says that the model errs less than the nearest design does, and not far more than the patches, as it would across two branches.
	reliable bool
}

// A setPatch is the plane that touches the set at one design.
type setPatch struct {
	// slope has the change of the features with each part of the preference.
	slope [][]float64
	// drift is the error of a design, per unit of distance from this one's preference.
	drift float64
	// off is how far the designs around this one lie off their neighbours' planes.
	off float64
	// bend is the share of the drift that leaves the set because the set bends. It is 0 where the set is flat.
	bend float64
	// step is the distance to the neighbouring preferences, and stride to the neighbouring designs.
	step, stride float64
}

func newLearnedSet(data inverse.Dataset) *learnedSet {
	s := &learnedSet{data: data, patches: make([]setPatch, len(data.W)), trials: map[string]modelTrial{}, known: moea.Scale{}.Over(data.W)}
	m := len(data.W[0])
	misses, across := make([]float64, len(data.W)), make([]float64, len(data.W))
	for h := range s.patches {
		near := slices.DeleteFunc(lists.Nearest(data.X, data.X[h], 3*m), func(k int) bool { return k == h })
		p := &s.patches[h]
		p.slope = s.planeAt(h, near)
		p.step = 1
		if len(near) == 0 {
			continue
		}
		p.step, p.stride = 1e-9, 1e-9
		for _, k := range near[:min(m, len(near))] {
			p.step += linalg.Dist(data.W[h], data.W[k]) / float64(min(m, len(near)))
			p.stride += linalg.Dist(data.X[h], data.X[k]) / float64(min(m, len(near)))
		}
		slope := s.planeAt(near[0], near[1:])
		miss := linalg.Sub(data.X[h], s.onPlane(near[0], slope, data.W[h]))
		misses[h] = floats.Norm(miss, 2)
		across[h] = offPlane(miss, slope)
	}
	s.patchError = floats.Norm(misses, 2)
	off := s.drifts(across)
	// What every row is off by is scatter, whose cost the results already include.
	floats.AddConst(-slices.Min(across), across)
	bent := s.drifts(across)
	for h, drift := range s.drifts(misses) {
		p := &s.patches[h]
		p.drift, p.off, p.bend = drift, off[h]*p.step, bent[h]/max(drift, 1e-300)
	}
	return s
}

// planeAt fits a plane through row h to some other rows, the nearer ones counting for more.
func (s *learnedSet) planeAt(h int, rows []int) [][]float64 {
	m, d := len(s.data.W[h]), len(s.data.X[h])
	normal := linalg.New(m, m)
	moments := linalg.New(d, m)
	trace := 0.0
	for _, k := range rows {
		dw, dx := linalg.Sub(s.data.W[k], s.data.W[h]), linalg.Sub(s.data.X[k], s.data.X[h])
		weight := math.Pow(linalg.Dot(dx, dx)+1e-12, -1.5)
		for i, v := range dw {
			linalg.Axpy(weight*v, dw, normal.Row(i))
			trace += weight * v * v
		}
		for j, v := range dx {
			linalg.Axpy(weight*v, dw, moments.Row(j))
		}
	}
	for i := range m {
		normal.Set(i, i, normal.At(i, i)+1e-4*trace)
	}
	if !linalg.Cholesky(normal) {
		return nil
	}
	for j := range d {
		linalg.SolveCholesky(normal, moments.Row(j))
	}
	return moments.T().ToRows()
}

func (s *learnedSet) onPlane(h int, slope [][]float64, w []float64) []float64 {
	x := slices.Clone(s.data.X[h])
	for i, row := range slope {
		linalg.Axpy(w[i]-s.data.W[h][i], row, x)
	}
	return x
}

// drifts turns held-out errors into errors per unit of preference, pooled among neighbours.
func (s *learnedSet) drifts(misses []float64) []float64 {
	drifts := make([]float64, len(misses))
	for h := range drifts {
		near := lists.Nearest(s.data.W, s.data.W[h], 3)
		for _, k := range near {
			drift := misses[k] / s.patches[k].step
			drifts[h] += drift * drift
		}
		drifts[h] = math.Sqrt(drifts[h] / float64(len(near)))
	}
	return drifts
}

func (s *learnedSet) adopt(name string, t modelTrial) {
	misses := t.misses
	s.misses = misses
	if misses == nil {
		// An untested model is taken to be as wrong as the next design is far.
		for _, p := range s.patches {
			misses = append(misses, p.stride)
		}
	}
	s.relativeError = floats.Norm(misses, 2) / floats.Norm(lists.Map(s.patches, func(p setPatch) float64 { return p.stride }), 2)
	s.reliable = t.misses != nil && s.relativeError < 1 && floats.Norm(misses, 2) <= 2*s.patchError
	s.name = name
	s.model = t.model
	s.modelDrift = s.drifts(misses)
}

func (s *learnedSet) predict(ctx context.Context, w [][]float64) ([][]float64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return predictChecked(ctx, s.model, w, len(s.data.X[0]))
}

// own returns the model's design for each preference.
func (s *learnedSet) own(ctx context.Context, w [][]float64) ([]proposal, error) {
	x, err := s.predict(ctx, w)
	if err != nil {
		return nil, err
	}
	proposals := make([]proposal, len(w))
	for q := range w {
		h := lists.Nearest(s.data.W, w[q], 1)[0]
		proposals[q] = s.proposal(x[q], w[q], h, s.modelDrift[h]*max(linalg.Dist(w[q], s.data.W[h]), s.patches[h].step))
	}
	return proposals, nil
}

// anchored returns a design for each preference by moving the nearest known
// design: as the model says, if it may be used and has been the more accurate there, or else along the patch.
func (s *learnedSet) anchored(ctx context.Context, w [][]float64, useModel bool) ([]proposal, error) {
	proposals := make([]proposal, len(w))
	var asked [][]float64 // pairs of a preference and its anchor's
	var askers []int
	for q := range w {
		h := lists.Nearest(s.data.W, w[q], 1)[0]
		p := s.patches[h]
		away := linalg.Dist(w[q], s.data.W[h])
		if useModel && s.model != nil && s.modelDrift[h] <= p.drift {
			proposals[q] = s.proposal(slices.Clone(s.data.X[h]), w[q], h, s.modelDrift[h]*away)
			asked, askers = append(asked, w[q], s.data.W[h]), append(askers, q)
		} else {
			proposals[q] = s.proposal(s.onPlane(h, p.slope, w[q]), w[q], h, p.drift*away)
		}
	}
	if len(asked) == 0 {
		return proposals, nil
	}
	x, err := s.predict(ctx, asked)
	if err != nil {
		return nil, err
	}
	for k, q := range askers {
		linalg.Axpy(1, linalg.Sub(x[2*k], x[2*k+1]), proposals[q].features)
	}
	return proposals, nil
}
