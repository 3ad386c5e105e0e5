package operators

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

const (
	// evenShare is the part of the offspring that is shared evenly, so that an idle operator can come back.
	evenShare = 0.1
	// recall is the weight that past offspring keep with each new result. It is long, since the best moves on a rugged problem are rare.
	recall = 0.999
	// greed is the power of a source's rate of success that gives its share.
	greed = 3
)

// A ledger is what a Mix remembers of its sources.
type ledger struct {
	// Shares are those of the latest generation. Offspring and Credit are running sums.
	Shares, Offspring, Credit []float64
	// Front holds the IDs of the first front that the latest generation was bred from, and Turn counts the generations.
	Front []int
	Turn  int
}

// shares credits the fresh results to their sources, and returns each source's share of this generation.
func (mix Mix) shares(g *moea.Generation) []float64 {
	if len(mix) < 2 {
		return slices.Repeat([]float64{1}, len(mix))
	}
	key := "shares"
	for _, source := range mix {
		key += " " + source.Name
	}
	var l ledger
	if !g.Memory.Load(key, &l) {
		l = ledger{Shares: make([]float64, len(mix)), Offspring: make([]float64, len(mix)), Credit: make([]float64, len(mix))}
	}
	front := lists.Map(firstFront(g), func(p *moea.Point) int { return p.ID })
	earned := credits(g, front, l.Front)
	for k, p := range g.Fresh {
		if maker := slices.IndexFunc(mix, func(s Source) bool { return s.made(p.Operator) }); maker >= 0 {
			floats.AddScaledTo(l.Offspring, l.Shares, recall, l.Offspring)
			floats.Scale(recall, l.Credit)
			l.Credit[maker] += earned[k]
		}
	}
	for i := range l.Shares {
		// One success in two is assumed before any evidence.
		l.Shares[i] = math.Pow((l.Credit[i]+1)/(l.Offspring[i]+2), greed)
	}
	floats.Scale((1-evenShare)/floats.Sum(l.Shares), l.Shares)
	floats.AddConst(evenShare/float64(len(mix)), l.Shares)
	mix.takeTurns(l.Shares, l.Turn)
	l.Front = front
	l.Turn++
	g.Memory.Save(key, l)
	return l.Shares
}

// firstFront returns the population's members that no other dominates.
func firstFront(g *moea.Generation) []*moea.Point {
	return moea.PointsIn(lists.Keep(g.Population, func(m moea.Member) bool { return m.Rank == 0 }))
}

// credits returns what each fresh result earns. Each that reached the front adds 1 to a sum, which they divide by how far they advanced it.
// To count arrivals alone would favour an operator that fills gaps in a front which has yet to move.
func credits(g *moea.Generation, front, before []int) []float64 {
	scale := g.Scale.Over(moea.Objectives(moea.PointsIn(g.Population)))
	feasible := lists.Keep(g.Archive.PointsOf(before), func(p *moea.Point) bool { return p.Violation == 0 })
	previous := lists.Map(moea.Objectives(feasible), scale.All)
	earned, arrivals := make([]float64, len(g.Fresh)), 0.0
	for k, p := range g.Fresh {
		if !slices.Contains(front, p.ID) {
			continue
		}
		arrivals++
		if earned[k] = 1; len(previous) > 0 {
			earned[k] = pareto.Advance(scale.All(p.F), previous)
		}
	}
	if total := floats.Sum(earned); total > 0 {
		floats.Scale(arrivals/total, earned)
	}
	return earned
}

// takeTurns gives one of the inverse models its share of several generations at once, and the others none. A fit costs more than the rest of a generation.
func (mix Mix) takeTurns(shares []float64, turn int) {
	var models []int
	for i, source := range mix {
		if _, learns := source.Operator.(Inverse); learns {
			models = append(models, i)
		}
	}
	for k, i := range models {
		if k == turn%len(models) {
			shares[i] *= float64(len(models))
		} else {
			shares[i] = 0
		}
	}
	floats.Scale(1/floats.Sum(shares), shares)
}
