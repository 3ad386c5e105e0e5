package results

import (
	"fmt"
	"strings"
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

func TestHeadersWithTheStudysUnits(t *testing.T) {
	problem := pipes(t)
	problem.Units = map[string]string{"area": "mm", "cost": "%", "flow": "l/(m s)"}
	const read = "[1 2] [4 57] map[flow:[3 4]]"
	for content, want := range map[string]string{
		"area[0] (mm),area[1] (mm),cost (%),flow[0] (l/(m s)),flow[1] (l/(m s))\n1,2,57,3,4": read,
		"Area_1 (mm),Area_2 (mm),Cost (%),Flow(1) (l/(m s)),Flow(2) (l/(m s))\n1,2,57%,3,4":  read,
		"area (mm),COST(%),Flow (l/(m s))\n[1 2],57,[3 4]":                                   read,
		"area,Cost (%),cost,flow\n[1 2],9,57,[3 4]":                                          read,
		"area (Mm),cost,flow\n[1 2],57,[3 4]":                                                `no column "area[0]"`,
		"area,cost,flow[0] (mm),flow[1] (mm)\n[1 2],57,3,4":                                  `no column "flow"`,
	} {
		if got := firstResult(content, problem); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", content, got, want)
		}
	}
}

func TestAnElementsNumberIsNoUnit(t *testing.T) {
	problem := pipes(t)
	problem.Units = map[string]string{"cost": "1", "flow": "1"}
	if got := firstResult("area,cost (1),flow(1),flow(2)\n[1 2],57,3,4", problem); got != "[1 2] [4 57] map[flow:[3 4]]" {
		t.Errorf("got %s", got)
	}
}
