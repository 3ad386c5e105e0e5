package eamodel

import (
	"sync"
	"sync/atomic"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/moea"
)

// A design is what all equal genomes of a run share, so that only one is evaluated.
type design struct {
	// bred is the genome before its evaluation, and left the same after it, which may have repaired it or filled
	// in a field. The first is what the surrogate reads, and the second what has the result. Neither is modified or handed out.
	bred, left eaopt.Genome
	key        key
	x          []float64 // nil if the problem has no variables

	claim  sync.Mutex  // held by the island that is evaluating it
	done   atomic.Bool // whether report holds a result, be it a failure
	report moea.Report
	// merged changes only between generations, so every island sees the same value.
	merged bool

	described sync.Once
	traits    []feature
}

func (d *design) succeeded() bool { return d.done.Load() && d.report.Err == nil }

// settle gives a design a result that was found elsewhere, unless it has one.
func (d *design) settle(outcome moea.Outcome) {
	d.claim.Lock()
	defer d.claim.Unlock()
	if !d.done.Load() {
		d.report = moea.Report{Outcome: outcome}
		d.done.Store(true)
	}
}

func (d *design) features(by describer) []feature {
	d.described.Do(func() { d.traits = by.featuresOf(d.bred) })
	return d.traits
}

// solution returns the record of a design that has its report.
func (d *design) solution(id int, operator string) moea.Solution {
	s := moea.Solution{Trial: moea.Trial{ID: id, X: d.x, Operator: operator}.Classified(), Outcome: d.report.Outcome, Duration: d.report.Duration}
	s.Conclude(d.report.Err)
	return s
}

// point returns a successful design as selection sees it.
func (d *design) point(problem moea.Problem, id int) *moea.Point {
	return &moea.Point{ID: id, F: problem.Minimized(d.report.F), G: d.report.G, Violation: problem.Violation(d.report.G)}
}

// fitness is that of a design with one objective.
func (d *design) fitness() float64 {
	if !d.succeeded() {
		return unfit
	}
	return d.report.F[0]
}
