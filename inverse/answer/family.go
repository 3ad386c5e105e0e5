package answer

import (
	"context"
	"errors"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// A family is one inverse model of the fronts under all conditions. Its inputs are a preference, and then the conditions' features.
type family struct {
	space      *moea.Space
	places     [][]float64
	projection inverse.Projection
	set        *learnedSet
}

// A family learns so many refined designs, under up to familySettings values of the conditions.
const familyDesigns, familySettings = 400, 32

func (f *family) input(objectives, place []float64) []float64 {
	w := boundedPreference(f.projection, objectives)
	if len(w) == 1 {
		w[0] = 0 // there is no trade-off, and the conditions alone decide
	}
	features := f.space.Features(place)
	for _, j := range f.space.Conditions() {
		width := 1
		if !f.space.Ordered(j) {
			width = int(f.space.Levels(j))
		}
		w = append(w, features[f.space.Column(j):][:width]...)
	}
	return w
}

// learnFamily returns the family, which it trains if that has not been done.
func (a *Advisor) learnFamily(ctx context.Context) (*family, error) {
	a.latest.training.Lock()
	defer a.latest.training.Unlock()
	if a.latest.family != nil {
		return a.latest.family, nil
	}
	if a.asksForModel() {
		return nil, errors.New("with conditions, only the default model learns all of them at once; name no model, and give none of your own and no sources")
	}

	space := a.archive.Space()
	var fronts [][]*moea.Point
	var failure error
	seen := map[moea.DesignKey]bool{}
	for _, u := range space.LatinHypercube(familySettings, moea.NewRNG(a.options.Seed, seedFamily)) {
		space.Snap(u) // if the rules allow no design there, under says so
		given := space.GivenAt(u)
		key := moea.KeyOf(given.Place(make([]float64, len(u))))
		if seen[key] {
			continue
		}
		seen[key] = true
		local, err := a.under(ctx, given)
		if err != nil {
			failure = err
			continue
		}
		fronts = append(fronts, local.refined)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var places [][]float64
	for _, front := range fronts {
		spread := pareto.Spread(moea.Objectives(front), familyDesigns/len(fronts))
		places = append(places, moea.Places(lists.Pick(front, spread))...)
	}
	if len(places) == 0 {
		return nil, errors.Join(errors.New("no design was found for the inverse model to learn"), failure)
	}

	f := a.newFamily(places)
	model := new(inverse.GP)
	if err := model.Fit(ctx, f.set.data); err != nil {
		return nil, err
	}
	f.set.adopt(familyModel, modelTrial{model: model})
	a.latest.family = f
	return f, nil
}

const familyModel = "invgp"

// newFamily returns the family of the designs at some places, without its model.
func (a *Advisor) newFamily(places [][]float64) *family {
	points := a.expected(places)
	f := &family{space: a.archive.Space(), places: places, projection: inverse.Projection{Scale: a.scale.Over(moea.Objectives(points))}}
	data := inverse.Dataset{Seed: a.options.Seed, Refined: true}
	for _, p := range points {
		data.W = append(data.W, f.input(p.F, p.U))
		data.X = append(data.X, f.space.Features(p.U))
	}
	f.set = newLearnedSet(data)
	return f
}
