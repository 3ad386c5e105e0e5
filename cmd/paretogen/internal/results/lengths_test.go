package results

import (
	"strings"
	"testing"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

// meshed has the array flow, of a size that may be 0, and the levels 2 and 3.
func meshed(size int) moea.Problem {
	return moea.Problem{
		Variables:   []moea.Variable{moea.Real("a", 0, 9), moea.Fidelity("mesh", moea.Level{Value: 2, Cost: 1}, moea.Level{Value: 3, Cost: 5})},
		Objectives:  []moea.Objective{moea.Minimize("cost")},
		Constraints: []moea.Constraint{moea.Array("flow", size)},
	}
}

func readTold(content string, problem moea.Problem, held ...moea.Solution) (Told, error) {
	s, err := reshaped(content, problem)
	if err != nil {
		return Told{}, err
	}
	return ReadTold(s, problem, held, nil)
}

func TestEachLevelHasItsOwnLength(t *testing.T) {
	const columns = "a,mesh,cost,flow[0],flow[1],flow[2]\n1,2,7,1,2,\n2,2,8,1,2,\n"
	const lists = "a,mesh,cost,flow\n1,2,7,[1 2]\n2,3,8,[1 2 3]\n3,3,8,[1 2 3]\n4,2,7,[1 2]\n"
	for _, problem := range []moea.Problem{meshed(0), meshed(3)} {
		for content, want := range map[string]string{
			columns:                 "",
			columns + "3,3,9,1,2,3": "",
			lists:                   "",
			columns + "3,3,9,1,2,":  `row 4, column "flow[2]": the length of flow is 2, but 3`,
			lists + "5,2,7,[1 2 3]": `row 6, column "flow": the length of flow is 3, but 2 in row 2`,
			lists + "5,3.0,7,[1 2]": `row 6, column "flow": the length of flow is 2, but 3`,
		} {
			_, err := readArrays(content, problem)
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", content, err, want)
			}
		}
		if _, err := readTold("id,cost,flow\n1,7,[1 2]\n2,8,[1 2 3]\n", problem); err != nil {
			t.Errorf("rows that leave their levels to their ids: %v", err)
		}
	}
}

func TestAWorksheetSuitsEveryLevel(t *testing.T) {
	var text strings.Builder
	err := table.Worksheet(meshed(2), []moea.Trial{{ID: 1, X: []float64{1, 3}}}).WriteCSV(&text)
	if err != nil || !strings.HasPrefix(text.String(), "id,a,mesh,cost,flow\n") {
		t.Errorf("got %q, %v", &text, err)
	}
}
