package surrogate

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// With cases or levels, a Surrogate speaks of designs. It asks one of calls in each case, at the last level, and takes what counts of those.

// staged is what such a surrogate rests on.
type staged struct {
	// goals is the problem of the calls.
	goals  moea.Problem
	stages moea.Stages
	// levels holds the surrogate of the calls at each level, or nil if none has succeeded. top is the last that there is, and topLevel its position.
	levels   []*Surrogate
	top      *Surrogate
	topLevel int
	// failures holds what is known of each level's.
	failures []levelFailures
	// places and features hold what each case adds to those of a design, at the top's level.
	places, features [][]float64
	// active lists the cases in which candidates are predicted, and governing those that may govern near the focus, or anywhere without one.
	active, governing []int
	// unlike says for each output how independent its errors in two cases are taken to be, from 0 to 1.
	unlike []float64
	// untested is nil unless the last level has no result yet. It then holds the doubt that this adds to each output.
	untested []float64
}

// mostSurveyed bounds the designs that show which cases govern, and mostGoverning the cases that are taken to.
const mostSurveyed, mostGoverning = 48, 12

// A surveyed design votes for its worst case in each output, and for the next if that is within voteReach deviations.
const voteReach = 0.5

// fitStaged returns the surrogate of the designs whose calls an archive holds.
func fitStaged(ctx context.Context, calls *moea.Archive, options Options) (*Surrogate, error) {
	sketches := calls.Sketches()
	t := &staged{goals: calls.Problem(), stages: calls.Stages()}
	s := &Surrogate{problem: t.goals.OfDesigns(), space: sketches.Space(), screened: fenced{Screened: Screen(sketches)}, staged: t}
	if err := t.fitLevels(ctx, calls, options, &s.state); err != nil {
		return nil, err
	}
	if t.top == nil || len(s.screened.Sound) == 0 {
		return nil, errors.New("there is no successful evaluation to learn from")
	}
	s.success = t.top.success
	some := s.space.Decode(s.screened.Sound[0].U)
	for c := range t.stages.Cases {
		place := t.top.space.Encode(t.stages.Call(some, moea.Stage{Case: c, Level: t.topLevel}))
		t.places = append(t.places, place[s.space.Dim():])
		t.features = append(t.features, t.top.space.Features(place)[s.space.FeatureCount():])
		t.active = append(t.active, c)
	}
	if t.topLevel < t.stages.Last() {
		t.untested = untestedDoubts(t.top)
	}

	learned := map[moea.DesignKey]bool{}
	for _, level := range t.levels {
		for _, p := range level.trainingOrNone() {
			learned[moea.KeyOf(p.U[:s.space.Dim()])] = true
		}
	}
	s.training = lists.Keep(s.screened.Sound, func(p *moea.Point) bool { return learned[moea.KeyOf(p.U)] })
	surveyed := s.screened.Sound
	if options.Focus != nil {
		surveyed = slices.Concat(options.Focus, surveyed[len(surveyed)*9/10:])
	}
	t.survey(moea.Places(lists.Evenly(surveyed, mostSurveyed)))
	if options.Focus != nil {
		t.active = t.governing
	}
	return s, nil
}

// Narrowed returns a surrogate that is quicker if there are many cases, since it predicts only those that govern the known designs.
// It may miss the worst case of another design, so it serves to find designs, and not to judge them.
func (s *Surrogate) Narrowed() *Surrogate {
	if s.staged == nil || len(s.staged.active) <= mostGoverning {
		return s
	}
	narrow := *s
	narrow.staged = new(*s.staged)
	narrow.staged.active = s.staged.governing
	return &narrow
}

// calls returns the surrogate of single calls at the last level.
func (s *Surrogate) calls() *Surrogate {
	if s.staged != nil {
		return s.staged.top
	}
	return s
}

func (s *Surrogate) trainingOrNone() []*moea.Point {
	if s == nil {
		return nil
	}
	return s.training
}

// fitLevels fits each level's calls in turn. Each may build on the levels before it, and the first on past runs.
func (t *staged) fitLevels(ctx context.Context, calls *moea.Archive, options Options, state *State) error {
	count := len(t.stages.Costs)
	t.levels, state.Levels = make([]*Surrogate, count), make([]State, count)
	lower, err := fitPast(ctx, options, state)
	if err != nil {
		return err
	}
	focus := map[moea.DesignKey]bool{}
	for _, p := range options.Focus {
		focus[moea.KeyOf(p.U)] = true
	}
	for level := range count {
		archive := calls.Level(level)
		t.failures = append(t.failures, levelFailures{calls: archive.Len(), failsOn: calls.FailsOn(level)})
		if len(archive.Points()) == 0 {
			continue
		}
		own := options
		own.Light = true // the distance of one case's objectives says little of the design's
		own.Warm = State{}
		if len(options.Warm.Levels) == count {
			own.Warm = options.Warm.Levels[level]
		}
		if options.Focus != nil {
			own.Focus = append([]*moea.Point{}, lists.Keep(archive.Points(), func(p *moea.Point) bool { return focus[moea.KeyOf(p.U[:t.goals.Designed()])] })...)
		}
		if t.top, err = fitCalls(ctx, archive, own, lower); err != nil {
			return err
		}
		t.levels[level], t.topLevel = t.top, level
		state.Levels[level] = t.top.state
		lower = append(lower, newSource(t.top, level))
	}
	return nil
}

// untestedDoubts returns how far each output may lie from a level's, while nothing shows how the next relates to it: a quarter of its spread.
func untestedDoubts(s *Surrogate) (doubts []float64) {
	for i := range s.derivation.origin {
		values := lists.Map(s.training, func(p *moea.Point) float64 { return p.Output(i) })
		slices.Sort(values)
		doubts = append(doubts, (values[len(values)*3/4]-values[len(values)/4])/4)
	}
	return doubts
}

// survey learns from some designs how alike the cases are, and which govern. In a mean, all do.
func (t *staged) survey(places [][]float64) {
	t.governing = t.active
	predictions := t.inCases(places, t.active)
	t.unlike = make([]float64, len(t.top.derivation.origin))
	if len(t.active) == 1 {
		return
	}
	for i := range t.unlike {
		medians := func(c int) []float64 {
			return lists.Map(predictions, func(cases []Prediction) float64 { return cases[c].output(i).At(0) })
		}
		for c := range t.active {
			alike := stat.Correlation(medians(c), medians((c+1)%len(t.active)), nil)
			if math.IsNaN(alike) {
				alike = 0
			}
			t.unlike[i] += math.Sqrt(max(1-alike*alike, 0)) / float64(len(t.active))
		}
	}
	if slices.ContainsFunc(t.goals.Objectives, func(o moea.Objective) bool { return o.Mean }) {
		return
	}
	votes := make([]float64, len(t.active))
	for _, cases := range predictions {
		for i := range t.unlike {
			for _, side := range t.sidesOf(i) {
				for _, c := range contenders(outputOf(cases, i), side, voteReach, t.following(i, 2)) {
					votes[c]++
				}
			}
		}
		if c := lists.Lowest(len(cases), 1, func(c int) float64 { return cases[c].Success })[0]; cases[c].Success < 1 {
			votes[c]++
		}
	}
	t.governing = lists.Keep(lists.Lowest(len(votes), mostGoverning, func(c int) float64 { return -votes[c] }), func(c int) bool { return votes[c] > 0 })
}

// following returns how many cases are worth following for an output, up to some number. One will do if it moves alike in all.
func (t *staged) following(output, most int) int {
	const alike = 0.01
	if t.unlike[output] < alike {
		return 1
	}
	return most
}

// sidesOf returns the directions in which an output gets worse: 1 for up and -1 for down. One without limits has none.
func (t *staged) sidesOf(output int) (sides []float64) {
	k := output - len(t.goals.Objectives)
	if k < 0 {
		return []float64{1}
	}
	limit := t.goals.Limits()[k]
	if !math.IsInf(limit.Max, 1) {
		sides = append(sides, 1)
	}
	if !math.IsInf(limit.Min, -1) {
		sides = append(sides, -1)
	}
	return sides
}

func outputOf(cases []Prediction, i int) []Estimate {
	return lists.Map(cases, func(p Prediction) Estimate { return *p.output(i) })
}

// contenders returns the positions of up to some estimates that may be the farthest to one side, if each errs by a normal score of reach.
func contenders(estimates []Estimate, side, reach float64, most int) []int {
	lead := slices.Max(lists.Map(estimates, func(e Estimate) float64 { return side * e.At(-side*reach) }))
	hopes := lists.Map(estimates, func(e Estimate) float64 { return side * e.At(side*reach) })
	return lists.Keep(lists.Lowest(len(hopes), most, func(c int) float64 { return -hopes[c] }), func(c int) bool { return hopes[c] >= lead })
}

// inCases returns for each design a prediction in each of some cases. A call that has been made has its result.
func (t *staged) inCases(places [][]float64, cases []int) [][]Prediction {
	var calls [][]float64
	for _, u := range places {
		for _, c := range cases {
			calls = append(calls, slices.Concat(u, t.places[c]))
		}
	}
	predictions := t.top.Predict(calls)
	for k, call := range calls {
		p := &predictions[k]
		if d := t.top.byKey[moea.KeyOf(call)]; t.untested != nil {
			for i, doubt := range t.untested {
				if e := p.output(i); e.sd > 0 {
					*e = e.Widened(doubt)
				}
			}
		} else if d != nil && d.complete() {
			*p = t.top.Means(d.points[:1])[0].Prediction
			continue
		}
		p.Success = min(p.Success, t.lastChance(call))
	}
	return slices.Collect(slices.Chunk(predictions, len(cases)))
}

func (t *staged) allCases() []int {
	cases := make([]int, len(t.places))
	for c := range cases {
		cases[c] = c
	}
	return cases
}

func (t *staged) predict(places [][]float64, cases []int) []Prediction {
	return lists.Map(t.inCases(places, cases), t.overall)
}

// means is Surrogate.Means, in all cases.
func (t *staged) means(points []*moea.Point) (means []Mean) {
	for k, p := range t.predict(moea.Places(points), t.allCases()) {
		point := *points[k]
		expected := p.Point(t.goals, point.U)
		point.F, point.G, point.Spans = expected.F, expected.G, expected.Spans
		if !point.Outside {
			point.Violation = expected.Violation
		}
		repeats := math.MaxInt
		for _, context := range t.places {
			count := 0
			if d := t.top.byKey[moea.KeyOf(slices.Concat(point.U, context))]; d != nil && t.untested == nil {
				count = len(d.points)
			}
			repeats = min(repeats, count)
		}
		means = append(means, Mean{&point, p, repeats})
	}
	return means
}

// pending is Surrogate.Pending. Each design is taken to be called in the case that governs the most.
func (t *staged) pending(ctx context.Context, places [][]float64) (_ *staged, err error) {
	calls := make([][]float64, len(places))
	for k, cases := range t.inCases(places, t.active) {
		calls[k] = slices.Concat(places[k], t.places[t.active[t.leading(cases)]])
	}
	after := *t
	after.top, err = t.top.Pending(ctx, calls)
	return &after, err
}

func (t *staged) leading(cases []Prediction) int {
	values := lists.Map(cases, func(p Prediction) []float64 { return slices.Concat(t.goals.Reported(At(p.F, 0), At(p.G, 0))) })
	return t.goals.Leading(values, t.goals.Governing(values))
}

// beside is Surrogate.Beside.
func (t *staged) beside(centre []float64, places [][]float64) []Prediction {
	byCase := lists.Map(t.places, func(context []float64) []Prediction {
		call := func(u []float64) []float64 { return slices.Concat(u, context) }
		var measured *moea.Point
		if d := t.top.byKey[moea.KeyOf(call(centre))]; d != nil && d.complete() && t.untested == nil {
			measured = d.first()
		}
		return t.top.Beside(call(centre), measured, lists.Map(places, call))
	})
	predictions := make([]Prediction, len(places))
	for q := range predictions {
		predictions[q] = t.overall(lists.Map(byCase, func(own []Prediction) Prediction { return own[q] }))
	}
	return predictions
}

// InCases returns what is expected of a valid design in each of the problem's cases, at the last level. A plain problem has one case.
func (s *Surrogate) InCases(place []float64) []Prediction {
	if s.staged == nil {
		return s.Predict([][]float64{place})
	}
	return s.staged.inCases([][]float64{place}, s.staged.allCases())[0]
}
