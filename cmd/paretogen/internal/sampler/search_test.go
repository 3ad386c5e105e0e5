package sampler

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/paretogen/paretogen/moea/record"
)

// script asks for parameters as an Optuna objective does. One whose value is not proposed gets a random one.
func script(number int, proposal record.Values, rng *rand.Rand) Trial {
	t := Trial{Number: number, State: Complete}
	ask := func(name string, r Range, random any) any {
		value, proposed := proposal[name]
		if !proposed {
			value = random
		}
		t.Parameters = append(t.Parameters, Parameter{Name: name, Value: value, Range: r})
		return value
	}
	choose := func(name string, choices ...string) any {
		return ask(name, Range{Choices: choices}, choices[rng.IntN(len(choices))])
	}
	loss := 0.0
	learn := func(name string) {
		x := ask(name, Range{Max: 1}, rng.Float64()).(float64)
		loss += (x - 0.3) * (x - 0.3)
	}

	learn("rate")
	for i := range int(ask("layers", Range{Min: 1, Max: 3, Step: 1, Whole: true}, float64(1+rng.IntN(3))).(float64)) {
		learn(fmt.Sprint("width ", i))
	}
	if choose("solver", "adam", `"sgd"`) != "adam" && choose("schedule", "fixed", "decay") == "decay" {
		learn("decay")
	}
	t.Values = []*float64{&loss}
	return t
}

func TestTheProblemIsTheScriptsAndItsEngineLasts(t *testing.T) {
	const foreign, own = 60, 30
	s, rng := NewSearch(Study{Objectives: []Objective{{Name: "loss"}}, Seed: 1}), rand.New(rand.NewPCG(1, 2))
	for number := range foreign {
		s.Hear([]Trial{script(number, nil, rng)})
	}
	for number := foreign; number < foreign+own; number++ {
		engine := s.engine
		proposal, err := s.Propose(t.Context(), number)
		if err != nil {
			t.Fatal(err)
		}
		trial := script(number, proposal, rng)
		if len(trial.Parameters) != len(proposal) {
			t.Errorf("the proposal is %v, and the script asks for %v", proposal, trial.Parameters)
		}
		if s.Hear([]Trial{trial}); s.engine == nil || engine != nil && s.engine != engine {
			t.Fatalf("trial %d has the engine built anew", number)
		}
	}
	if calls := s.engine.Archive().Calls(); calls != foreign+own || len(s.engine.Pending()) > 0 {
		t.Errorf("the engine has %d results, and awaits %v", calls, s.engine.Pending())
	}
	for _, d := range s.shape.dimensions {
		want := map[string]string{
			"width 1":  `$env["layers"] > 1`,
			"width 2":  `$env["layers"] > 2`,
			"schedule": `$env["solver"] in ["\"sgd\""]`,
			"decay":    `$env["schedule"] in ["decay"]`,
		}[d.name]
		if d.irregular || (d.when == nil) != (want == "") || d.when != nil && d.when.String() != want {
			t.Errorf("%s is present when %v, want %q", d.name, d.when, want)
		}
	}
}

func TestAnEditedRangeIsReplacedAndAComputedOneJoined(t *testing.T) {
	for want, uppers := range map[float64][]float64{
		2: {9, 9, 2},
		3: {9, 5, 5, 5, 5, 3},
		7: {2, 7, 2, 2, 2, 2, 2},
	} {
		var trials []*Trial
		for _, upper := range uppers {
			trials = append(trials, &Trial{Parameters: []Parameter{{Name: "x", Value: 1.0, Range: Range{Max: upper}}}})
		}
		if got := dimensionOf("x", trials).Max; got != want {
			t.Errorf("after the upper bounds %v, it is %v; want %v", uppers, got, want)
		}
	}
}
