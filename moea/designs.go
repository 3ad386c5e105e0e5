package moea

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea/record"
)

// With cases or levels, an archive holds calls. These are the views of it that speak of designs.

// Stages returns those of the archive's problem, or of the calls that its designs come from.
func (a *Archive) Stages() Stages { return a.Source().stages }

// Source returns the archive of calls that this is a view of, or else the archive itself.
func (a *Archive) Source() *Archive {
	if a.source != nil {
		return a.source
	}
	return a
}

// Staged reports whether the archive holds the calls of a problem with cases or levels, or is a view of such calls.
func (a *Archive) Staged() bool { return a.Source().problem.Staged() }

// Designs returns an archive of the designs that have a verdict, for the problem of [Problem.OfDesigns]. Without cases or levels, it is the same archive.
//
// A design succeeded if every case did at the last level, and has the values that [Problem.Governing] names. It has failed if one of those calls did.
// Its ID and its arrays are those of the call in its [Problem.Leading] case. The view does not follow later additions.
func (a *Archive) Designs() *Archive {
	if !a.problem.Staged() {
		return a
	}
	var solutions []Solution
	for _, calls := range a.byDesign() {
		if s, judged := a.verdict(calls); judged {
			solutions = append(solutions, s)
		}
	}
	return a.view(a.problem.OfDesigns(), solutions)
}

// Sketches is like Designs, but has every design that has been called, under the ID of its first call. Its values are
// those of the cases so far, at the finest level so far. So they are no results: they count the designs, and a search starts from them.
func (a *Archive) Sketches() *Archive {
	a = a.Source()
	if !a.problem.Staged() {
		return a
	}
	var solutions []Solution
	for _, calls := range a.byDesign() {
		if s, found := a.sketch(calls); found {
			solutions = append(solutions, s)
		}
	}
	return a.view(a.problem.OfDesigns().withoutSizes(), solutions)
}

// Replacing returns the same kind of archive with other solutions, such as estimates in place of measurements.
func (a *Archive) Replacing(solutions []Solution) (*Archive, error) {
	other, err := NewArchive(a.problem, solutions...)
	if err == nil {
		other.source = a.source
		other.addSpans()
	}
	return other, err
}

func (a *Archive) view(problem Problem, solutions []Solution) *Archive {
	view := &Archive{problem: problem, declared: problem.Constraints, space: a.designSpace, source: a}
	slices.SortFunc(solutions, func(s, t Solution) int { return s.ID - t.ID })
	for i := range solutions {
		_ = view.add(&solutions[i], nil, DesignKey{}) // its call was accepted
	}
	view.addSpans()
	return view
}

func (a *Archive) addSpans() {
	for _, p := range a.points {
		if s := a.find(p.ID); a.source != nil && s.Uncertainty == nil {
			p.Spans = a.source.spans(s.X, p)
		}
	}
}

// Level returns an archive of the calls at one level.
func (a *Archive) Level(level int) *Archive {
	own := a.emptied(a.problem.withoutSizes())
	for _, s := range a.solutions {
		if a.stages.Of(s.X).Level == level {
			_ = own.add(&s, nil, DesignKey{}) // it was accepted before
		}
	}
	return own
}

// byDesign returns the calls of each design, in order of ID.
func (a *Archive) byDesign() (designs [][]*Solution) {
	place := make(map[DesignKey]int, len(a.solutions))
	for i := range a.solutions {
		s := &a.solutions[i]
		key := ExactKey(s.X[:a.stages.designed])
		if outside, _ := a.designSpace.Outside(s.X[:a.stages.designed]); !outside {
			key = KeyOf(a.designSpace.Encode(s.X[:a.stages.designed]))
		}
		at, seen := place[key]
		if !seen {
			at = len(designs)
			place[key] = at
			designs = append(designs, nil)
		}
		designs[at] = append(designs[at], s)
	}
	return designs
}

// inCases returns for each case the latest of a design's calls at a level, or nil. One that only lacks an output does not hide a success.
func (a *Archive) inCases(calls []*Solution, level int) []*Solution {
	latest := make([]*Solution, len(a.stages.Cases))
	for _, s := range calls {
		if stage := a.stages.Of(s.X); stage.Level == level && stage.Case >= 0 && s.Status != Incomplete {
			latest[stage.Case] = s
		}
	}
	return latest
}

func failed(s *Solution) bool    { return s != nil && s.Status.Failure() }
func succeeded(s *Solution) bool { return s != nil && s.Status == OK }

func (a *Archive) verdict(calls []*Solution) (_ Solution, judged bool) {
	latest := a.inCases(calls, a.stages.Last())
	if c := slices.IndexFunc(latest, failed); c >= 0 {
		return a.failure(calls, latest[c], c), true
	}
	if slices.Contains(latest, nil) {
		return Solution{}, false
	}
	s, leading := a.overall(calls, latest)
	s.ID, s.Log = leading.ID, leading.Log
	if arrays := a.problem.Arrays(*leading); len(arrays) > 0 {
		s.Arrays = arrays
	}
	// Of several cases, only what they agree on is the design's.
	s.Extra = maps.Clone(leading.Extra)
	for name, value := range s.Extra {
		if slices.ContainsFunc(latest, func(other *Solution) bool { return !bytes.Equal(other.Extra[name], value) }) {
			delete(s.Extra, name)
		}
	}
	return s, true
}

func (a *Archive) sketch(calls []*Solution) (_ Solution, found bool) {
	for level := a.stages.Last(); level >= 0; level-- {
		latest := a.inCases(calls, level)
		if c := slices.IndexFunc(latest, failed); c >= 0 {
			s := a.failure(calls, latest[c], c)
			s.ID = calls[0].ID
			return s, true
		}
		if known := lists.Keep(latest, succeeded); len(known) > 0 {
			s, _ := a.overall(calls, known)
			return s, true
		}
	}
	// Its cases or its level have been dropped, so any call will do.
	if known := lists.Keep(calls, succeeded); len(known) > 0 {
		s, _ := a.overall(calls, known)
		return s, true
	}
	return Solution{}, false
}

// head returns a design's record without a result: that of its first call, with the cost and the time of all.
func (a *Archive) head(calls []*Solution) Solution {
	first := calls[0]
	s := Solution{Trial: Trial{ID: first.ID, X: slices.Clip(first.X[:a.stages.designed]), Operator: first.Operator, Origin: first.Origin}}
	s.Simulator = first.Simulator
	for _, call := range calls {
		s.Cost += call.Cost
		s.Duration += call.Duration
	}
	return s
}

func (a *Archive) failure(calls []*Solution, call *Solution, inCase int) Solution {
	s := a.head(calls)
	s.ID, s.Status, s.Error, s.Log = call.ID, call.Status, call.Error, call.Log
	if len(a.stages.Cases) > 1 {
		s.Error = fmt.Sprintf("in the case %s: %s", a.stages.Cases[inCase].Name, call.Error)
	}
	return s
}

// overall returns a design with the values that count among some of its calls, and the leading one of those.
func (a *Archive) overall(calls, cases []*Solution) (s Solution, leading *Solution) {
	values := lists.Map(cases, func(call *Solution) []float64 { return slices.Concat(call.F, call.G) })
	governing := a.problem.Governing(values)
	counting := lists.Across(values, governing, lists.Plus)
	s = a.head(calls)
	m := len(a.problem.Objectives)
	s.Status, s.F = OK, counting[:m:m]
	if len(counting) > m {
		s.G = counting[m:]
	}
	return s, cases[a.problem.Leading(values, governing)]
}

// spans returns the Spans of a design's point, if it has several cases and all were called.
func (a *Archive) spans(design []float64, p *Point) [][2]float64 {
	if len(a.stages.Cases) == 1 || p.Outside {
		return nil
	}
	spans := slices.Repeat([][2]float64{{math.Inf(1), math.Inf(-1)}}, len(p.G))
	for c := range a.stages.Cases {
		call := a.latestIn(design, Stage{c, a.stages.Last()})
		if !succeeded(call) {
			return nil
		}
		for k, value := range a.problem.limited(call.F, call.G) {
			spans[k] = [2]float64{min(spans[k][0], value), max(spans[k][1], value)}
		}
	}
	return spans
}

// latestIn returns the latest call of an allowed design in a stage, or nil.
func (a *Archive) latestIn(design []float64, stage Stage) *Solution {
	return a.find(a.latest.Get(KeyOf(a.space.Encode(a.stages.Call(design, stage)))))
}

// Call returns the latest call of an allowed design in a stage, if there is one.
func (a *Archive) Call(design []float64, stage Stage) (Solution, bool) {
	if s := a.Source().latestIn(design, stage); s != nil {
		return s.Clone(), true
	}
	return Solution{}, false
}

// Missing returns the calls that an allowed design still needs before it has a result: those of the last level that have not been made or lack an output.
func (a *Archive) Missing(design []float64) (calls [][]float64) {
	a = a.Source()
	for c := range a.stages.Cases {
		stage := Stage{c, a.stages.Last()}
		if s := a.latestIn(design, stage); s == nil || s.Status == Incomplete {
			calls = append(calls, a.stages.Call(design, stage))
		}
	}
	return calls
}

// completed returns the design that a call is the last one for.
func (a *Archive) completed(call *Solution) (Solution, bool) {
	var cases []*Solution
	for c := range a.stages.Cases {
		s := a.latestIn(call.X, Stage{c, a.stages.Last()})
		if !succeeded(s) || s.ID > call.ID {
			return Solution{}, false
		}
		cases = append(cases, s)
	}
	s, _ := a.overall(cases, cases)
	return s, slices.ContainsFunc(cases, func(s *Solution) bool { return s.ID == call.ID })
}

// Spent returns how much of the budget is used: the cost of the calls, in calls of the last level.
func (a *Archive) Spent() float64 { return record.RoundedCost(a.spent) }
