package screen

import (
	"context"
	"slices"

	"github.com/paretogen/paretogen/acquisition"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse/paretoset"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/operators"
)

// train moves the learned set for a batch of n, and returns the generation whose population is its anchors.
func (s *search) train(set *paretoset.Set, n int) *moea.Generation {
	population := moea.PointsIn(s.Population)
	anchors := set.Train(paretoset.Training{
		Archive: s.Archive, Surrogate: s.surrogate, Scale: s.Scale, Goal: s.state.Goal, Leaders: slices.Concat(s.front, population), RNG: s.RNG,
		// Small batches come often, and each spreads its anchors anew.
		Size: min(s.anchors, 8+2*n+len(s.Scale.Ideal)),
	})
	// A model needs two designs, however few the set has shrunk to.
	anchors = append(anchors, population[:min(max(2-len(anchors), 0), len(population))]...)
	g := *s.Generation
	g.Population = lists.Map(anchors, func(p *moea.Point) moea.Member { return moea.Member{Point: p} })
	return &g
}

// AnchorOperator names the designs of the learned set itself.
const AnchorOperator = "anchor"

// designsPerModel is the size of a batch for each inverse model that is fitted. The models take turns in smaller ones.
const designsPerModel = 4

// generate moves the learned set for a batch of n, and fits inverse models to it. It returns the anchors and the models' designs for the pool, and the probes that are due.
func (s *search) generate(ctx context.Context, set *paretoset.Set, n int) (pool, probes []acquisition.Candidate, _ error) {
	models := s.screen.Learned
	if len(models) == 0 || n == 0 {
		return nil, nil, nil
	}
	probing := s.part(s.probeShare(), n)
	probes = s.pastTheEnds(s.part(endShare, probing))
	probing -= len(probes)
	anchors := s.train(set, n)
	pool = s.assess(lists.Map(anchors.Population, func(m moea.Member) moea.Candidate {
		return moea.Candidate{U: slices.Clone(m.U), Operator: AnchorOperator}
	}))
	turns := min(len(models), (n+designsPerModel-1)/designsPerModel)
	for turn := range turns {
		model := models[(s.Index+turn)%len(models)]
		breed, err := operators.Mix{{Name: model.Name, Operator: operators.Interpolation(model)}}.Prepare(ctx, anchors)
		if err != nil {
			return nil, nil, err
		}
		wanted := (probing + turn) / turns
		tries := 2 * wanted // some are invalid, or likely to fail
		bred, err := breed(ctx, anchors.Population, tries+(offspring/2+10*(n-probing))/turns)
		if err != nil {
			return nil, nil, err
		}
		for k, c := range bred[:tries] {
			s.scatter(c.U, probeReach*set.Move)
			bred[k].Operator = probeOperator // it is evaluated for its noise, and has not won its place
		}
		off := lists.Keep(s.assess(bred[:tries]), s.safe)
		probes = append(probes, off[:min(wanted, len(off))]...)
		pool = append(pool, s.assess(bred[tries:])...)
	}
	return pool, probes, nil
}
