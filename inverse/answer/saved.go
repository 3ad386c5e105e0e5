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
	// Refined holds the places of the refined designs.
	Refined [][]float64 `json:"refined"`
	// Family holds the places of those that one model of all conditions has learned. Inverse is then that model's.
	Family [][]float64 `json:"family,omitempty"`
	// Model names the inverse model, and Named says that the caller chose it.
	Model   string          `json:"model"`
	Named   bool            `json:"named"`
	Inverse json.RawMessage `json:"inverse"`
	Misses  []float64       `json:"misses"`
	Trouble string          `json:"trouble"`
}

var errMisfit = errors.New("the learned set does not fit the evaluations")

// Archive returns the evaluations that the Advisor answers from. With cases or levels those are calls, and its answers are for the problem of their Designs.
func (a *Advisor) Archive() *moea.Archive { return a.archive.Source() }

// Save returns, as JSON, what Restore needs besides the evaluations. The package integration/modelfile keeps both in a file.
// Every model in use must be built in. With conditions, it first trains the model that Design needs.
func (a *Advisor) Save() (_ json.RawMessage, err error) {
	a = a.whole()
	if a.surrogate == nil {
		return nil, errors.New(a.trouble)
	}
	out := saved{Seed: a.options.Seed, Model: a.Model(), Named: a.named, Refined: moea.Places(a.refined), Misses: a.set.misses, Trouble: a.trouble}
	if out.Surrogate, err = a.surrogate.Save(); err != nil {
		return nil, err
	}
	if a.latest != nil && a.asksForModel() {
		return nil, errors.New("with conditions, a named or related model is fitted anew for each question, so it cannot be saved; use the default")
	}
	model := a.set.model
	if a.latest != nil {
		// Without a family there are still answers, and Design says what is wrong.
		if family, err := a.learnFamily(context.Background()); err == nil {
			out.Family = family.places
			model = family.set.model
		}
	} else if model != nil && !a.restorable(out.Model) {
		return nil, fmt.Errorf("the model %s cannot be saved as data; use a built-in one, without sources", out.Model)
	}
	if model, can := model.(inverse.SavedModel); can {
		if out.Inverse, err = model.Save(); err != nil {
			return nil, err
		}
	}
	return json.Marshal(out)
}

// restorable reports whether a model's name is all that Restore needs to make it again.
func (a *Advisor) restorable(name string) bool {
	builtin := inverse.Builtin()[name]
	return builtin != nil && len(a.options.Sources) == 0 && reflect.DeepEqual(a.options.Models[name](), builtin())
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
	if err := a.survey(a.surrogate); err != nil {
		return nil, err
	}
	a.trouble = in.Trouble
	if a.latest == nil && a.refinable() {
		if !a.arePlaces(in.Refined) {
			return nil, errMisfit
		}
		a.adoptRefined(in.Refined)
	}
	if in.Misses != nil && len(in.Misses) != len(a.taught()) {
		return nil, errMisfit
	}
	if a.latest != nil && a.arePlaces(in.Family) {
		a.latest.family = a.newFamily(in.Family)
		return a, in.restoreModel(ctx, a, a.latest.family.set, familyModel)
	}
	if in.Model == "" {
		return a, nil
	}
	return a, in.restoreModel(ctx, a, a.set, in.Model)
}

func (a *Advisor) arePlaces(places [][]float64) bool {
	space := a.archive.Space()
	outside := func(u []float64) bool { return len(u) != space.Dim() || slices.Min(u) < 0 || slices.Max(u) > 1 }
	return len(places) > 0 && !slices.ContainsFunc(places, outside)
}

// restoreModel gives a set its model. One that saves no settings is fitted again, to the same designs with the same seed.
func (in saved) restoreModel(ctx context.Context, a *Advisor, set *learnedSet, name string) (err error) {
	if a.options.Models[name] == nil {
		return fmt.Errorf("the model %q is unknown", name)
	}
	model := a.options.Models[name]()
	if saved, can := model.(inverse.SavedModel); can {
		err = saved.Restore(ctx, set.data, in.Inverse)
	} else {
		err = a.fit(ctx, model, a.taught(), false)
	}
	if err == nil {
		set.adopt(name, modelTrial{model: model, misses: in.Misses})
	}
	return err
}
