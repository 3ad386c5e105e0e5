package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func TestAnAnswerThatIsItsReferenceSaysSo(t *testing.T) {
	problem := moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 9), moea.Condition(moea.Real("load", 1, 3))},
		Objectives: []moea.Objective{moea.Minimize("mass")},
	}
	for x, same := range map[float64]bool{4: true, 5: false} {
		note, err := referenceNote(nil, problem, []float64{4, 2}, inverse.Answer{X: []float64{x, 3}})
		if err != nil || strings.Contains(note, "itself") != same {
			t.Errorf("x = %v gave %q, %v", x, note, err)
		}
	}
}

func TestLossesInCasesThatDoNotGovern(t *testing.T) {
	problem := moea.Problem{Objectives: []moea.Objective{moea.Minimize("sag"), moea.Maximize("life")}}
	reference := []inverse.CaseAnswer{
		{Name: "hot", F: []float64{9, 10}, Source: inverse.Evaluated},
		{Name: "cold", F: []float64{5, 30}, Source: inverse.Evaluated},
	}
	own := []inverse.CaseAnswer{
		{Name: "hot", F: []float64{8, 10}, Source: inverse.Evaluated},
		{Name: "cold", F: []float64{6, 20}, Source: inverse.Predicted},
	}
	want := []string{"sag at cold (a predicted 6 against 5)", "life at cold (a predicted 20 against 30)"}
	if got := lossesByCase(problem, own, reference); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAStudyInPlaceOfItsRunNamesTheRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wing.yaml")
	if err := os.WriteFile(path, []byte("name: wing\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := readRun(path); err == nil || !strings.HasSuffix(err.Error(), "wing.db") {
		t.Errorf("got %v", err)
	}
}
