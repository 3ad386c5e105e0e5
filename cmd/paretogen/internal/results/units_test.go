package results

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestPercentSignsUnderTheUnitPercent(t *testing.T) {
	const content = "area[0],area[1],Cost,flow_1,flow_2\n1%,2%,57%,7%,12.5%\n"
	for unit, want := range map[string]string{
		"%":  "[1 2] [12.5 57] map[flow:[7 12.5]]",
		"kg": "[0.01 0.02] [0.125 0.57] map[flow:[0.07 0.125]]",
	} {
		problem := pipes(t)
		problem.Units = map[string]string{"area": unit, "cost": unit, "flow": unit}
		if got := firstResult(content, problem); got != want {
			t.Errorf("in %s: got %s, want %s", unit, got, want)
		}
	}
}

// firstResult describes the first row, or the table's fault.
func firstResult(content string, problem moea.Problem) string {
	rows, err := readArrays(content, problem)
	if err != nil {
		return err.Error()
	}
	s := rows.Solutions[0]
	return fmt.Sprint(s.X, s.F, s.Arrays)
}
