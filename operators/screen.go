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
	bold       = tune.F("BOLD", 0)
	carry      = tune.I("CARRY", 0)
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
			s.memory.Trust.expect(&c.Point, training)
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

func (s *screening) breed(ctx context.Context, population []moea.Member, n int) ([]*prospect, error) {
	plain := int(s.memory.Trust.plainShare()*float64(n) + s.g.RNG.Float64())
	pool, err := s.search(ctx, population, max(draws, 3*n))
	if err != nil {
		return nil, err
	}
	batch := s.judge.choose(pool, n-plain)
	if bold > 0 {
		k := int(bold*float64(len(batch)) + s.g.RNG.Float64())
		batch = batch[:len(batch)-k]
		j := s.judge
		j.reached = slices.Clone(j.reached)
		for _, c := range batch {
			if j.reached != nil {
				j.reached = append(j.reached, c.z)
			}
		}
		pool = slices.DeleteFunc(pool, func(c *prospect) bool { return slices.Contains(batch, c) })
		for _, c := range pool {
			f := make([]float64, len(c.F))
			for i, e := range c.prediction.F {
				f[i] = e.At(-tune.F("BOLDK", 2))
			}
			j.assess(c, f)
		}
		batch = append(batch, leaders(pool, k)...)
	}
	var op moea.Operator = SBX{}
	if tune.I("PLAINMUT", 0) == 1 {
		op = Mix{SBX{}, Mutation{}}
	}
	genetic, err := op.Prepare(ctx, s.g)
	if err != nil {
		return nil, err
	}
	best := population[:min(len(population), tune.I("PLAINPOP", 20))]
	for range n {
		if len(batch) >= n {
			break
		}
		candidates, err := genetic(ctx, best, tune.I("PLAINOF", 1))
		if err != nil {
			return nil, err
		}
		batch = append(batch, leaders(s.assess(candidates), 1)...)
	}
	return batch, nil
}

// search breeds for some rounds, each from the most promising so far, and returns all that it found.
func (s *screening) search(ctx context.Context, population []moea.Member, draws int) ([]*prospect, error) {
	var pool, elite []*prospect
	if carry > 0 {
		elite = s.assess(s.memory.Elite)
		pool = slices.Clone(elite)
	}
	parents := population
	for range rounds {
		candidates, err := s.source(ctx, parents, draws)
		if err != nil {
			return nil, err
		}
		fresh := s.assess(candidates)
		pool, elite = append(pool, fresh...), leaders(append(elite, fresh...), eliteSize)
		parents = nil
		for _, c := range elite {
			parents = append(parents, moea.Member{Point: &c.Point})
		}
		// A few evaluated parents tie the search to what is known.
		for range eliteSize / 4 {
			parents = append(parents, moea.Member{Point: s.g.Selection.Mate(population, s.g.RNG)})
		}
	}
	if carry > 0 {
		s.memory.Elite = nil
		for _, c := range elite {
			s.memory.Elite = append(s.memory.Elite, moea.Candidate{U: c.U, Operator: c.Operator})
		}
	}
	return pool, nil
}

// assess predicts the candidates that are new, and judges them against the front.
func (s *screening) assess(candidates []moea.Candidate) []*prospect {
	var prospects []*prospect
	var places [][]float64
	for _, c := range candidates {
		if !s.g.Space.Snap(c.U) {
			continue
		}
		if key := moea.KeyOf(c.U); !s.seen[key] && !s.g.Known(c.U) {
			s.seen[key] = true
			prospects, places = append(prospects, &prospect{Point: moea.Point{U: c.U, Operator: c.Operator}}), append(places, c.U)
		}
	}
	problem := s.g.Archive.Problem()
	for i, prediction := range s.forward.Predict(places) {
		c := prospects[i]
		c.prediction = prediction
		c.F, c.G = at(prediction.F, 0), at(prediction.G, 0)
		c.Violation, c.feasibility = problem.Violation(c.G), s.forward.Feasibility(prediction)
		if kappa != 0 {
			s.judge.assess(c, at(prediction.F, -kappa))
		} else {
			s.judge.assess(c, c.F)
		}
	}
	return prospects
}

// at returns the values that lie z deviations above the estimates' medians.
func at(estimates []inverse.Estimate, z float64) []float64 {
	values := make([]float64, len(estimates))
	for i, e := range estimates {
		values[i] = e.At(z)
	}
	return values
}
