// Package tune optimises a struct of settings, such as a service's configuration,
// against a struct of metrics. Field tags state the problem:
//
//	type Settings struct {
//		Workers  int           `tune:"1..64,log"`
//		Timeout  time.Duration `tune:"10ms..2s,step=10ms"`
//		Codec    string        `tune:"none|gzip|zstd"`
//		Level    int           `tune:"values=1|3|9|19" when:"Codec=gzip|zstd"`
//		Prefetch bool          `tune:""`
//		Weights  []float64     `tune:"0..1"` // each element, of as many as the current settings have
//		Traffic  float64       `tune:"100..5000,log" given:""` // a condition, which queries give
//		Address  string        // no tag, so it stays as it is
//	}
//
//	type Metrics struct {
//		Latency time.Duration `tune:"min"`
//		Cost    float64       `tune:"min"`
//		Errors  float64       `tune:"atmost=0.01"`
//		Load    []float64     `tune:"output"` // a curve, which is predicted and which formulas can read
//	}
//
// Wherever a field is given by name, as in a query or a run file, a duration is in seconds.
//
// # Cases and levels
//
// Two more tags mark the fields that say how one call is made, wherever they stand among the settings:
//
//	Mix     string        `tune:"reads|writes" case:""`
//	Clients int           `tune:"values=10|500" case:""`
//	Length  time.Duration `tune:"values=10s|5m" fidelity:"1|30"`
//
// Each combination of the case fields is a case, and one design must stand in all. Limits hold in every case.
// A goal counts in its worst case, or with a tag such as "min,over=mean" by its mean.
// A fidelity lists its levels from the cheapest to the truth, and what a call at each costs. The budget counts calls at the last level.
//
// Measure, Formulas and a [Trial] get the case and the level of their call. A [Design] and Require are about all cases
// at once: there the case fields are as in Current, and the fidelity is the last level.
package tune

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A Study tunes settings of the struct type S for metrics of the struct type M.
type Study[S, M any] struct {
	// Current holds today's settings. They are measured first, and every design is a shallow copy of them, with tuned slices of its own.
	Current S
	// Measure tries some settings. With several workers it is called concurrently.
	Measure func(context.Context, S) (M, error)
	// Require holds, by name, the conditions that settings must meet to be tried or recommended.
	Require map[string]func(S) bool
	// Formulas holds, by the name of a tagged metric, a function that gives it exactly. It
	// is given the settings, and the tagged metrics that have no formula. Measure need not set it.
	Formulas map[string]func(S, M) float64
	// Mixtures names fields that are shares of a whole. An array or a slice stands for its elements.
	Mixtures []moea.Mixture
	// Noisy says that measuring the same settings again gives other metrics.
	Noisy bool
}

// A plan is a study whose tags have been read.
type plan[S, M any] struct {
	Study[S, M]
	problem    moea.Problem
	parameters []parameter
	// others holds the metrics without a tag, which are kept but not used.
	objectives, constraints, others []field
}

// Problem returns the problem that the study states, such as a run file needs.
func (s Study[S, M]) Problem() (moea.Problem, error) {
	p, err := s.plan()
	if err != nil {
		return moea.Problem{}, err
	}
	return p.problem, nil
}

func (s Study[S, M]) plan() (*plan[S, M], error) {
	p := &plan[S, M]{Study: s, problem: moea.Problem{Name: reflect.TypeFor[S]().Name(), Noisy: s.Noisy}}
	settings, settingsErr := fieldsOf(reflect.TypeFor[S](), field{})
	metrics, metricsErr := fieldsOf(reflect.TypeFor[M](), field{})
	if err := errors.Join(settingsErr, metricsErr); err != nil {
		return nil, err
	}
	if err := p.addSettings(settings); err != nil {
		return nil, err
	}
	for _, f := range metrics {
		if err := p.addMetric(f); err != nil {
			return nil, f.fault(err)
		}
	}
	if err := p.addRules(); err != nil {
		return nil, err
	}
	if err := p.addFormulas(); err != nil {
		return nil, err
	}
	return p, p.problem.Validate()
}

// addSettings adds the variables of the tagged fields, and their mixtures.
func (p *plan[S, M]) addSettings(fields []field) error {
	fields, err := contextLast(lists.Keep(fields, func(f field) bool { return f.tagged }))
	if err != nil {
		return err
	}
	for _, f := range fields {
		parameters, err := parametersOf(f, reflect.ValueOf(p.Current), p.problem.Variables)
		if err != nil {
			return f.fault(err)
		}
		for _, parameter := range parameters {
			p.parameters = append(p.parameters, parameter)
			p.problem.Variables = append(p.problem.Variables, parameter.variable)
		}
	}
	for _, m := range p.Mixtures {
		m.Of = slices.Concat(lists.Map(m.Of, p.elementsOf)...)
		p.problem.Mixtures = append(p.problem.Mixtures, m)
	}
	return nil
}

func (p *plan[S, M]) addRules() error {
	designed := p.problem.Designed()
	for _, name := range slices.Sorted(maps.Keys(p.Require)) {
		holds := p.Require[name]
		if holds == nil {
			return fmt.Errorf("the rule %q is nil", name)
		}
		p.problem.Rules = append(p.problem.Rules, moea.Require(name, func(x []float64) bool { return holds(p.settings(x[:designed])) }))
	}
	return nil
}

// elementsOf returns the names of a list's elements, and any other name as it is.
func (p *plan[S, M]) elementsOf(name string) []string {
	elements := lists.Keep(p.problem.Variables, func(v moea.Variable) bool { return v.Array == name })
	if len(elements) == 0 || name == "" {
		return []string{name}
	}
	return lists.Map(elements, func(v moea.Variable) string { return v.Name })
}

// Run measures the current settings, and spends the rest of the budget on finding better ones.
// As with paretogen.Optimize, once the run has started the result is never nil.
func (s Study[S, M]) Run(ctx context.Context, options paretogen.Options) (*Result[S, M], error) {
	if s.Measure == nil {
		return nil, errors.New("the study has no Measure function")
	}
	p, current, err := s.begin(&options)
	if err != nil {
		return nil, err
	}
	result, err := paretogen.Optimize(ctx, p.problem, p, options)
	if result == nil {
		return nil, err
	}
	return &Result[S, M]{Untyped: result, plan: p, current: current}, err
}

// begin makes the current settings the first of a search.
func (s Study[S, M]) begin(options *paretogen.Options) (p *plan[S, M], current []float64, err error) {
	if p, err = s.plan(); err != nil {
		return nil, nil, err
	}
	if current, err = p.vector(s.Current); err != nil {
		return nil, nil, fmt.Errorf("the current settings cannot be the start: %w; change them, or what is allowed", err)
	}
	options.Start = append([]moea.KnownDesign{{X: current}}, options.Start...)
	return p, current, nil
}

// vector returns the design of some settings, whatever their case and level.
func (p *plan[S, M]) vector(settings S) (x []float64, err error) {
	x = make([]float64, p.problem.Designed())
	for j, parameter := range p.parameters[:len(x)] {
		if v := parameter.variable; v.Absent(x) {
			x[j] = v.Min
		} else if x[j], err = parameter.get(reflect.ValueOf(settings)); err != nil {
			return nil, err
		}
	}
	return x, p.problem.OfDesigns().Check(x)
}

// settings returns those of a call, or of a design.
func (p *plan[S, M]) settings(x []float64) S {
	settings := p.Current
	own := reflect.ValueOf(&settings).Elem()
	for j, parameter := range p.parameters {
		if parameter.index == nil { // a model's case or level needs no field
			continue
		}
		// No two designs may share a slice.
		if list := own.FieldByIndex(parameter.index); list.Kind() == reflect.Slice && parameter.element == 0 {
			fresh := reflect.MakeSlice(parameter.list, parameter.size, parameter.size)
			reflect.Copy(fresh, list)
			list.Set(fresh)
		}
		if j < len(x) && !parameter.variable.Absent(x) {
			parameter.set(own, x[j])
		} else if levels := parameter.variable.Fidelity; levels != nil {
			parameter.set(own, levels[len(levels)-1].Value)
		}
	}
	return settings
}

// Evaluate implements moea.Evaluator.
func (p *plan[S, M]) Evaluate(ctx context.Context, trial moea.Trial) (outcome moea.Outcome, err error) {
	metrics, err := p.Measure(ctx, p.settings(trial.X))
	if err != nil {
		return outcome, err
	}
	return p.outcome(metrics), nil
}
