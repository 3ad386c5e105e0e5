package results

import (
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestAnExportOfCallsNeedsItsCasesAndLevels(t *testing.T) {
	const export = "id,a,case,load,mesh,cost,call_cost,status,feasible,operator,error\n" +
		"1,1,light,1,2,7,0.2,ok,true,initial,\n2,2,heavy,3,2,8,0.2,ok,true,initial,\n" +
		"3,3,light,1,3,9,1,ok,true,initial,\n4,4,heavy,3,3,9,1,ok,true,initial,\n"
	a, mesh := meshed(0).Variables[0], meshed(0).Variables[1]
	load := moea.Catalogue("load", 1, 3)
	for want, variables := range map[string][]moea.Variable{
		"several cases":  {a, mesh},
		"several levels": {a, moea.ByCase(load)},
		"":               {a, load, mesh},
	} {
		problem := moea.Problem{Variables: variables, Objectives: []moea.Objective{moea.Minimize("cost")}}
		_, err := readArrays(export, problem)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("with %v the error is %v, and should say %q", problem.VariableNames(), err, want)
		}
	}
}
