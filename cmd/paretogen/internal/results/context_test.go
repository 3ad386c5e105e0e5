package results

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestARowWithoutADesignKeepsItsContext(t *testing.T) {
	problem := meshed(0)
	problem.Constraints = nil
	problem.Variables = slices.Insert(problem.Variables, 1, moea.ByCase(moea.Catalogue("temp", -10, 80)))
	problem.Cases = []moea.Case{
		{Name: "hot", Values: map[string]float64{"temp": 80}},
		{Name: "cold", Values: map[string]float64{"temp": -10}},
	}
	for content, want := range map[string]string{
		"id,cost\n1,7":                          "[map[]] []",
		"id,case,cost\n1,cold,7\n2,,8":          "[map[temp:-10] map[]] []",
		"id,temp,mesh,cost\n1,80,2,7":           "[map[mesh:2 temp:80]] []",
		"id,mesh,cost\n1,3,7":                   "[map[mesh:3]] []",
		"id,a,case,temp,mesh,cost\n1,,cold,,,7": "[map[temp:-10]] []",
		"id,a,case,mesh,cost\n1,,hot,3,7":       "[map[mesh:3 temp:80]] []",
		"id,case,temp,cost\n1,A7,80,7":          "[map[temp:80]] [case]",
		"id,case,cost\n1,cld,7":                 `column "case": the value is "cld"; it is not a case`,
		"id,case,temp,cost\n1,cold,80,7":        `column "temp": the value is "80"; the case cold has -10`,
		"id,mesh,cost\n1,fine,7":                `column "mesh": the value is "fine"`,
		"id,case,cost\n,cold,7":                 "neither an id nor a design",
	} {
		told, err := readTold(content, problem)
		got := fmt.Sprint(told.Contexts, told.Extras)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", content, got, want)
		}
	}
}
