package operators

import (
	"math"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/moea"
)

// trust compares the forward model's predictions with the simplest rival: that
// a design does as well as the nearest evaluated one.
type trust struct {
	// Bets holds what both expect of the designs that are being evaluated.
	Bets []bet
	// Doubt is a running mean of the log of the model's error over the rival's.
	Doubt   float64
	Settled bool
}

type bet struct {
	X, Model, Rival []float64
}

const (
	// As the ratio of the errors rises from trusted to doubted, the plain share of a batch rises to mostPlain.
	trusted, doubted, mostPlain = 0.85, 1.3, 0.8
	// newEvidence is the weight of the latest batch in the doubt.
	newEvidence = 0.3
)

// expect records both predictions for a design that is about to be evaluated.
func (t *trust) expect(predicted *moea.Point, evaluated []*moea.Point, space *moea.Space) {
	var rival *moea.Point
	nearest := math.Inf(1)
	for _, p := range evaluated {
		if d := linalg.SqDist(p.U, predicted.U); d < nearest {
			rival, nearest = p, d
		}
	}
	t.Bets = append(t.Bets, bet{space.Decode(predicted.U), predicted.F, rival.F})
}

// settle scores the bets against their results, with each objective divided by its span.
func (t *trust) settle(archive *moea.Archive, span []float64, penalized func(id int) bool) {
	var model, rival float64
	for _, b := range t.Bets {
		if result, found := archive.Find(b.X); found && result.Status == moea.OK && !penalized(result.ID) {
			for i, f := range archive.Problem().Signed(result.F) {
				model += math.Abs(b.Model[i]-f) / span[i]
				rival += math.Abs(b.Rival[i]-f) / span[i]
			}
		}
	}
	t.Bets = nil
	if model+rival == 0 {
		return
	}
	// One lucky or unlucky batch must not decide for long.
	doubt := min(max(math.Log(model/rival), -1), 1)
	if t.Settled {
		doubt = t.Doubt + newEvidence*(doubt-t.Doubt)
	}
	t.Doubt, t.Settled = doubt, true
}

// plainShare returns the share of a batch that should not be left to the model.
func (t *trust) plainShare() float64 {
	if !t.Settled {
		return 0
	}
	return mostPlain * min(max((t.Doubt-math.Log(trusted))/math.Log(doubted/trusted), 0), 1)
}
