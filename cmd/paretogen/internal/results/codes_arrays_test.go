package results

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestFailureCodesWithinArrays(t *testing.T) {
	const others = "id,cost,flow,status\n1,7,[-1 2.5 3],\n2,8,[-1 2.6 4],\n3,8,[-1 2.7 5],\n4,8,[-1 2.8 6],\n"
	for content, want := range map[string]string{
		others:                          "{[] []}",
		others + "5,9,[-1 -999 3],":     "{[6] [-999]}flow[1] is -999, which is taken for a failure code",
		others + "5,9,[-1 2 1e30],":     "{[6] [1e+30]}flow[2] is 1e+30, which is taken for a failure code",
		others + "5,9,[-1 -999 3],ok":   "{[] []}",
		others + "5,9,[-1 -998.5 999],": "{[] []}",
	} {
		told, err := readTold(content, pipes(t))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(told.Coded, told.Finished[len(told.Finished)-1].Error); got != want {
			t.Errorf("%s: got %s, want %s", content, got, want)
		}
	}

	held := moea.Solution{Status: moea.OK, Outcome: moea.Outcome{F: []float64{2, 7}, G: []float64{0, 0}, Arrays: map[string][]float64{"flow": {1, 2}}}}
	told, err := readTold("id,cost,flow[0],flow[1]\n2,8,1.5,-999", pipes(t), held)
	if err != nil || told.Finished[0].Status != moea.Failed {
		t.Errorf("beside a held result: got %+v, %v", told, err)
	}
}
