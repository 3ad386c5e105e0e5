package screen

import (
	"context"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/surrogate"
)

// A view is a generation as the surrogate sees it. Its population and front have no penalties, are
// spread by ratios where an objective goes by those, and hold estimates under noise, or with cases or levels.
type view struct {
	*moea.Generation
	surrogate *surrogate.Surrogate
	front     []*moea.Point
}

// A ranking is what is kept of one view for the next. Only so many IDs are kept, so that it costs the same however long the run is.
type ranking struct {
	Surrogate        surrogate.State
	Survivors, Front []int
	Seen             int // how many points the archive had
}

const (
	// frontLimit bounds the front that candidates are set against.
	frontLimit = 1000
	// leastSpan is the share of the population's range below which the front's is not used as a scale.
	leastSpan = 0.05
)

func (r *ranking) view(ctx context.Context, g *moea.Generation, options surrogate.Options) (view, error) {
	own, problem, all := *g, g.Archive.Problem(), g.Archive.Points()
	focus := g.Archive.PointsOf(r.Survivors)
	if len(g.Space.Conditions()) > 0 {
		focus = g.Archive.PointsOf(r.Front) // the population keeps to the easiest conditions
	}
	if len(focus) == 0 {
		focus = moea.PointsIn(g.Population)
	}
	options.Seed, options.Focus, options.Warm = g.RNG.Uint64(), focus, r.Surrogate
	s, err := surrogate.Fit(ctx, g.Archive, options)
	if err != nil {
		r.Surrogate = surrogate.State{}
		return view{}, err
	}
	v, screened := view{Generation: &own, surrogate: s}, s.Screened()
	rivals := slices.Concat(focus, g.Archive.PointsOf(r.Front), all[min(r.Seen, len(all)):], g.Fresh, moea.PointsIn(g.Population))
	if problem.Noisy || len(screened.Penalties) > 0 {
		rivals = append(rivals, s.Training()...) // luck, or a penalty, may have pushed good ones out
	}
	rivals = slices.DeleteFunc(rivals, func(p *moea.Point) bool { return p.Outside || screened.Penalized(p.ID) })
	slices.SortFunc(rivals, func(p, q *moea.Point) int { return p.ID - q.ID })
	rivals = slices.Compact(rivals)
	estimated := problem.Noisy || g.Archive.Staged()
	if estimated {
		rivals = lists.Map(s.Means(rivals), func(mean surrogate.Mean) *moea.Point { return mean.Point })
	}
	if len(rivals) == 0 {
		return view{}, fmt.Errorf("it has no design within the bounds to start from")
	}
	v.front = moea.Best(rivals)
	own.Scale = moea.NewScale(problem, v.front, screened.Sound)
	if len(v.front) > frontLimit {
		v.front = lists.Pick(v.front, pareto.Spread(lists.Map(moea.Objectives(v.front), own.Scale.All), frontLimit*9/10))
	}
	byRatios := false
	for i := range problem.Objectives {
		byRatios = byRatios || own.Scale.ByRatios(i)
	}
	r.Survivors = nil
	if len(rivals) > 1 && (estimated || len(screened.Penalties) > 0 || byRatios) {
		own.Population = survivors(&own, rivals)
		r.Survivors = idsOf(moea.PointsIn(own.Population))
	}
	widen(&own)
	r.Surrogate, r.Front, r.Seen = s.State(), idsOf(v.front), len(all)
	return v, nil
}

// widen keeps a generation's scale from being far narrower than its population. A front of one or two points says little about the objectives' scales.
func widen(g *moea.Generation) {
	whole := g.Scale.Over(moea.Objectives(moea.PointsIn(g.Population)))
	for i, ideal := range g.Scale.Ideal {
		g.Scale.Nadir[i] = max(g.Scale.Nadir[i], whole.Value(i, whole.Of(i, ideal)+leastSpan))
	}
}

// survivors selects on the generation's scale. It starts from an empty memory, since the run's own has the extremes of other values.
func survivors(g *moea.Generation, rivals []*moea.Point) []moea.Member {
	originals := map[*moea.Point]*moea.Point{}
	members := g.Selection.Survive(lists.Map(rivals, func(p *moea.Point) *moea.Point {
		scaled := *p
		scaled.F, originals[&scaled] = g.Scale.All(p.F), p
		return &scaled
	}), len(g.Population), g.RNG, moea.Memory{})
	for i := range members {
		members[i].Point = originals[members[i].Point]
	}
	return members
}

func idsOf(points []*moea.Point) []int {
	return lists.Map(points, func(p *moea.Point) int { return p.ID })
}

// Denoised has an operator that is not screened breed from the designs whose estimated means are
// best. Under noise, those that measured best were mostly lucky, and would stay parents for good.
type Denoised struct {
	Then moea.Operator
	// Model is the surrogate's. nil means the default.
	Model surrogate.Model
}

// Prepare implements moea.Operator.
func (o Denoised) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	const key = "denoised"
	var r ranking
	g.Memory.Load(key, &r)
	v, err := r.view(ctx, g, surrogate.Options{Model: o.Model, Rows: Screen{}.effort().rows, Light: true})
	g.Memory.Save(key, r)
	if err != nil {
		g.Note(fmt.Sprintf("the designs' means could not be estimated: %v", err))
		return o.Then.Prepare(ctx, g)
	}
	breeder, err := o.Then.Prepare(ctx, v.Generation)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ []moea.Member, n int) ([]moea.Candidate, error) {
		return breeder(ctx, v.Population, n)
	}, nil
}
