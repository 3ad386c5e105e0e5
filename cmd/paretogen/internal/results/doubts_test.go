package results

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

func TestRepeatsThatDifferAreNoise(t *testing.T) {
	for repeat, want := range map[string]bool{
		"0.5,0.3,2.1": true, "0.5,0.3,2": false, "0.5,0.30000000000000004,2": false, "0.5,failed,3": false, "0.6,0.3,2.1": false,
	} {
		l, _, err := read("x,f,g\n0.5,0.3,2\n1.5,4,5\n"+repeat, moea.Problem{}, Hints{})
		if err != nil || l.Problem.Noisy != want {
			t.Errorf("%s: noisy should be %t (%v)", repeat, want, err)
		}
	}
}

func TestZerosThatWouldLeadAreNeitherDroppedNorBelieved(t *testing.T) {
	const others = "x,f,g,status\n1.5,1.5,2.5,\n2.5,2.1,3.2,\n3.5,3.3,4.7,\n4.5,4.2,5.1,\n"
	for status, want := range map[string]string{"": `row 6, column "f": the value is "0"; every output is 0`, "ok": "6 []", "failed": "6 [6 7]"} {
		_, rows, err := read(others+"0,0,0,"+status+"\n0.1,0,0,"+status, moea.Problem{}, Hints{})
		if got := fmt.Sprint(len(rows.Solutions), rows.Failed, err); !strings.Contains(got, want) {
			t.Errorf("with the status %q: got %s, want %s", status, got, want)
		}
	}
}

func TestToldExtrasAreNoSlipsForVariables(t *testing.T) {
	problem := moea.Problem{Variables: []moea.Variable{moea.Real("x", 0, 1), moea.Real("t1", 0, 1), moea.Real("rate", 0, 1)}, Objectives: goals}
	for column, extra := range map[string]bool{
		"T": true, "pH": true, "T2": true, "x2": true, "date": true, "raet": false, "T_1": false, "rate (1/s)": false,
	} {
		s, err := sheet.Parse("t.csv", []byte("id,f,g,"+column+"\n1,2,3,0.5\n"), sheet.Options{})
		if err != nil {
			t.Fatal(err)
		}
		told, err := ReadTold(s, problem, nil, nil)
		if (err == nil) != extra || extra && string(told.Finished[0].Extra[column]) != "0.5" {
			t.Errorf("%s: got %+v, %v", column, told, err)
		}
		if _, err := ReadTold(s, problem, nil, []string{column}); err != nil {
			t.Errorf("%s is ignored, but: %v", column, err)
		}
	}
}

func TestADesignCalledMaxIsNoSummary(t *testing.T) {
	for last, want := range map[string]int{"max,1.5,9": 4, "Max,3,6": 3, "Total,6,15": 3} {
		_, rows, err := read("mode,f,g\neco,1,4\neco,2,5\nfast,3,6\n"+last, moea.Problem{}, Hints{})
		if err != nil || len(rows.Solutions) != want {
			t.Errorf("%s: got %d rows, want %d (%v)", last, len(rows.Solutions), want, err)
		}
	}
}
