package tune_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/tune"
)

type (
	wall struct {
		Owner   string
		Coated  bool
		Ribs    []int
		WallGap float64
	}
	figures struct {
		Sag       [2]float64
		Stiffness float64
	}
)

func savedWall(t *testing.T) *answer.Advisor {
	t.Helper()
	problem := moea.Problem{
		Variables:   append([]moea.Variable{moea.Real("wall_gap", 1, 5), moea.Choice("coated", "true", "false")}, moea.Sized(moea.Int("ribs", 0, 300), 2)...),
		Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("stiffness")},
		Constraints: []moea.Constraint{moea.Output("sag")},
	}
	simulate := moea.ArrayFunc(func(_ context.Context, x []float64) (map[string][]float64, error) {
		return map[string][]float64{"mass": {x[0]*x[0] + x[1] + x[2]/100}, "stiffness": {x[0] + x[3]/100}, "sag": {x[0], -x[0]}}, nil
	})
	result, err := paretogen.Optimize(t.Context(), problem, simulate, paretogen.Options{Budget: 20, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	advisor, err := result.Advisor(t.Context(), inverse.AdvisorOptions{})
	if err == nil {
		err = modelfile.Write(&file, advisor)
	}
	if err == nil {
		advisor, err = modelfile.Read(t.Context(), &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return advisor
}

func loadError[S, M any](advisor *answer.Advisor) error {
	_, err := tune.Study[S, M]{}.Load(advisor)
	return err
}

func TestASavedModelAnswersInTheCallersStructs(t *testing.T) {
	advisor := savedWall(t)
	study := tune.Study[wall, figures]{Current: wall{Owner: "me"}}
	model, err := study.Load(advisor)
	if err != nil {
		t.Fatal(err)
	}
	same := func(w wall, x []float64) bool {
		return w.Owner == "me" && w.WallGap == x[0] && w.Coated == (x[1] == 0) && slices.Equal(w.Ribs, []int{int(x[2]), int(x[3])})
	}
	q := inverse.Query{Near: map[string]float64{"mass": 9, "stiffness": 6}}
	want, _ := advisor.Answer(t.Context(), q)
	got, err := model.Query(t.Context(), q)
	sag := want.Curves["sag"]
	if err != nil || !same(got.Settings, want.X) || got.Metrics != (figures{[2]float64(sag.Values), want.F[1]}) || got.SD != (figures{[2]float64(sag.SD), want.FSD[1]}) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if again, err := model.Predict(got.Settings); err != nil || again.Metrics != got.Metrics {
		t.Errorf("the answer is predicted as %+v, %v", again, err)
	}
	x, _ := advisor.Design(t.Context(), q.Near, nil)
	if quick, err := model.Settings(t.Context(), q.Near, nil); err != nil || !same(quick, x) {
		t.Errorf("got %+v, %v; want %v", quick, err, x)
	}

	study.Require = map[string]func(wall) bool{"narrow": func(w wall) bool { return w.WallGap < 1.1 }}
	model, _ = study.Load(advisor)
	_, broken := model.Query(t.Context(), q)
	type rounding struct {
		WallGap int
	}
	type narrow struct {
		WallGap float64
		Coated  string
		Ribs    [2]int8
	}
	for want, err := range map[string]error{
		`breaks the rule "narrow"`:            broken,
		`no field for the model's variable`:   loadError[struct{ WallGap float64 }, figures](advisor),
		"would round it":                      loadError[rounding, figures](advisor),
		"300 does not fit the type int8":      loadError[narrow, figures](advisor),
		"field Mas is no output of the model": loadError[wall, struct{ Mas float64 }](advisor),
		"that has 2 values":                   loadError[wall, struct{ Sag float64 }](advisor),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
