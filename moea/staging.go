package moea

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
)

// With cases or levels, operators work on designs, and the engine makes a call of each.

// designIDs returns the IDs that the designs of some calls have among the sketches.
func (e *Engine) designIDs(sketches *Archive, calls []int) (ids []int) {
	if sketches == e.archive {
		return calls
	}
	for _, id := range calls {
		if s := e.archive.find(id); s != nil {
			key := KeyOf(sketches.space.Encode(s.X[:e.archive.stages.designed]))
			if id := sketches.latest.Get(key); id > 0 && !slices.Contains(e.state.Population, id) {
				ids = append(ids, id)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// The last closingShare of a budget is for completing designs. It pays for at least closingDesigns, unless those take over half of it.
const closingShare, closingDesigns = 0.12, 2.0

// Left returns how much of the budget is not yet spent, handed out or in the batch, and how much of that comes before the closing part,
// which is for completing designs. Both are infinite without a budget. Only a search with cases or levels may depend on them.
func (g *Generation) Left() (all, spendable float64) {
	return record.RoundedCost(g.batch.left - g.batch.cost), g.batch.spendable()
}

func (b *batch) spendable() float64 {
	budget, cases := float64(b.engine.config.Budget), float64(len(b.engine.archive.stages.Cases))
	closing := math.Floor(max(closingShare*budget, min(closingDesigns*cases, budget/2), cases))
	return record.RoundedCost(b.left - b.cost - closing)
}

// sampleRoom returns how many designs a sample may have, up to n. It leaves the closing part of the budget alone.
func (b *batch) sampleRoom(n int) int {
	return int(min(float64(n), math.Floor(record.RoundedCost(b.spendable()/b.engine.archive.stages.Costs[0]))))
}

// addOnly completes the population's one design, or else a random one. It serves a budget that closes before a search can start.
func (b *batch) addOnly(g *Generation) {
	u := g.Space.LatinHypercube(1, g.RNG)[0]
	if len(g.Population) > 0 {
		u = g.Population[0].U
	}
	stages := b.engine.archive.stages
	for c := range stages.Cases {
		b.add(Candidate{U: u, Operator: CompleteOperator, Stage: &Stage{c, stages.Last()}})
	}
}

// Open reports whether the design at a snapped place may be called in a stage. It may not if it has failed, or if that call is made or about to be.
func (g *Generation) Open(u []float64, stage Stage) bool {
	return g.engine.open(g.Space.Decode(u), stage, "")
}

// Wanted reports whether the design at a snapped place has no call in a stage yet, and none is about to be made.
func (g *Generation) Wanted(u []float64, stage Stage) bool {
	e := g.engine
	return !e.known(e.keyOf(e.archive.stages.Call(g.Space.Decode(u), stage)))
}

func (e *Engine) open(design []float64, stage Stage, operator string) bool {
	a := e.archive
	if e.spent(e.keyOf(a.stages.Call(design, stage)), operator) {
		return false
	}
	for level := stage.Level + 1; level <= a.stages.Last() && operator != RepeatOperator; level++ {
		if e.known(e.keyOf(a.stages.Call(design, Stage{stage.Case, level}))) {
			return false // a coarser call would teach nothing
		}
	}
	return true
}

// settled reports whether a design needs no more calls: it has failed, or none is open.
func (g *Generation) settled(u []float64) bool {
	s := g.Archive.find(g.Archive.latest.Get(KeyOf(u)))
	if s == nil && g.engine.pending.open == 0 {
		return false
	}
	design, stages := g.Space.Decode(u), g.engine.archive.stages
	for c := range stages.Cases {
		if g.engine.open(design, Stage{c, stages.Last()}, "") {
			return failed(s)
		}
	}
	return true
}

// left returns how much of the budget is neither spent nor in somebody's hands.
func (e *Engine) left() float64 {
	if e.config.Budget == 0 {
		return math.Inf(1)
	}
	left := float64(e.config.Budget) - e.archive.spent - e.pending.cost
	for _, id := range e.unclaimed {
		left += e.pending.find(id).Cost
	}
	return record.RoundedCost(left)
}

// affordable returns how many of the first n trials the budget pays for.
func (e *Engine) affordable(n int, cost func(k int) float64) int {
	left := e.left()
	for k := range n {
		if left = record.RoundedCost(left - cost(k)); left < 0 {
			return k
		}
	}
	return n
}

// addCall adds a call of a valid design: in the stage that is wanted, or else in the cheapest that is open.
func (b *batch) addCall(design []float64, c Candidate) {
	e, stages := b.engine, b.engine.archive.stages
	if failed(b.designs.find(b.designs.latest.Get(KeyOf(b.designs.space.Encode(design))))) {
		return
	}
	try := func(stage Stage) bool {
		if !e.open(design, stage, c.Operator) || record.RoundedCost(b.cost+stages.Costs[stage.Level]) > b.left {
			return false
		}
		b.accept(e.planOf(Trial{X: stages.Call(design, stage), Operator: c.Operator}))
		return true
	}
	if c.Stage != nil {
		if min(c.Stage.Case, c.Stage.Level) >= 0 && c.Stage.Case < len(stages.Cases) && c.Stage.Level <= stages.Last() {
			try(*c.Stage)
		}
		return
	}
	// Each case has its turn, in an order that has nothing to do with the designs.
	turn := e.state.NextID + len(b.trials)
	for level := range stages.Costs {
		for k := range stages.Cases {
			if try(Stage{b.cases[(turn+k)%len(b.cases)], level}) {
				return
			}
		}
	}
}

// refines reports whether a candidate is the batch's last design at a finer level. It then joins even a full batch, since a later one would seldom come back to it.
func (b *batch) refines(c Candidate) bool {
	if c.Stage == nil || len(b.trials) == 0 {
		return false
	}
	last := b.trials[len(b.trials)-1]
	return slices.Equal(c.U, last.u[:b.designs.space.Dim()]) && c.Stage.Level > b.engine.archive.stages.Of(last.X).Level
}

// callsOf returns the calls that give a known design its result. One that has a context is only called in that.
func (p Problem) callsOf(x []float64) (calls [][]float64) {
	if !p.Staged() || len(x) != p.Designed() {
		return [][]float64{x}
	}
	stages := p.Stages()
	for c := range stages.Cases {
		calls = append(calls, stages.Call(x, Stage{c, stages.Last()}))
	}
	return calls
}
