package operators

import (
	"context"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/internal/tune"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

var (
	rounds     = tune.I("ROUNDS", 6)
	draws      = tune.I("DRAWS", 300)
	eliteSize  = tune.I("INNER", 40)
	trainLimit = tune.I("TRAIN", 250)
	warmSteps  = tune.I("STEPS", 12)
	every      = tune.I("EVERY", 2)
	kappa      = tune.F("KAPPA", 0)
	boldShare  = tune.F("BOLD", 0.3)
	optimism   = tune.F("BOLDK", 2)
	boldSize   = tune.I("BOLDN", 10)
	anchors    = tune.I("ANCHORS", 10)
	carry      = tune.I("CARRY", 1)
)

const (
	coldSteps  = 40
	frontLimit = 1000
)

// Screen draws many candidates from a source of offspring, and lets the forward
// model choose the few that are evaluated.
//
// The most promising candidates breed again for a few rounds, so the source
// searches the model as it would the problem. The batch is then those predicted
// to improve the front most. The model earns its say: while it predicts new
// results no better than the nearest evaluated design does, most of the batch is
// plain SBX.
type Screen struct {
	Source moea.Operator
}

// screenMemory is what a Screen keeps between generations.
type screenMemory struct {
	Front   []int // the IDs of the best points so far, thinned
	Forward inverse.ForwardStart
	Trust   trust
	Elite   []moea.Candidate
}

// A screening is a Screen at work in one generation.
type screening struct {
	g       *moea.Generation
	source  moea.Breeder
	forward *inverse.Forward
	judge   judge
	memory  screenMemory
	seen    map[moea.DesignKey]bool
}

// Prepare implements moea.Operator.
func (o Screen) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	source, err := Mix{o.Source}.Prepare(ctx, g)
	if err != nil {
		return nil, err
	}
	s := &screening{g: g, source: source, seen: map[moea.DesignKey]bool{}}
	g.Memory.Load("screen", &s.memory)
	defer func() { g.Memory.Save("screen", s.memory) }()

	population := moea.PointsIn(g.Population)
	front := s.updateFront()
	s.judge = newJudge(front, population)
	s.memory.Trust.settle(g.Fresh, s.judge.span)

	steps := 0
	if s.memory.Forward.Outputs == nil {
		steps = coldSteps
	} else if g.Index%every == 0 || g.Index < 8 {
		steps = warmSteps
	}
	training := inverse.TrainingSet(g.Archive.Points(), population, trainLimit, g.RNG)
	if s.forward, err = inverse.FitForward(ctx, g.Archive, training, s.memory.Forward, steps); err != nil {
		noteFallback(g, fmt.Errorf("the forward model could not be fitted: %w", err))
		return source, ctx.Err()
	}
	s.memory.Forward = s.forward.Start()

	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		batch, err := s.breed(ctx, parents, n)
		if err != nil {
			return nil, err
		}
		candidates := make([]moea.Candidate, len(batch))
		for i, c := range batch {
			s.memory.Trust.expect(c, training)
			candidates[i] = moea.Candidate{U: c.U, Operator: c.Operator}
		}
		g.Memory.Save("screen", s.memory)
		return candidates, nil
	}, nil
}

// updateFront returns the best points so far. Keeping their IDs, and only so
// many, makes a batch cost the same however long the run is.
func (s *screening) updateFront() []*moea.Point {
	points := slices.Concat(s.g.Archive.PointsOf(s.memory.Front), s.g.Fresh, moea.PointsIn(s.g.Population))
	slices.SortFunc(points, func(p, q *moea.Point) int { return p.ID - q.ID })
	front := moea.Best(slices.Compact(points))
	if len(front) > frontLimit {
		front = moea.Pick(front, pareto.Spread(moea.Objectives(front), frontLimit*9/10))
	}
	s.memory.Front = s.memory.Front[:0]
	for _, p := range front {
		s.memory.Front = append(s.memory.Front, p.ID)
	}
	return front
}

func (s *screening) breed(ctx context.Context, population []moea.Member, n int) ([]*moea.Point, error) {
	// Rounding at random keeps the shares right for small batches too.
	part := func(share float64, of int) int { return int(share*float64(of) + s.g.RNG.Float64()) }
	modelled := n - part(s.memory.Trust.plainShare(), n)
	sure, bold, err := s.search(ctx, population, max(draws, 3*n))
	if err != nil {
		return nil, err
	}
	var batch []*moea.Point
	for _, c := range s.judge.choose(sure, modelled-part(boldShare, modelled)) {
		batch, bold = append(batch, c.Point), without(bold, c)
	}
	for _, c := range leaders(bold, modelled-len(batch)) {
		batch = append(batch, c.Point)
	}
	genetic, err := SBX{}.Prepare(ctx, s.g)
	if err != nil {
		return nil, err
	}
	candidates, err := genetic(ctx, population[:min(len(population), tune.I("PLAINPOP", 20))], 3*(n-len(batch)))
	plain, _ := s.assess(candidates)
	for _, c := range plain[:min(len(plain), n-len(batch))] {
		batch = append(batch, c.Point)
	}
	return batch, err
}

// search breeds for some rounds, each from the most promising so far. It
// returns all that it found, as predicted and at its most hopeful.
func (s *screening) search(ctx context.Context, population []moea.Member, draws int) (sure, bold []prospect, err error) {
	sure, bold = s.assess(s.memory.Elite)
	sureElite, boldElite := sure, bold
	parents := population
	for range rounds {
		candidates, err := s.source(ctx, parents, draws)
		if err != nil {
			return nil, nil, err
		}
		newSure, newBold := s.assess(candidates)
		sure, bold = append(sure, newSure...), append(bold, newBold...)
		sureElite, boldElite = leaders(slices.Concat(sureElite, newSure), eliteSize), leaders(slices.Concat(boldElite, newBold), boldSize)
		parents = nil
		for _, c := range slices.Concat(sureElite, boldElite) {
			parents = append(parents, moea.Member{Point: c.Point})
		}
		// A few evaluated parents tie the search to what is known.
		for range anchors {
			parents = append(parents, moea.Member{Point: s.g.Selection.Mate(population, s.g.RNG)})
		}
	}
	if carry > 0 {
		s.memory.Elite = nil
		for _, c := range sureElite {
			s.memory.Elite = append(s.memory.Elite, moea.Candidate{U: c.U, Operator: c.Operator})
		}
	}
	return sure, bold, nil
}

// assess predicts the candidates that are new, and judges each against the
// front twice: as predicted, and as good as it may plausibly be.
func (s *screening) assess(candidates []moea.Candidate) (sure, bold []prospect) {
	var points []*moea.Point
	var places [][]float64
	for _, c := range candidates {
		if !s.g.Space.Snap(c.U) {
			continue
		}
		if key := moea.KeyOf(c.U); !s.seen[key] && !s.g.Known(c.U) {
			s.seen[key] = true
			points, places = append(points, &moea.Point{U: c.U, Operator: c.Operator}), append(places, c.U)
		}
	}
	problem := s.g.Archive.Problem()
	for i, prediction := range s.forward.Predict(places) {
		p, feasibility := points[i], s.forward.Feasibility(prediction)
		p.F, p.G = at(prediction.F, 0), at(prediction.G, 0)
		p.Violation = problem.Violation(p.G)
		sure = append(sure, s.judge.assess(p, at(prediction.F, -kappa), feasibility))
		bold = append(bold, s.judge.assess(p, at(prediction.F, -optimism), feasibility))
	}
	return sure, bold
}

// at returns the values that lie z deviations above the estimates' medians.
func at(estimates []inverse.Estimate, z float64) []float64 {
	values := make([]float64, len(estimates))
	for i, e := range estimates {
		values[i] = e.At(z)
	}
	return values
}
