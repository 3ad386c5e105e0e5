package moea

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/slab"
	"github.com/paretogen/paretogen/moea/internal/hashing"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/record"
)

// A Point is a design as the search sees it. Points are shared: never modify one.
type Point struct {
	// ID is that of the evaluation, or 0 for a design whose values are only predicted.
	ID int
	// U is the design's place in the unit box.
	U []float64
	// F holds the objectives, as Problem.Minimized gives them.
	F []float64
	// G holds the values of Problem.Limits, as measured.
	G []float64
	// Arrays holds those of a successful evaluation.
	Arrays map[string][]float64
	// Spans is nil unless the design stands in several cases. It then holds the least and the greatest value of each G.
	Spans [][2]float64
	// Violation is 0 for a feasible design.
	Violation float64
	// Operator names the source of the design.
	Operator string
	// Origin is that of the evaluation.
	Origin record.Origin
	// Cell is that of Space.Cell. Only points in one cell compete.
	Cell int
	// Outside marks a result whose design the problem does not allow. It is
	// only for models to learn from: U may leave the unit box, and Violation is +Inf.
	Outside bool
	// Off is nil unless such a design differs in a variable that is now fixed. It then says by how much, for each variable.
	Off []float64
}

// Objectives returns the F of each point, without copying them.
func Objectives(points []*Point) [][]float64 {
	f := make([][]float64, len(points))
	for i, p := range points {
		f[i] = p.F
	}
	return f
}

// Places returns the U of each point, without copying them.
func Places(points []*Point) [][]float64 {
	return lists.Map(points, func(p *Point) []float64 { return p.U })
}

// Best returns the non-dominated points among the least violating, in their
// given order. If any point is feasible, that is the Pareto front. It never holds one that is Outside.
// With conditions, it is the best of each cell in turn.
func Best(points []*Point) (best []*Point) {
	if !slices.ContainsFunc(points, func(p *Point) bool { return p.Cell != points[0].Cell }) {
		return bestInCell(points)
	}
	cells := map[int][]*Point{}
	for _, p := range points {
		cells[p.Cell] = append(cells[p.Cell], p)
	}
	for _, cell := range slices.Sorted(maps.Keys(cells)) {
		best = append(best, bestInCell(cells[cell])...)
	}
	return best
}

func bestInCell(points []*Point) []*Point {
	var least []*Point
	for _, p := range points {
		if p.Outside {
			continue
		}
		if len(least) > 0 && p.Violation < least[0].Violation {
			least = least[:0]
		}
		if len(least) == 0 || p.Violation == least[0].Violation {
			least = append(least, p)
		}
	}
	return lists.Pick(least, pareto.NonDominated(Objectives(least)))
}

// An Archive holds every evaluation of a run, in order of ID. Solutions go in and
// out as copies, while Points are shared. It may be read concurrently while nothing is added.
type Archive struct {
	problem Problem
	// declared holds the constraints without the sizes that have been learned.
	declared []Constraint
	space    *Space
	stages   Stages
	// designSpace is nil unless the solutions are calls in cases or at levels, and source unless they are designs of such calls.
	designSpace *Space
	source      *Archive

	solutions []Solution
	points    []*Point
	partial   []*Point      // of the evaluations that gave only some outputs
	latest    hashing.Table // the highest ID that evaluated a design
	failed    []int         // the IDs of the evaluations that gave no result, in order
	// calls and successes leave out the results that cost nothing.
	calls, successes int
	spent            float64
	repeated         bool  // whether a design has succeeded in two calls
	outside          int   // how many points are Outside
	excluded         []int // the IDs of the evaluations whose designs the problem does not allow
	sizes            sizes

	pointSlab slab.Slab[Point]
	valueSlab slab.Slab[float64]
}

// NewArchive returns an archive that starts with the given solutions. It
// refuses an invalid problem, and solutions that do not fit the problem.
func NewArchive(problem Problem, solutions ...Solution) (*Archive, error) {
	if err := problem.Validate(); err != nil {
		return nil, err
	}
	problem = problem.clone()
	a := &Archive{problem: problem, declared: problem.Constraints, space: NewSpace(problem), stages: problem.Stages()}
	if problem.Staged() {
		a.designSpace = NewSpace(problem.OfDesigns())
	}
	a.latest.Reserve(len(solutions))
	for _, s := range solutions {
		if err := a.Add(s); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// emptied returns an archive without solutions, for a problem with the same variables.
func (a *Archive) emptied(problem Problem) *Archive {
	return &Archive{problem: problem, declared: problem.Constraints, space: a.space, stages: a.stages, designSpace: a.designSpace, source: a.source}
}

// Add records a solution, whose ID must be new. Its design need not be allowed, since the problem may be newer than it.
func (a *Archive) Add(s Solution) (err error) {
	s = s.Clone()
	s.Trial = a.stages.Priced(s.Trial)
	if s.Status == OK && len(s.X) == len(a.problem.Variables) {
		err = a.problem.CheckOutcome(s.Outcome)
		if s.Uncertainty == nil && len(a.problem.Formulas)+len(s.Arrays) > 0 {
			declared := a.problem
			declared.Constraints = a.declared
			s.Outcome, err = declared.Complete(s.X, s.Outcome)
		}
		if err != nil {
			return fmt.Errorf("evaluation %d: %w", s.ID, err)
		}
	}
	return a.add(&s, nil, DesignKey{})
}

// add is Add for a checked outcome, of a design whose place u and key are known unless u is nil.
func (a *Archive) add(s *Solution, u []float64, key DesignKey) error {
	outside, err := a.space.Outside(s.X)
	if err != nil {
		return fmt.Errorf("evaluation %d: %w", s.ID, err)
	}
	at, taken := a.position(s.ID)
	if taken || s.ID < 1 {
		return fmt.Errorf("evaluation %d: IDs must be positive and distinct", s.ID)
	}
	a.conform(s)
	a.learnSizes(s)
	a.solutions = inserted(a.solutions, at, *s)
	if s.Cost > 0 {
		a.calls++
		a.spent += s.Cost
		if !s.Status.Failure() {
			a.successes++
		}
	}
	if s.Status == Incomplete && voided(*s) {
		return nil // its design is as good as untried
	}
	if outside {
		a.addOutside(s)
		return nil
	}
	if u == nil {
		u = a.valueSlab.Take(len(s.X))
		key = a.space.Locate(u, s.X)
	}
	a.compareRepeat(s, key)
	a.latest.Raise(key, s.ID)
	a.addPoint(s, u)
	if s.Status.Failure() {
		a.failed = insertID(a.failed, s.ID)
	}
	return nil
}

func insertID(ids []int, id int) []int {
	at, _ := slices.BinarySearch(ids, id)
	return slices.Insert(ids, at, id)
}

// addPoint returns the new point of an evaluation, or nil if that gave no values.
func (a *Archive) addPoint(s *Solution, u []float64) *Point {
	f, g := s.F, s.G
	if s.Status != OK {
		if len(s.Partial) == 0 {
			return nil
		}
		f, g = a.problem.Arrange(s.Partial)
	}
	p := &a.pointSlab.Take(1)[0]
	p.ID = s.ID
	p.U = u
	p.F = a.valueSlab.Take(len(f))
	p.G = a.problem.limited(f, g)
	p.Operator, p.Origin = s.Operator, s.Origin
	p.Cell = a.space.Cell(u)
	for i := range f {
		p.F[i] = a.problem.Objectives[i].Minimized(f[i])
	}
	if s.Status != OK {
		at, _ := slices.BinarySearchFunc(a.partial, s.ID, func(p *Point, id int) int { return p.ID - id })
		a.partial = slices.Insert(a.partial, at, p)
		p.Violation = math.Inf(1)
		return p
	}
	p.Arrays = s.Arrays
	p.Violation = a.problem.Violation(g)
	at, _ := a.pointPosition(s.ID)
	a.points = inserted(a.points, at, p)
	return p
}

// Partial returns the evaluations that gave only some outputs, with NaN for the others.
func (a *Archive) Partial() []*Point { return a.partial }

// Problem returns the problem that the evaluations belong to. It is Noisy once two calls
// of one design have disagreed, and its arrays have their Size once a call has succeeded. Its lists are shared: read them only.
func (a *Archive) Problem() Problem { return a.problem }

// Space returns the problem's space.
func (a *Archive) Space() *Space { return a.space }

// Solutions returns every evaluation, failures included.
func (a *Archive) Solutions() []Solution {
	solutions := make([]Solution, len(a.solutions))
	for i := range solutions {
		solutions[i] = a.solutions[i].Clone()
	}
	return solutions
}

// Records is Solutions without the copy, which is as large as the extra outputs. Read them only, and before the next Add.
func (a *Archive) Records() []Solution { return slices.Clip(a.solutions) }

// Len returns the number of evaluations.
func (a *Archive) Len() int { return len(a.solutions) }

// Calls returns the number of evaluations that have a Cost. Without levels, that is how much of the budget is spent.
func (a *Archive) Calls() int { return a.calls }

// Points returns the successful evaluations. Those that are Outside are listed
// only once another is not, so that any points at all have a Best.
func (a *Archive) Points() []*Point {
	if a.outside == len(a.points) {
		return nil
	}
	return a.points
}

// Failures returns the places of the newest n designs whose latest evaluation failed or timed out.
func (a *Archive) Failures(n int) (places [][]float64) {
	for _, id := range slices.Backward(a.failed) {
		if len(places) == n {
			break
		}
		s := a.find(id)
		if u := a.space.Encode(s.X); a.latest.Get(KeyOf(u)) == id {
			places = append(places, u)
		}
	}
	return places
}

// Solution returns the evaluation with an ID, if there is one.
func (a *Archive) Solution(id int) (Solution, bool) {
	if s := a.find(id); s != nil {
		return s.Clone(), true
	}
	return Solution{}, false
}

// find returns the archive's own record of an evaluation, or nil.
func (a *Archive) find(id int) *Solution {
	if at, found := a.position(id); found {
		return &a.solutions[at]
	}
	return nil
}

// PointsOf returns the successful evaluations among those with the given IDs, except any that are Outside.
func (a *Archive) PointsOf(ids []int) []*Point {
	return a.appendPoints(make([]*Point, 0, len(ids)), ids)
}

func (a *Archive) appendPoints(points []*Point, ids []int) []*Point {
	for _, id := range ids {
		if at, found := a.pointPosition(id); found && !a.points[at].Outside {
			points = append(points, a.points[at])
		}
	}
	return points
}

// Find returns the latest evaluation of the valid design x, if there is one.
func (a *Archive) Find(x []float64) (Solution, bool) {
	return a.Solution(a.latest.Get(KeyOf(a.space.Encode(x))))
}

// Feasible reports whether an evaluation succeeded and met every bound and constraint.
func (a *Archive) Feasible(s Solution) bool {
	return s.Status == OK && a.problem.Violation(s.G) == 0 && (len(a.excluded) == 0 || a.problem.Check(s.X) == nil)
}

// Front returns the feasible, non-dominated solutions, best in the first
// objective first. With nothing feasible it is empty: see LeastViolating.
// With conditions, a design competes only with those under like conditions. With cases or levels, it is the front of [Archive.Designs].
func (a *Archive) Front() []Solution {
	a = a.Designs()
	return a.frontOf(a.points)
}

func (a *Archive) frontOf(points []*Point) []Solution {
	best := lists.Keep(Best(points), func(p *Point) bool { return p.Violation == 0 })
	if len(best) == 0 {
		return nil
	}
	slices.SortStableFunc(best, func(p, q *Point) int { return slices.Compare(p.F, q.F) })
	return a.solutionsOf(best)
}

// LeastViolating returns up to n successful solutions within the bounds, nearest to feasible first.
func (a *Archive) LeastViolating(n int) []Solution {
	a = a.Designs()
	points := slices.DeleteFunc(slices.Clone(a.points), func(p *Point) bool { return p.Outside })
	slices.SortStableFunc(points, func(p, q *Point) int { return cmp.Compare(p.Violation, q.Violation) })
	return a.solutionsOf(points[:min(max(n, 0), len(points))])
}

func (a *Archive) solutionsOf(points []*Point) []Solution {
	solutions := make([]Solution, len(points))
	for i, p := range points {
		solutions[i], _ = a.Solution(p.ID)
	}
	return solutions
}

func (a *Archive) position(id int) (int, bool) {
	// IDs seldom have gaps, so the search is seldom needed.
	switch n := len(a.solutions); {
	case n == 0 || id > a.solutions[n-1].ID:
		return n, false
	case id < 1: // which stands for none
		return 0, false
	case id <= n && a.solutions[id-1].ID == id:
		return id - 1, true
	}
	return slices.BinarySearchFunc(a.solutions, id, func(s Solution, id int) int { return s.ID - id })
}

func (a *Archive) pointPosition(id int) (int, bool) {
	n := len(a.points)
	if n == 0 || id > a.points[n-1].ID {
		return n, false
	}
	// Most look-ups are of recent points, with no failure since.
	if at := n - 1 - (a.points[n-1].ID - id); at >= 0 && at < n && a.points[at].ID == id {
		return at, true
	}
	return slices.BinarySearchFunc(a.points, id, func(p *Point, id int) int { return p.ID - id })
}

// FrontGiven returns the part of the Front under conditions like the given ones: those in the cell of the nearest evaluation.
// Each of its designs was measured under conditions of its own.
func (a *Archive) FrontGiven(given Given) []Solution {
	a = a.Designs()
	points := lists.Keep(a.points, func(p *Point) bool { return !p.Outside })
	if len(points) == 0 || len(a.space.Conditions()) == 0 {
		return a.Front()
	}
	wanted := given.Place(points[0].U)
	cell := a.space.Cell(wanted)
	if !slices.ContainsFunc(points, func(p *Point) bool { return p.Cell == cell }) {
		cell = points[lists.Nearest(lists.Map(Places(points), a.space.Setting), a.space.Setting(wanted), 1)[0]].Cell
	}
	return a.frontOf(lists.Keep(points, func(p *Point) bool { return p.Cell == cell }))
}
