package explorer

import (
	"context"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/runner"
	"github.com/paretogen/paretogen/surrogate"
)

// The kinds of design, which the page draws differently.
const (
	onFront    = "front"
	predicted  = "predicted"
	dominated  = "dominated"
	infeasible = "infeasible"
	failed     = "failed"
	// A result that lacks an output is counted, and not drawn.
	incomplete = "incomplete"
)

// The most designs of each kind that the page is sent, so that its cost does not grow with the run.
const (
	frontShown      = 1500
	dominatedShown  = 1500
	infeasibleShown = 700
	failedShown     = 100
	logBytesShown   = 4000
)

// A view is what the page knows of a run. page/types.d.ts mirrors it.
type view struct {
	Version int `json:"version"`
	// Era changes whenever the run has done more than grow, so that what was said of it before may be untrue.
	Era        int        `json:"era"`
	Name       string     `json:"name"`
	Variables  []variable `json:"variables"`
	Outputs    []output   `json:"outputs"`
	Objectives int        `json:"objectives"`
	Arrays     []array    `json:"arrays"`
	// Cases counts them. Levels and CaseCosts say where the budget went.
	Cases      int            `json:"cases"`
	Levels     []status.Share `json:"levels"`
	CaseCosts  []status.Share `json:"caseCosts"`
	Confidence float64        `json:"confidence"`
	CanVerify  bool           `json:"canVerify"`
	// ByHand says that a person makes the evaluations, and Pending then lists the designs that await one.
	ByHand  bool     `json:"byHand"`
	Pending []design `json:"pending"`
	// Aside says by ID why a result no longer counts.
	Aside map[int]moea.AsideReason `json:"aside"`
	// Noisy says that evaluated designs have estimated means, and appear once however often they were measured.
	Noisy       bool `json:"noisy"`
	Evaluations int  `json:"evaluations"`
	// Counts covers the whole run, and Designs a sample of each kind.
	Counts  map[string]int `json:"counts"`
	Designs []design       `json:"designs"`
	// Start is the knee or, with nothing feasible, the least violating design.
	Start *design `json:"start"`
	// Baseline is today's design. It has no values until it has a result.
	Baseline *design     `json:"baseline"`
	Progress []milestone `json:"progress"`
	// Elapsed is the end of the run on the scale of Progress.
	Elapsed   float64  `json:"elapsed"`
	Operators []credit `json:"operators"`
	Priors    []prior  `json:"priors"`

	archive   *moea.Archive // of designs and not calls, and of estimates if the run is noisy
	front     map[int]bool
	measured  map[int]extremes
	clock     clock
	improving bool
	trend     string
}

type variable struct {
	Name    string    `json:"name"`
	Unit    string    `json:"unit"`
	Min     float64   `json:"min"`
	Max     float64   `json:"max"`
	Log     bool      `json:"log"`
	Whole   bool      `json:"whole"`
	Choices []string  `json:"choices,omitempty"`
	Values  []float64 `json:"values,omitempty"`
	Step    float64   `json:"step"`
	// Given marks a condition, and Optional a variable that some designs lack.
	Given    bool `json:"given"`
	Optional bool `json:"optional"`
	// First is the value of a condition that the page opens with.
	First float64 `json:"first"`
}

// An output is an objective, or a constraint that is neither one nor an array. Objectives come first.
type output struct {
	Name     string   `json:"name"`
	Unit     string   `json:"unit"`
	Maximize bool     `json:"maximize"`
	Target   *float64 `json:"target,omitempty"`
	Log      bool     `json:"log"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`

	place int // among the objectives and then the constraints
}

// A design has a value in X for each variable and, unless it failed, one in Y for each output.
type design struct {
	ID   int       `json:"id"`
	Kind string    `json:"kind"`
	X    []float64 `json:"x"`
	// Absent lists the variables that have no value in it.
	Absent   []int     `json:"absent,omitempty"`
	Y        []float64 `json:"y"`
	SD       []float64 `json:"sd,omitempty"`
	Extremes extremes  `json:"extremes,omitempty"`
	// Breaks says that its values, measured or predicted, break one of the study's constraints.
	Breaks bool `json:"breaks,omitempty"`
	// P is the probability of meeting the constraints and, in an answer, the limits.
	P float64 `json:"p"`
	// Within is the share of parts that do so, if tolerances were given.
	Within *float64 `json:"within,omitempty"`
	// Cell is shared by the designs under like conditions.
	Cell   int     `json:"cell"`
	Detail *detail `json:"detail,omitempty"`
	// Era and Version are those of the view whose models gave an answer.
	Era     int    `json:"era,omitempty"`
	Version int    `json:"version,omitempty"`
	Note    string `json:"note,omitempty"`

	// The rest are for a call that is pending or has failed. Stage names its case and level, and Elapsed is as in a view.
	Stage   string  `json:"stage,omitempty"`
	Elapsed float64 `json:"elapsed,omitempty"`
	Error   string  `json:"error,omitempty"`
	Log     string  `json:"log,omitempty"`
	Folder  string  `json:"folder,omitempty"`
}

type credit struct {
	Operator    string `json:"operator"`
	Evaluations int    `json:"evaluations"`
	Front       int    `json:"front"`
}

type prior struct {
	Name    string      `json:"name"`
	Weights []milestone `json:"weights"`
}

func newView(ctx context.Context, run Run, version int) (*view, error) {
	result, problem := paretogen.NewResult(run.Archive, run.Stored.Seed), run.Archive.Problem()
	archive, err := result.Estimates(ctx)
	if err != nil {
		return nil, err
	}
	v := &view{
		Version: version, Name: problem.Name, Outputs: outputsOf(problem), Objectives: len(problem.Objectives),
		Confidence: run.Confidence, CanVerify: run.Verify != nil, Counts: map[string]int{}, Designs: []design{},
		Noisy: problem.Noisy, Evaluations: run.Archive.Len(),
		Operators: []credit{}, Priors: priorsOf(run.Stored.Weights), archive: archive, front: map[int]bool{}, clock: newClock(run.Archive),
	}
	v.describe(run)
	v.measured = v.measuredExtremes()
	var scale moea.Scale
	if points := archive.Points(); len(points) > 0 {
		scale = moea.NewScale(archive.Problem(), moea.Best(points), points)
		for k, o := range v.Outputs {
			v.Outputs[k].Log = o.Target == nil && (scale.ByRatios(k) || k >= v.Objectives && moea.Knee(points, o.place, moea.AutoLog) > 0)
		}
	}
	front := archive.Front()
	values := make([][]float64, len(front))
	for i, s := range front {
		v.front[s.ID], values[i] = true, problem.Minimized(s.F)
	}
	kinds := map[string][]moea.Solution{}
	for _, s := range archive.Solutions() {
		kind := v.kindOf(s)
		kinds[kind] = append(kinds[kind], s)
	}
	penalties := lists.Keep(kinds[failed], func(s moea.Solution) bool { return s.Error == surrogate.PenaltyError })
	// These count calls: estimates leave out those of a design that also succeeded, and coarse ones.
	kinds[failed] = append(lists.Keep(run.Archive.Records(), func(s moea.Solution) bool { return s.Status.Failure() }), penalties...)
	kinds[incomplete] = lists.Keep(run.Archive.Records(), func(s moea.Solution) bool { return s.Status == moea.Incomplete })
	for kind, solutions := range kinds {
		v.Counts[kind] = len(solutions)
	}
	if start, found := Start(archive); found {
		v.Start = new(v.evaluated(start))
	}
	if s, found := archive.Baseline(); found && s.Status == moea.OK {
		v.Baseline = new(v.evaluated(s))
	} else if x := problem.BaselineDesign(); x != nil {
		v.Baseline = &design{ID: s.ID, Kind: predicted, X: x, Absent: v.absent(x), Y: []float64{}}
	}
	switch {
	case len(problem.Conditions()) > 0: // no one front grows
		v.Progress = []milestone{}
	case v.Objectives == 1:
		v.Progress = records(v.arrivals(), problem.Objectives[0])
	default:
		v.Progress = progress(v.arrivals(), v.clock.end, problem, values)
	}
	if len(front) > frontShown {
		front = lists.Pick(front, pareto.Spread(lists.Map(values, scale.All), frontShown))
	}
	newestFailures := kinds[failed][max(len(kinds[failed])-failedShown, 0):]
	for _, s := range slices.Concat(front, evenly(kinds[dominated], dominatedShown), evenly(kinds[infeasible], infeasibleShown), newestFailures) {
		v.Designs = append(v.Designs, v.evaluated(s))
	}
	for _, c := range result.Contributions() {
		v.Operators = append(v.Operators, credit{c.Operator, c.Evaluations, c.Front})
	}
	return v, nil
}

// describe fills in what needs no ranking of the designs.
func (v *view) describe(run Run) {
	problem := v.archive.Problem()
	first := firstConditions(problem)
	for _, x := range problem.Variables {
		lower, upper := x.Bounds()
		v.Variables = append(v.Variables, variable{x.Name, problem.Unit(x.Name), lower, upper, x.Log, x.Whole(), x.Choices, x.Values, x.Step, x.Given && x.Levels() > 1, x.When != nil, first[x.Name]})
	}
	v.Arrays, v.Cases = v.arrays(), len(run.Archive.Stages().Cases)
	v.Levels, v.CaseCosts, v.Elapsed = []status.Share{}, []status.Share{}, v.clock.end
	if spending := status.SpendingOf(run.Archive, v.archive.Front()); spending != nil {
		v.Levels, v.CaseCosts = append(v.Levels, spending.Levels...), append(v.CaseCosts, spending.Foremost(casesShown)...)
	}
	v.improving, v.trend = status.Improvement(v.archive)
	v.Pending, v.Aside, v.ByHand = []design{}, map[int]moea.AsideReason{}, status.ByHand(run.Stored)
	for _, t := range run.Stored.Pending {
		if v.ByHand {
			v.Pending = append(v.Pending, v.called(t))
		}
	}
	for _, a := range run.Stored.Aside {
		if _, back := run.Archive.Solution(a.ID); !back {
			v.Aside[a.ID] = a.Reason
		}
	}
}

// A standing also says whether more evaluations are likely to gain.
type standing struct {
	status.Standing
	Trend string `json:"trend"`
}

func (v *view) standing(run Run, inUse bool) standing {
	s := standing{Standing: status.Of(run.Stored, inUse)}
	s.Front = v.Counts[onFront]
	if s.Reason != string(runner.SpaceExhausted) {
		s.Improving, s.Trend = v.improving, v.trend
	}
	return s
}

func outputsOf(problem moea.Problem) (outputs []output) {
	for i, o := range problem.Objectives {
		outputs = append(outputs, output{Name: o.Name, Unit: problem.Unit(o.Name), Maximize: o.Maximize, place: i})
		if o.Targeted {
			outputs[i].Target = &o.Target
		}
	}
	for i, c := range problem.Constraints {
		if c.IsArray() {
			continue
		}
		at := outputIndex(outputs, c.Name)
		if at < 0 {
			at, outputs = len(outputs), append(outputs, output{Name: c.Name, Unit: problem.Unit(c.Name), place: len(problem.Objectives) + i})
		}
		if !math.IsInf(c.Min, 0) {
			outputs[at].Min = &c.Min
		}
		if !math.IsInf(c.Max, 0) {
			outputs[at].Max = &c.Max
		}
	}
	return outputs
}

func outputIndex(outputs []output, name string) int {
	return slices.IndexFunc(outputs, func(o output) bool { return o.Name == name })
}

func priorsOf(weights []moea.Weight) []prior {
	priors := []prior{}
	for _, w := range weights {
		at := slices.IndexFunc(priors, func(p prior) bool { return p.Name == w.Prior })
		if at < 0 {
			at, priors = len(priors), append(priors, prior{Name: w.Prior})
		}
		priors[at].Weights = append(priors[at].Weights, milestone{float64(w.Evaluations), w.Value})
	}
	for i, p := range priors {
		priors[i].Weights = evenly(p.Weights, milestones)
	}
	return priors
}

// evenly returns at most n items at equal intervals, from the first to the last. n is at least 2.
func evenly[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	sample := make([]T, n)
	for i := range sample {
		sample[i] = items[i*(len(items)-1)/(n-1)]
	}
	return sample
}

func (v *view) kindOf(s moea.Solution) string {
	switch {
	case s.Status == moea.Incomplete:
		return incomplete
	case s.Status != moea.OK:
		return failed
	case v.front[s.ID]:
		return onFront
	case v.archive.Feasible(s):
		return dominated
	}
	return infeasible
}

// called returns the design of a call, without values.
func (v *view) called(t moea.Trial) design {
	x := t.X[:len(v.Variables)]
	return design{ID: t.ID, X: x, Absent: v.absent(x), Y: []float64{}, Cell: v.cell(x), Stage: v.stageOf(t.X)}
}

// stageOf names the case and the level of a call. A design has neither.
func (v *view) stageOf(x []float64) string {
	if len(x) == len(v.Variables) {
		return ""
	}
	name, stages := staged.Name(v.archive.Source().Problem(), x), v.archive.Stages()
	if level := stages.Of(x).Level; level >= 0 && level < stages.Last() {
		return name + " (coarse)"
	}
	return name
}

func (v *view) evaluated(s moea.Solution) design {
	d := v.called(s.Trial)
	d.Kind = v.kindOf(s)
	if s.Status != moea.OK {
		d.Elapsed = v.clock.after[s.ID]
		_ = json.Unmarshal(s.Extra["workdir"], &d.Folder) // most calls have none
		d.Error, d.Log = s.Error, s.Log[max(len(s.Log)-logBytesShown, 0):]
		return d
	}
	d.Y, d.Extremes = v.byOutput(s.F, s.G), v.measured[s.ID]
	if d.Breaks = d.Kind == infeasible; !d.Breaks {
		d.P = 1
	}
	if u := s.Uncertainty; u != nil {
		d.SD = v.byOutput(u.FSD, u.GSD)
		for i, c := range v.archive.Problem().Constraints {
			if mean := (distuv.Normal{Mu: s.G[i], Sigma: u.GSD[i]}); mean.Sigma > 0 {
				d.P *= mean.CDF(c.Max) - mean.CDF(c.Min)
			}
		}
	}
	return d
}

func (v *view) answered(a inverse.Answer) design {
	d := design{ID: a.ID, Kind: predicted, X: a.X, Absent: v.absent(a.X), Y: v.byOutput(a.F, a.G), SD: v.byOutput(a.FSD, a.GSD), P: a.PFeasible, Note: a.Note, Cell: v.cell(a.X)}
	d.Extremes, d.Breaks = v.extremesOf(a), v.archive.Problem().Violation(a.G) > 0
	if s, found := v.archive.Solution(a.ID); found {
		d.Kind = v.kindOf(s)
	}
	return d
}

func (v *view) cell(x []float64) int { return v.archive.Space().Cell(v.archive.Space().Encode(x)) }

func (v *view) absent(x []float64) (variables []int) {
	for j, value := range v.archive.Problem().Values(x) {
		if value == nil {
			variables = append(variables, j)
		}
	}
	return variables
}

func (v *view) byOutput(f, g []float64) []float64 {
	all, y := slices.Concat(f, g), make([]float64, len(v.Outputs))
	for k, o := range v.Outputs {
		y[k] = all[o.place]
	}
	return y
}
