package eamodel

import (
	"context"
	"fmt"
	"math/rand"
	"reflect"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

// Minimize takes the place of ga.Minimize(newGenome), and needs far fewer evaluations. The GA's own Model goes on breeding, but in place of most
// of its children, a surrogate chooses among many that Mutate and Crossover make. The result is in ga.HallOfFame, and the GA's settings are left as they were.
//
// It minimises what Evaluate returns. If the genome is a [Genome], it minimises each of its objectives instead, and keeps each constraint at or
// below 0. [New] lets the caller name those, declare variables, and read the whole front.
func Minimize(ctx context.Context, ga *eaopt.GA, newGenome func(*rand.Rand) eaopt.Genome, options paretogen.Options) error {
	m, err := New(shaped(1, 0), options)
	if err != nil {
		return err
	}
	m.unshaped = true
	m.program = ga.Model
	m.adoptRates(ga.Model)
	defer func(config eaopt.GAConfig) { ga.GAConfig = config }(ga.GAConfig)
	return ga.Minimize(m.Attach(ctx, ga, newGenome))
}

// adoptRates breeds as the GA's own model does, whose genome may have no real Crossover.
func (m *Model) adoptRates(own eaopt.Model) {
	v := reflect.Indirect(reflect.ValueOf(own))
	if !v.IsValid() || v.Type().PkgPath() != reflect.TypeFor[eaopt.GA]().PkgPath() {
		return
	}
	if rate := v.FieldByName("MutRate"); rate.IsValid() {
		m.MutRate = rate.Float()
	} else {
		m.CrossRate = 0 // it only mutates
	}
	if rate := v.FieldByName("CrossRate"); rate.IsValid() {
		m.CrossRate = rate.Float()
	}
}

func shaped(objectives, constraints int) (p moea.Problem) {
	p.Name = "eaopt"
	for i := range objectives {
		p.Objectives = append(p.Objectives, moea.Minimize(fmt.Sprint("f", i+1)))
	}
	if objectives == 1 {
		p.Objectives[0].Name = "fitness"
	}
	for i := range constraints {
		p.Constraints = append(p.Constraints, moea.AtMost(fmt.Sprint("g", i+1), 0))
	}
	return p
}

// problemFor returns the problem. If that has no shape yet, it takes that of an outcome, and reports whether it has one then.
func (r *run) problemFor(outcome moea.Outcome) (_ moea.Problem, known bool) {
	r.shaping.Lock()
	defer r.shaping.Unlock()
	if r.unshaped && len(outcome.F) > 0 {
		r.problem, r.unshaped = shaped(len(outcome.F), len(outcome.G)), false
	}
	return r.problem, !r.unshaped
}
