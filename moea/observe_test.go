package moea_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

func bracket(t *testing.T) moea.Problem {
	t.Helper()
	p := moea.Problem{
		Variables:   []moea.Variable{moea.Choice("alloy", "steel", "7075"), moea.Int("ribs", 1, 9), moea.Condition(moea.Real("load", 0, 1))},
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Minimize("cost")},
		Constraints: []moea.Constraint{moea.AtMost("sag", 1)},
		Formulas:    []moea.Formula{moea.Derive("cost", func(_, outputs []float64) float64 { return 2 * outputs[0] }, "mass")},
	}
	steel, err := moea.Among(p.Variables, "alloy", "steel")
	if err != nil {
		t.Fatal(err)
	}
	p.Variables[1].When = steel
	return p
}

func TestObservationsSurviveJSON(t *testing.T) {
	p := bracket(t)
	extra := map[string]json.RawMessage{"curve": []byte("[1, 2.50]"), "heat": []byte("1.50")}
	for name, s := range map[string]moea.Solution{
		"whole":   {Outcome: moea.Outcome{F: []float64{0.1, 0.2}, G: []float64{1.0 / 3}, Extra: extra, Log: "done", Simulator: "v1"}, Status: moea.OK, Duration: 5},
		"partial": {Outcome: moea.Outcome{Partial: map[string]float64{"mass": 3}}, Status: moea.Incomplete, Error: "it has no sag"},
		"crashed": {Outcome: moea.Outcome{Extra: map[string]json.RawMessage{"mass": []byte("1"), "sag": []byte("1")}}, Status: moea.Failed, Error: "no mesh"},
		"pending": {},
	} {
		for _, x := range [][]float64{{0, 4, 1.0 / 7}, {1, 1, 0}} {
			s.Trial = moea.Trial{ID: 3, X: x, Operator: "sbx", Retry: 1}.Classified()
			text := p.Observe(s).JSON()
			var o record.Observation
			if err := json.Unmarshal(text, &o); err != nil {
				t.Fatal(err)
			}
			if _, ribbed := o.Design["ribs"]; ribbed != (x[0] == 0) || o.Context["load"] != x[2] || o.Outputs["cost"] != nil {
				t.Errorf("%s: the observation is %s", name, text)
			}
			if got, err := p.Read(o); err != nil || !reflect.DeepEqual(got, s) {
				t.Errorf("%s: got %+v and %v, want %+v", name, got, err, s)
			}
		}
	}
}

func TestAnotherProblemReadsTheSameObservation(t *testing.T) {
	o := bracket(t).Observe(moea.Solution{
		Trial:   moea.Trial{ID: 1, X: []float64{0, 4, 0.5}},
		Outcome: moea.Outcome{F: []float64{3, 6}, G: []float64{0.25}, Extra: map[string]json.RawMessage{"heat": []byte("70"), "sag": []byte(`"low"`)}},
		Status:  moea.OK,
	})
	other := moea.Problem{
		Variables:  []moea.Variable{moea.Real("load", 0, 2), moea.Choice("ribs", "2", "4")},
		Objectives: []moea.Objective{moea.Minimize("heat"), moea.Maximize("sag")},
	}
	s, err := other.Read(o)
	kept := map[string]json.RawMessage{"alloy": []byte(`"steel"`), "mass": []byte("3"), "extra_sag": []byte(`"low"`)}
	if err != nil || !slices.Equal(s.X, []float64{0.5, 1}) || !slices.Equal(s.F, []float64{70, 0.25}) || !reflect.DeepEqual(s.Extra, kept) {
		t.Errorf("got %+v and %v", s, err)
	}
}

func TestTheBudgetGoesByCost(t *testing.T) {
	config := textbook(4, 10)
	for want, trial := range []moea.Trial{
		{Operator: "last year", Origin: record.Imported},
		{Operator: moea.ImportedOperator, Origin: record.Searched, Cost: 1},
	} {
		trial.ID, trial.X = 1, []float64{0, 0, 0}
		archive, err := moea.NewArchive(config.Problem, moea.Solution{Trial: trial, Outcome: moea.Outcome{F: []float64{1, 2}}, Status: moea.OK})
		if err != nil || archive.Calls() != want {
			t.Errorf("%+v does not cost %d: %v", trial, want, err)
		}
	}
}
