package answer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// saved is what an Advisor's models searched for.
type saved struct {
	Seed      uint64          `json:"seed"`
	Surrogate json.RawMessage `json:"surrogate"`
	Anchors   []savedAnchor   `json:"anchors"`
	// Model names the inverse model, and Named says that the caller chose it.
	Model   string          `json:"model"`
	Named   bool            `json:"named"`
	Inverse json.RawMessage `json:"inverse"`
	Misses  []float64       `json:"misses"`
	Trouble string          `json:"trouble"`
}

type savedAnchor struct {
	U []float64 `json:"place"`
	F []float64 `json:"objectives"`
}

var errMisfit = errors.New("the learned set does not fit the evaluations")

// Archive returns the evaluations that the Advisor answers from.
func (a *Advisor) Archive() *moea.Archive { return a.archive }

// Save returns, as JSON, what Restore needs besides the evaluations. The package integration/modelfile keeps both in a file.
// Every model in use must be built in, and an inverse.SavedModel.
func (a *Advisor) Save() (_ json.RawMessage, err error) {
	a = a.whole()
	if a.surrogate == nil {
		return nil, errors.New(a.trouble)
	}
	out := saved{Seed: a.options.Seed, Model: a.Model(), Named: a.named, Misses: a.set.misses, Trouble: a.trouble}
	if out.Surrogate, err = a.surrogate.Save(); err != nil {
		return nil, err
	}
	if a.latest != nil && a.asksForModel() {
		return nil, errors.New("with conditions, a named or related model is fitted anew for each question, so it cannot be saved; use the default")
	}
	if a.set.model != nil {
		model, can := a.set.model.(inverse.SavedModel)
		if !can || !slices.Contains(quickModels(), out.Model) || !reflect.DeepEqual(a.options.Models[out.Model](), inverse.Builtin()[out.Model]()) {
			return nil, fmt.Errorf("the model %s cannot be saved as data; use one of %v", out.Model, quickModels())
		}
		if out.Inverse, err = model.Save(); err != nil {
			return nil, err
		}
	}
	for _, p := range a.anchors {
		out.Anchors = append(out.Anchors, savedAnchor{p.U, p.F})
	}
	return json.Marshal(out)
}

// Restore returns an Advisor that answers as the one that was saved, given the same evaluations. With the saved settings, that takes a moment.
// The evaluations are the truth: models whose settings are missing, or whose size does not fit them, are fitted anew.
func Restore(ctx context.Context, archive *moea.Archive, data json.RawMessage) (*Advisor, error) {
	var in saved
	if err := json.Unmarshal(data, &in); err != nil {
		return nil, err
	}
	options := inverse.AdvisorOptions{Seed: in.Seed}
	if in.Named {
		options.Model = in.Model
	}
	a, err := in.restore(ctx, archive, options)
	if errors.Is(err, errMisfit) {
		return NewAdvisor(ctx, archive, options)
	}
	return a, err
}

func (in saved) restore(ctx context.Context, archive *moea.Archive, options inverse.AdvisorOptions) (a *Advisor, err error) {
	if a, err = newAdvisor(archive, options); err != nil {
		return nil, err
	}
	if a.surrogate, err = surrogate.Restore(ctx, archive, in.Seed, in.Surrogate); err != nil {
		return nil, err
	}
	a.survey(a.surrogate)
	a.trouble = in.Trouble
	for _, p := range in.Anchors {
		a.anchors = append(a.anchors, &moea.Point{U: p.U, F: p.F})
	}
	misfit := func(p *moea.Point) bool { return len(p.U) != archive.Space().Dim() || len(p.F) != len(a.scale.Ideal) }
	if slices.ContainsFunc(a.anchors, misfit) || in.Misses != nil && len(in.Misses) != len(a.sample) {
		return nil, errMisfit
	}
	if in.Model == "" {
		return a, nil
	}
	if !slices.Contains(quickModels(), in.Model) {
		return nil, fmt.Errorf("the model %q is unknown", in.Model)
	}
	model, _ := a.options.Models[in.Model]().(inverse.SavedModel) // every quick one is
	if err := model.Restore(ctx, a.set.data, in.Inverse); err != nil {
		return nil, err
	}
	a.set.adopt(in.Model, modelTrial{model: model, misses: in.Misses})
	return a, nil
}
