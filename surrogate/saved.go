package surrogate

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A saved surrogate is all that its fit and its calibration searched for. The rest follows from the evaluations, by one factorisation for each model.
type saved struct {
	Outputs   [][]byte     `json:"outputs"`
	Ratios    []bool       `json:"ratios"`
	Relevance []float64    `json:"relevance"`
	Stretch   []float64    `json:"stretch"`
	Misses    [][]float64  `json:"misses"`
	Reach     float64      `json:"reach"`
	Jumps     []*savedJump `json:"jumps"`
}

type savedJump struct {
	Relevance []float64  `json:"relevance"`
	Sides     [2][]byte  `json:"sides"`
	Stretch   [2]float64 `json:"stretch"`
}

// ErrMisfit says that a saved model did not learn from the evaluations that a fit would choose.
var ErrMisfit = errors.New("the saved model does not fit the evaluations")

// Save returns, as JSON, what Restore needs besides the evaluations. The surrogate must be calibrated, and of the default model.
func (s *Surrogate) Save() (json.RawMessage, error) {
	foreign := func(o *output) bool {
		if o == nil {
			return false
		}
		_, own := o.model.(GP)
		return !own
	}
	if s.checked == nil || s.distance != nil || slices.ContainsFunc(s.outputs, foreign) {
		return nil, errors.New("only a calibrated surrogate of the default model can be saved as data")
	}
	c := s.checked
	out := saved{s.state.Outputs, s.state.Ratios, s.success.relevance, c.stretch, c.misses, c.reach, make([]*savedJump, len(c.jumps))}
	for i, j := range c.jumps {
		if j != nil {
			out.Jumps[i] = &savedJump{j.low.relevance, [2][]byte{j.sides[0].state(), j.sides[1].state()}, j.stretch}
		}
	}
	return json.Marshal(out)
}

// Restore returns the calibrated surrogate that was fitted to an archive with a seed, and then saved. It searches for nothing.
func Restore(ctx context.Context, archive *moea.Archive, seed uint64, data json.RawMessage) (*Surrogate, error) {
	var in saved
	if err := json.Unmarshal(data, &in); err != nil {
		return nil, err
	}
	s, err := Fit(ctx, archive, Options{Seed: seed, Warm: State{Outputs: in.Outputs, Ratios: in.Ratios, Tuned: archive.Len()}, relevance: in.Relevance})
	if err != nil {
		return nil, err
	}
	if n := len(s.outputs); len(in.Outputs) != n || len(in.Stretch) != n || len(in.Misses) != n || len(in.Jumps) != n ||
		slices.ContainsFunc(in.Misses, func(row []float64) bool { return len(row) != len(s.training) }) {
		return nil, ErrMisfit
	}
	s.checked = &calibration{stretch: in.Stretch, places: moea.Places(s.training), misses: in.Misses, reach: in.Reach, jumps: make([]*jump, len(in.Jumps))}
	for i, known := range in.Jumps {
		if known != nil && s.outputs[i] != nil && err == nil {
			s.checked.jumps[i], err = s.findJump(ctx, i, known)
		}
	}
	return s, err
}
