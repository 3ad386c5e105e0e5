package answer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// transferChoice is the model that Auto takes when there are sources.
const transferChoice = "invtgp"

// quickModels lists what Auto chooses from, beside the caller's own: the built-in models that fit in a moment.
func quickModels() []string { return []string{"invgp", "invrbf", "linear"} }

// A Score is a model's error on designs of the front that it was not fitted to. Those are the refined designs, if the run has any.
type Score struct {
	Model string
	// Error is the root mean square error of a variable, as a share of its range.
	Error float64
	// Chosen marks the model that the Advisor uses.
	Chosen bool
	// Err says why the model has no Error.
	Err error
}

// Scores returns the held-out error of every model in the catalogue, in order of name.
func (a *Advisor) Scores(ctx context.Context) ([]Score, error) {
	if _, err := a.Given(ctx, nil); err != nil {
		return nil, err
	}
	names := a.options.Models.Names()
	scores := make([]Score, len(names))
	_ = parallel.For(len(names), func(k int) error {
		t, known := a.set.trials[names[k]]
		if !known {
			t = a.try(ctx, names[k], false)
		}
		scores[k] = Score{Model: names[k], Error: t.score, Chosen: names[k] == a.Model(), Err: errors.Join(t.err, t.unscored)}
		return nil
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return scores, nil
}

// A modelTrial is a model and how it did on held-out rows.
type modelTrial struct {
	model inverse.Model
	// misses holds each row's distance from its held-out prediction.
	misses []float64
	score  float64
	// err says why the model cannot be used, and unscored why a usable one has no score.
	err, unscored error
	broken        error
}

// learnSet fits the named model or, failing that, the best of the quick ones.
func (a *Advisor) learnSet(ctx context.Context) error {
	if first := a.options.Model; a.named || len(a.options.Sources) > 0 {
		if !a.named {
			first = transferChoice
		}
		if err := a.checkTransfer(first); err != nil {
			return err
		}
		err := a.adoptBest(ctx, []string{first})
		if err == nil {
			a.named = a.named || a.frontOnly && a.sourcesHelp(ctx)
			return nil
		}
		a.named = false
		a.trouble = joinNotes(a.trouble, fmt.Sprintf("%v, so the answer is made without it", err))
	}
	names := quickModels()
	builtin := inverse.Builtin()
	for _, name := range a.options.Models.Names() {
		if builtin[name] == nil && name != a.options.Model {
			names = append(names, name)
		}
	}
	if err := a.adoptBest(ctx, names); err != nil && a.trouble == "" {
		a.trouble = fmt.Sprintf("%v, so the answer is made without it", err)
	}
	// Of the caller's own models, even one that another could stand in for is worth a note.
	for _, name := range names[len(quickModels()):] {
		if t := a.set.trials[name]; a.Model() != "" && errors.Join(t.err, t.broken) != nil {
			a.trouble = joinNotes(a.trouble, fmt.Sprintf("the model %s failed (%v), so the answer is made without it", name, errors.Join(t.err, t.broken)))
		}
	}
	return nil
}

// sourcesHelp reports whether the sources lower the held-out error. The
// surrogate never sees them, so on a bare front it would then only undo their work.
func (a *Advisor) sourcesHelp(ctx context.Context) bool {
	with := a.set.trials[transferChoice]
	if with.unscored != nil {
		return false
	}
	without := a.try(ctx, "invgp", true)
	return without.err == nil && without.unscored == nil && with.score < 0.99*without.score
}

func (a *Advisor) checkTransfer(name string) (err error) {
	defer recovered(&err)
	if len(a.options.Sources) == 0 {
		return nil
	}
	if create := a.options.Models[name]; create != nil {
		if _, can := inverse.As[inverse.TransferModel](create()); can {
			return nil
		}
	}
	return fmt.Errorf("the model %s cannot learn from related problems; choose one that can, such as the built-in %s, or give no sources", name, transferChoice)
}

// adoptBest gives the set the model with the least error. It returns an error if all fail.
func (a *Advisor) adoptBest(ctx context.Context, names []string) (err error) {
	trials := make([]modelTrial, len(names))
	_ = parallel.For(len(names), func(k int) error {
		trials[k] = a.try(ctx, names[k], true)
		return nil
	})
	best := -1
	for k, t := range trials {
		a.set.trials[names[k]] = t
		if t.err != nil {
			err = fmt.Errorf("the model %s failed (%w)", names[k], t.err)
		} else if best < 0 || t.unscored == nil && (trials[best].unscored != nil || t.score < trials[best].score) {
			best = k
		}
	}
	if best < 0 {
		return err
	}
	a.set.adopt(names[best], trials[best])
	return nil
}

// try measures a model. Unless it is for use, it is only fitted quickly, and no more than needed.
func (a *Advisor) try(ctx context.Context, name string, forUse bool) (t modelTrial) {
	defer recovered(&t.err)
	data := a.set.data
	t.model = a.options.Models[name]()
	own, knowsError := inverse.As[inverse.HeldOutModel](t.model)
	if forUse || knowsError {
		t.err = a.fit(ctx, t.model, a.taught(), !forUse)
		if t.err != nil {
			return t
		}
	}
	var residuals [][]float64
	switch {
	case len(data.W) < 3:
		t.unscored = errors.New("the front has too few designs to hold any out")
	case knowsError:
		residuals, t.unscored = own.Residuals(ctx)
		if t.unscored == nil {
			t.unscored = inverse.CheckRows(residuals, len(data.X), len(data.X[0]))
		}
	default:
		residuals, t.unscored = a.crossValidate(ctx, name)
	}
	if t.unscored != nil {
		if len(data.W) >= 3 {
			t.broken = t.unscored
		}
		return t
	}
	for _, r := range residuals {
		square := linalg.Dot(r, r)
		t.misses = append(t.misses, math.Sqrt(square))
		t.score += square
	}
	t.score = math.Sqrt(t.score / float64(len(residuals)*max(len(residuals[0]), 1)))
	return t
}

// crossValidate returns each design minus its prediction by a quick fit to the other folds.
func (a *Advisor) crossValidate(ctx context.Context, name string) ([][]float64, error) {
	data := a.set.data
	order := moea.NewRNG(a.options.Seed, seedFolds).Perm(len(data.W))
	residuals := make([][]float64, len(order))
	folds := min(4, len(order))
	for fold := range folds {
		from := fold * len(order) / folds
		to := (fold + 1) * len(order) / folds
		held := order[from:to]
		kept := slices.Concat(order[:from], order[to:])
		model := a.options.Models[name]()
		if err := a.fit(ctx, model, lists.Pick(a.taught(), kept), true); err != nil {
			return nil, err
		}
		x, err := predictChecked(ctx, model, lists.Pick(data.W, held), len(data.X[0]))
		if err != nil {
			return nil, err
		}
		for k, h := range held {
			residuals[h] = linalg.Sub(data.X[h], x[k])
		}
	}
	return residuals, nil
}

func (a *Advisor) fit(ctx context.Context, model inverse.Model, points []*moea.Point, quick bool) error {
	data := a.dataset(points)
	data.Quick = quick
	if err := inverse.GiveSources(ctx, model, a.options.Sources, a.projection, points, data); err != nil {
		return err
	}
	if m, can := inverse.As[inverse.GuidedModel](model); can && !quick && a.surrogate != nil && !a.frontOnly {
		m.SetGuide(inverse.NewGuide(a.surrogate, a.projection, points))
	}
	return model.Fit(ctx, data)
}

// predictChecked is Predict for a model that may be a stranger's.
func predictChecked(ctx context.Context, model inverse.Model, w [][]float64, width int) (x [][]float64, err error) {
	defer recovered(&err)
	if x, err = model.Predict(ctx, w); err != nil {
		return nil, err
	}
	return x, inverse.CheckRows(x, len(w), width)
}

// recovered, when deferred, turns a model's panic into an error.
func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
