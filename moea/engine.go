package moea

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/slab"
	"github.com/paretogen/paretogen/moea/internal/hashing"
	"github.com/paretogen/paretogen/moea/record"
)

// Config assembles an Engine.
type Config struct {
	Problem   Problem
	Selection Selection
	Operator  Operator
	// Population is the number of survivors, at least 2.
	Population int
	// Initial is the number of designs before breeding starts: those of Start, then a Latin hypercube.
	Initial int
	// Start lists designs that the user already knows.
	Start []KnownDesign
	// Batch is the number of designs bred at a time.
	Batch int
	// MostBatch, if larger, lets the batch grow to it by multiples of Batch, as the calls mount up.
	MostBatch int
	// Budget limits the evaluator's calls, failures included. With levels, it limits their cost, in calls of the last one. 0 sets no limit.
	Budget int
	// Retries is how many more calls a failed design gets, in the following batches.
	Retries int
	Seed    uint64
	// Settings describes Selection and Operator. A state saved under other settings is not used.
	Settings string
	// Store, if set, keeps the run. The engine resumes whatever it holds.
	Store Store
	// Observer, if set, is called after each evaluation is recorded, never concurrently.
	Observer func(Event)
}

// An Event reports one recorded evaluation.
type Event struct {
	Solution Solution
	// Archive includes the solution. It may be read only during the call.
	Archive *Archive
}

// An Engine hands out designs with Ask and takes their results with Tell.
//
// If every trial of one Ask is told before the next, the designs depend only
// on the configuration and the results: not on the order of the results, on
// the budget, or on a restart from the Store. An Engine is not safe for concurrent use.
type Engine struct {
	config  Config
	archive *Archive
	state   state
	// queue holds the rest of the current batch, which has no IDs yet.
	queue []plan
	room  []plan // the last batch's storage, for the next
	// pending holds the trials that are handed out and have no result.
	pending pendingPlans
	// unclaimed lists the pending trials that nobody is working on, for Ask to hand out again.
	unclaimed []int
	// planned holds the designs that are pending or queued.
	planned hashing.Set
	weights []Weight
	// aside holds the results that a person has set aside.
	aside []Solution
	// labels holds the extras of the known designs that await evaluation.
	labels map[DesignKey]map[string]json.RawMessage
	// Designs and results have a slab each, since results may arrive while a batch is bred.
	designs, results slab.Slab[float64]
	offspring        candidateBuffer
}

// NewEngine returns an engine, with whatever config.Store holds already loaded.
func NewEngine(config Config) (*Engine, error) {
	archive, err := NewArchive(config.Problem)
	if err != nil {
		return nil, err
	}
	config.Problem = archive.problem
	if config.Selection == nil || config.Operator == nil {
		return nil, errors.New("the engine needs a Selection and an Operator")
	}
	if err := errors.Join(
		atLeast("population", config.Population, 2), atLeast("initial", config.Initial, 1), atLeast("batch", config.Batch, 1),
		atLeast("budget", config.Budget, 0), atLeast("retries", config.Retries, 0),
	); err != nil {
		return nil, err
	}
	if err := archive.space.CheckRules(); err != nil {
		return nil, err
	}
	e := &Engine{config: config, archive: archive}
	e.reserve()
	e.state = state{Settings: e.settings(), NextID: 1, Memory: Memory{}}
	if err := checkStart(config.Problem, config.Start); err != nil {
		return nil, err
	}
	e.noteLabels()
	if config.Store != nil {
		if err := e.resume(); err != nil {
			return nil, err
		}
	}
	if err := e.importStart(); err != nil {
		return nil, err
	}
	return e, nil
}

func atLeast(name string, value, least int) error {
	if value < least {
		return fmt.Errorf("%s is %d; it must be at least %d", name, value, least)
	}
	return nil
}

// Archive returns every evaluation so far. Add to it only through the engine.
func (e *Engine) Archive() *Archive { return e.archive }

// Selection returns the engine's survival and mating, for drivers that keep their own population.
func (e *Engine) Selection() Selection { return e.config.Selection }

// Notes returns what the search has had to report, such as fall-backs.
func (e *Engine) Notes() []Note { return slices.Clone(e.state.Notes) }

// Weights returns the history of the priors' weights, oldest first.
func (e *Engine) Weights() []Weight { return slices.Clone(e.weights) }

// Population returns the survivors of the results so far, lowest rank first.
func (e *Engine) Population() []*Point {
	g, _ := e.nextGeneration()
	return PointsIn(g.Population)
}

// Pending returns the trials that are handed out and have no result, in order of ID.
func (e *Engine) Pending() []Trial { return cloneTrials(trialsOf(e.pending.plans)) }

// Ask hands out n trials: first any that were left without a result, then the rest of the current batch, and then a
// newly bred one. There are fewer only once the budget or a finite space is used up.
func (e *Engine) Ask(ctx context.Context, n int) (trials []Trial, _ error) {
	for len(trials) < n {
		more, err := e.ask(ctx, n-len(trials), min(n-len(trials), mostAsked), nil)
		if err != nil {
			e.release(trials)
			return nil, err
		}
		trials = append(trials, more...)
		if len(more) == 0 {
			break
		}
	}
	return cloneTrials(trials), nil
}

// mostAsked bounds one breeding, however many designs are asked for.
const mostAsked = 1000

// AskBatch hands out as many trials as the search would make before it learns again, which is what Run does. There are none when Ask has none.
func (e *Engine) AskBatch(ctx context.Context) ([]Trial, error) {
	trials, err := e.ask(ctx, math.MaxInt, 0, nil)
	return cloneTrials(trials), err
}

// AskGiven hands out up to n new trials under conditions that nobody chooses, such as today's weather. They are given by
// name, and the search chooses any that are left out. It returns none if the budget is spent, or the rules allow no new design there.
func (e *Engine) AskGiven(ctx context.Context, n int, conditions map[string]float64) ([]Trial, error) {
	given, err := e.config.Problem.OfDesigns().Given(conditions)
	n = min(n, e.allowance()-len(e.unclaimed))
	if err != nil || n <= 0 {
		return nil, err
	}
	e.dropQueue()
	if err := e.breed(ctx, n, given); err != nil {
		return nil, err
	}
	trials, err := e.handOut(n, nil)
	return cloneTrials(trials), err
}

// ask is Ask with the least size of a new batch, and an empty slice for the trials to go in. Their designs are the engine's own.
func (e *Engine) ask(ctx context.Context, n, least int, trials []Trial) ([]Trial, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	n = min(n, e.allowance())
	if n <= 0 {
		return nil, nil
	}
	if len(e.unclaimed) > 0 {
		n = e.affordable(min(n, len(e.unclaimed)), func(k int) float64 { return e.pending.find(e.unclaimed[k]).Cost })
		for _, id := range e.unclaimed[:n] {
			trials = append(trials, e.pending.find(id).Trial)
		}
		e.unclaimed = e.unclaimed[n:]
		return trials, nil
	}
	if len(e.queue) > 0 && e.queue[0].Cost > e.left() {
		e.dropQueue() // it was bred for a larger budget
	}
	if len(e.queue) == 0 {
		if err := e.breed(ctx, least, Given{}); err != nil {
			return nil, err
		}
	}
	return e.handOut(n, trials)
}

// handOut appends up to n trials from the queue.
func (e *Engine) handOut(n int, trials []Trial) ([]Trial, error) {
	n = e.affordable(min(n, len(e.queue)), func(k int) float64 { return e.queue[k].Cost })
	trials = slices.Grow(trials, n)
	for i := range n {
		trials = append(trials, e.issue(&e.queue[i]))
	}
	e.queue = e.queue[n:]
	if err := e.checkpoint(); err != nil {
		e.release(trials)
		return nil, err
	}
	return trials, nil
}

// allowance is how many more trials the budget lets Ask hand out, if they are the cheapest.
func (e *Engine) allowance() int {
	if e.config.Budget == 0 {
		return math.MaxInt
	}
	return int(math.Floor(record.RoundedCost(e.left() / e.archive.stages.Costs[0])))
}

// Submit hands out a trial for a design that the caller chose, even beyond the
// budget. Once told, it is a parent and training data like any other. It is the
// caller who decides whether a design that the archive holds is worth a repeat.
func (e *Engine) Submit(x []float64, operator string) (Trial, error) {
	if err := e.config.Problem.Check(x); err != nil {
		return Trial{}, err
	}
	p := e.planOf(Trial{X: e.designs.Clone(x), Operator: operator})
	if e.planned.Has(p.key) {
		e.queue = slices.DeleteFunc(e.queue, func(queued plan) bool { return queued.key == p.key })
	}
	e.planned.Add(p.key)
	return e.issue(&p).Clone(), nil
}

// Retry hands out a trial for the next call of a failed evaluation's design, even
// beyond the budget. It reports false if the evaluation did not fail, or has had its retries.
func (e *Engine) Retry(id int) (Trial, bool) {
	s := e.archive.find(id)
	if s == nil || !s.Status.Failure() || s.Retry >= e.config.Retries {
		return Trial{}, false
	}
	p := e.planOf(Trial{X: e.designs.Clone(s.X), Operator: s.Operator, Retry: s.Retry + 1})
	e.planned.Add(p.key)
	return e.issue(&p).Clone(), true
}

// SetPopulation makes the evaluations with these IDs the only parents of the
// next batch, and drops what is left of the current one. It serves drivers that
// keep their own population.
func (e *Engine) SetPopulation(ids []int) {
	e.dropQueue()
	e.state.Population = slices.Clone(ids)
	e.state.Imposed = true
}

func (e *Engine) dropQueue() {
	for _, p := range e.queue {
		e.planned.Remove(p.key)
	}
	e.queue = nil
}

// issue gives a trial its ID.
func (e *Engine) issue(p *plan) Trial {
	p.ID = e.state.NextID
	p.Labels = e.labels[p.key]
	e.state.NextID++
	e.state.Fresh = append(e.state.Fresh, p.ID)
	e.pending.add(p)
	return p.Trial
}

// release lets Ask hand out again those of the trials that still have no result.
func (e *Engine) release(trials []Trial) {
	for _, trial := range trials {
		if e.pending.find(trial.ID) != nil {
			e.unclaimed = append(e.unclaimed, trial.ID)
		}
	}
	slices.Sort(e.unclaimed)
	e.unclaimed = slices.Compact(e.unclaimed)
}

// Tell records what came of the pending trial id. An outcome with a missing or
// non-finite value is recorded as a failure, whose other values still train
// the models. If the Store fails, the solution is still in the archive.
func (e *Engine) Tell(id int, report Report) (Solution, error) {
	var s Solution
	if err := e.judge(&s, id, &report); err != nil {
		return Solution{}, err
	}
	err := e.save(&s)
	return s.Clone(), errors.Join(err, e.admit(&s))
}

// judge makes the zero value s the record of a pending trial, which stays pending.
func (e *Engine) judge(s *Solution, id int, report *Report) error {
	p := e.pending.find(id)
	if p == nil {
		return fmt.Errorf("trial %d is not waiting for a result", id)
	}
	s.Trial, s.Duration = p.Trial, report.Duration
	s.Outcome = Outcome{Extra: record.Outputs(report.Extra).Clone(), Log: report.Log, Simulator: report.Simulator}
	s.Extra = WithLabels(s.Extra, e.labels[p.key])
	s.Labels = nil
	if x := report.Rounded; x != nil && e.config.Problem.Check(x) == nil {
		s.X = slices.Clone(x)
	}
	outcome, failure := report.Outcome, report.Err
	if failure == nil {
		outcome, failure = e.config.Problem.Complete(s.X, outcome)
	}
	if failure != nil && outcome.Partial != nil {
		s.Partial = e.config.Problem.Measurements(Outcome{Partial: outcome.Partial})
	}
	if failure == nil || outcome.Partial != nil {
		s.Arrays = soundCopies(outcome.Arrays)
	}
	if s.Conclude(failure); failure == nil {
		s.F = e.results.Clone(outcome.F)
		s.G = e.results.Clone(outcome.G)
	}
	e.archive.conform(s)
	return nil
}

func (e *Engine) save(s *Solution) error {
	if e.config.Store == nil {
		return nil
	}
	if err := e.config.Store.Record(*s); err != nil {
		return fmt.Errorf("saving evaluation %d: %w", s.ID, err)
	}
	return nil
}

// admit moves a trial that has its result to the archive.
func (e *Engine) admit(s *Solution) error {
	p := e.pending.find(s.ID)
	u := p.u
	if !slices.Equal(s.X, p.X) {
		u = nil // the evaluator rounded the design
		if s.Origin == record.Start {
			e.state.Rounded = append(e.state.Rounded, slices.Clone(p.X))
		}
	}
	if err := e.archive.add(s, u, p.key); err != nil {
		return err
	}
	e.pending.settle(p)
	e.planned.Remove(p.key)
	if at, found := slices.BinarySearch(e.unclaimed, s.ID); found {
		e.unclaimed = slices.Delete(e.unclaimed, at, at+1)
	}
	if e.config.Observer != nil {
		e.config.Observer(Event{Solution: s.Clone(), Archive: e.archive})
	}
	return nil
}

func (e *Engine) keyOf(x []float64) DesignKey { return KeyOf(e.archive.space.Encode(x)) }

func (e *Engine) known(key DesignKey) bool {
	return e.planned.Has(key) || e.archive.latest.Get(key) > 0
}
