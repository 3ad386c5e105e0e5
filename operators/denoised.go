package operators

import (
	"context"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// Denoised has an operator breed from the designs whose estimated means are
// best. Under noise, those that measured best were mostly lucky, and would stay parents for good.
type Denoised struct{ Then moea.Operator }

// Prepare implements moea.Operator.
func (o Denoised) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	var survivors []int
	g.Memory.Load("denoised", &survivors)
	rivals := slices.Concat(g.Archive.PointsOf(survivors), g.Fresh, moea.PointsIn(g.Population))
	own := *g
	if own.Population = membersOf(g.Archive.PointsOf(survivors)); len(own.Population) == 0 {
		own.Population = g.Population
	}
	// Sharing a screen's hyperparameters saves it the search for them.
	var memory screenMemory
	g.Memory.Load("screen", &memory)
	s, err := fitSurrogate(ctx, &own, &memory.Surrogate)
	g.Memory.Save("screen", memory)
	if err != nil {
		noteFallback(g, fmt.Errorf("the designs' means could not be estimated: %w", err))
		return o.Then.Prepare(ctx, g)
	}
	estimated := s.estimate(g.Archive.Problem(), rivals)
	if len(estimated) < 2 {
		return o.Then.Prepare(ctx, g)
	}
	// The run's own memory holds the extremes of the measurements, which no mean reaches.
	own.Population = g.Selection.Survive(estimated, len(g.Population), g.RNG, moea.Memory{})
	survivors = survivors[:0]
	for _, member := range own.Population {
		survivors = append(survivors, member.ID)
	}
	g.Memory.Save("denoised", survivors)
	breeder, err := o.Then.Prepare(ctx, &own)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, _ []moea.Member, n int) ([]moea.Candidate, error) {
		return breeder(ctx, own.Population, n)
	}, nil
}

func membersOf(points []*moea.Point) []moea.Member {
	members := make([]moea.Member, len(points))
	for i, p := range points {
		members[i].Point = p
	}
	return members
}

// estimate returns a point with its estimated means for each design among the training points and some others.
func (s surrogate) estimate(problem moea.Problem, others []*moea.Point) []*moea.Point {
	points := slices.DeleteFunc(slices.Concat(s.training, others), func(p *moea.Point) bool { return p.Outside })
	slices.SortStableFunc(points, func(p, q *moea.Point) int { return p.ID - q.ID })
	groups := inverse.GroupRepeats(slices.CompactFunc(points, func(p, q *moea.Point) bool { return p.ID == q.ID }))
	estimated := make([]*moea.Point, len(groups))
	for k, means := range s.forward.Means(groups, s.training, s.radius) {
		p := *groups[k][0]
		p.F, p.G = at(means.F, 0), at(means.G, 0)
		p.Violation = problem.Violation(p.G)
		estimated[k] = &p
	}
	return estimated
}

// discountLuck has candidates judged against the front of the estimated means, if the problem
// is noisy. No honest prediction could improve on a front of lucky draws.
func (s *search) discountLuck() {
	if problem := s.g.Archive.Problem(); problem.Noisy {
		if estimated := s.estimate(problem, nil); len(estimated) > 0 {
			s.judge = newJudge(moea.Best(estimated), moea.PointsIn(s.g.Population))
		}
	}
}
