//go:build unix

package e2e

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// The beam sags most under the heavy load, and is most stressed when hot. The coarse mesh doubles both.
const beamScript = `read -r line; echo "$line" >> "$(dirname "$0")/` + callsFile + `"
echo "$line" | awk -F'[:,}]' -v id="$PARETOGEN_ID" -v noise="$1" '{
  w = $2; h = $4; load = $6; temp = $8; e = $10 == 11 ? 2 : 1; srand(id)
  if (w == 4.75 && load == 3) exit 1
  printf "{\"mass\": %.17g, \"sag\": %.17g, \"stress\": %.17g, \"margin\": %.17g}\n", w*h, e*load/(w*h*h)*(1 + noise*rand()), e*temp/100/(w*h), w - load
}'`

const beamStudy = `variables: [{name: w, min: 1, max: 5}, {name: h, min: 1, max: 5, unit: cm}]
objectives: [{name: mass, goal: min, unit: kg}, {name: sag, goal: min}]
constraints: [{name: stress, max: 1}]
cases: [{name: hot, load: 1, temp: 300}, {name: heavy, load: 3, temp: 20}]
fidelity: {name: mesh, values: [11, 31], cost: [1, 10]}
baseline: {w: 3, h: 2}
budget: 16
`

func beam(t *testing.T, noise float64, more string) folder {
	t.Helper()
	f := newFolder(t)
	f.write("sim.sh", beamScript)
	f.write("study.yaml", fmt.Sprintf("%s%sevaluate: {command: [sh, sim.sh, '%v']}\n", beamStudy, more, noise))
	return f
}

func (f folder) rows(args ...string) []record {
	f.Helper()
	return records(f.succeeds(append(args, "--format", "csv")...).stdout)
}

// isTrue checks the outputs with some suffix against the beam's worst case at the fine level.
func (f folder) isTrue(r record, suffix string, share float64) {
	f.Helper()
	w, h := r.number("w"), r.number("h")
	for name, want := range map[string]float64{"mass": w * h, "sag": 3 / (w * h * h), "stress": 3 / (w * h)} {
		if got := r.number(name + suffix); math.Abs(got-want) > share*want {
			f.Errorf("%s%s is %v, and truly %v, in %v", name, suffix, got, want, r)
		}
	}
	f.equal("governing cases", []string{r["sag"+suffix+"_case"], r["stress"+suffix+"_case"]}, []string{"heavy", "hot"})
}

func TestAnswersInCasesAreDesignsAtTheLastLevel(t *testing.T) {
	t.Parallel()
	f := beam(t, 0, "")
	f.succeeds("run", "study.yaml")
	spent := 0.0
	for _, call := range f.rows("export", "study.db") {
		spent += call.number("call_cost")
		f.equal("a call's case and cost", []string{call["case"], call["call_cost"]},
			[]string{map[string]string{"1": "hot", "3": "heavy"}[call["load"]], map[string]string{"11": "0.1", "31": "1"}[call["mesh"]]})
	}
	if spent < 15 || spent > 16.001 {
		t.Errorf("the calls cost %v of a budget of 16", spent)
	}
	front := f.rows("export", "study.db", "--front")
	for _, design := range front {
		f.isTrue(design, "", 1e-12)
	}
	calls := f.rows("export", "study.db", "--front", "--by-case")
	f.equal("the front's calls", len(calls), 2*len(front))
	f.equal("what they govern", column(calls[:2], "governs"), []string{"stress", "sag"})
	for _, design := range f.rows("densify", "study.db", "-n", "3") {
		f.isTrue(design, "", 0.4) // the coarse level, or the other case, is off by half or more
	}
	f.equal("cases of densify", column(f.rows("densify", "study.db", "-n", "2", "--by-case"), "case"), []string{"hot", "heavy", "hot", "heavy"})
	f.equal("variables explained", len(f.rows("explain", "study.db")), 2*3)

	ask := []string{"--best", "mass", "--no-worse-than", "baseline"}
	answer := f.rows(append([]string{"query", "study.db"}, ask...)...)[0]
	if answer.number("sag") > 0.25 || answer.number("mass") >= 6 || answer.number("mass_gain") != 6-answer.number("mass") {
		t.Errorf("against a baseline of mass 6 and sag 0.25, got %v", answer)
	}
	f.contains(f.succeeds(append([]string{"query", "study.db"}, ask...)...).stdout, " cm\n", "kg better (", "mass (kg)", "heavy")

	f.succeeds("fit", "study.db")
	f.write("calls.csv", f.history())
	f.succeeds("learn", "calls.csv", "--study", "study.yaml")
	f.equal("the answer of the model file", f.rows(append([]string{"query", "study.model"}, ask...)...)[0], answer)
	// A table does not say which rows a search has steered, so its outputs may get other scales than the run's.
	learned := f.rows(append([]string{"query", "calls.db"}, ask...)...)[0]
	f.isTrue(learned, "", 0.02)
	if math.Abs(learned.number("mass")/answer.number("mass")-1) > 0.01 {
		t.Errorf("the run answers %v, and its table %v", answer, learned)
	}
	roles := []string{"calls.csv", "--min", "mass,sag", "--at-most", "stress=1"}
	f.contains(f.fails(append([]string{"learn", "-o", "flags.db"}, roles...)...), "--cases and --fidelity")
	roles = append(roles, "--cases", "load,temp", "--fidelity", "mesh", "--costs", "11=1,31=10")
	f.succeeds(append([]string{"learn", "-o", "flags.db"}, roles...)...)
	f.equal("the front by flags", column(f.rows("export", "flags.db", "--front"), "sag"), column(front, "sag"))
	f.succeeds(append([]string{"init", "draft", "--from"}, roles...)...)
	f.contains(f.read("draft/study.yaml"), "{name: heavy, load: 3, temp: 20}", "fidelity: {name: mesh, values: [11, 31], cost: [1, 10]}")

	paid := len(f.calls())
	write := append([]string{"query", "study.db", "--study", "study.yaml", "--write-case", "deck"}, ask...)
	f.succeeds(write...)
	f.contains(f.read("deck/heavy/input.json"), `"h":`+answer["h"], `"temp":20,"mesh":31`)
	f.contains(f.fails(write...), "nothing is overwritten")
	f.equal("calls to write a case", len(f.calls()), paid)
}

func TestVerifyInCasesMakesOnlyTheMissingCalls(t *testing.T) {
	t.Parallel()
	f := beam(t, 0, "")
	f.write("calls.csv", "w,h,case,mesh,mass,sag,stress,margin\n2,2,hot,31,4,0.125,0.75,1\n2,2,heavy,11,4,0.75,0.1,-1\n4,4,heavy,11,16,0.09375,0.025,1\n")
	f.succeeds("learn", "calls.csv", "--study", "study.yaml", "-o", "study.db")
	empty := f.succeeds("export", "study.db", "--front", "--format", "csv")
	f.equal("the front of no complete design", len(records(empty.stdout)), 0)
	f.contains(empty.stderr, "no front yet")
	verify := func(design string, more ...string) []string {
		return append([]string{"predict", "study.db", "--study", "study.yaml", "--verify", "--format", "csv", "--set", design}, more...)
	}
	for range 2 {
		f.isTrue(records(f.succeeds(verify("w=2,h=2")...).stdout)[0], "_actual", 1e-12)
		f.equal("calls", len(f.calls()), 1)
	}
	f.equal("the front", column(f.rows("export", "study.db", "--front"), "sag"), []string{"0.375"})

	// The greatest margin keeps this limit, and the least does not.
	broken := f.start(verify("w=2,h=2", "--at-least", "margin=0")...).exits(3)
	f.contains(broken.stderr, "margin is -1 in the case heavy")
	f.equal("the margin that counts", records(broken.stdout)[0]["margin"], "-1")

	failed := records(f.start(verify("w=4.75,h=2")...).exits(3).stdout)[0]
	f.equal("a design that fails in one case", []string{failed["status"], failed["mass_actual"]}, []string{"failed", ""})
	f.contains(failed["error"], "in the case heavy")
}

func TestVerifyHoldsAnObjectiveToItsConstraintInEveryCase(t *testing.T) {
	t.Parallel()
	// This design sags by 0.125 when hot and by 0.375 under the heavy load.
	for _, c := range []struct{ objective, limit, want string }{
		{"goal: min", "min: 0.2", "sag is 0.125 in the case hot"},
		{"goal: min, over: mean", "max: 0.3", "sag is 0.375 in the case heavy"},
	} {
		f := beam(t, 0, "")
		edit := strings.NewReplacer("sag, goal: min", "sag, "+c.objective, "stress, max: 1", "sag, "+c.limit)
		f.write("study.yaml", edit.Replace(f.read("study.yaml")))
		f.write("calls.csv", "w,h,case,mesh,mass,sag\n2,2,hot,31,4,0.125\n4,4,heavy,11,16,0.09375\n")
		f.succeeds("learn", "calls.csv", "--study", "study.yaml", "-o", "study.db")
		broken := f.start("predict", "study.db", "--study", "study.yaml", "--verify", "--set", "w=2,h=2").exits(3)
		f.contains(broken.stderr, c.want)
	}
}

func TestVerifyUnderNoiseRepeatsEveryCase(t *testing.T) {
	t.Parallel()
	f := beam(t, 0.02, "noisy: true\n")
	f.succeeds("run", "study.yaml")
	f.isTrue(f.rows("export", "study.db", "--front")[0], "", 0.3)
	paid := len(f.calls())
	checked := f.rows("predict", "study.db", "--like", "1", "--study", "study.yaml", "--verify", "--repeats", "3")[0]
	f.isTrue(checked, "_actual", 0.02)
	fresh := strings.Join(f.calls()[paid:], "\n")
	f.equal("repeats", []any{checked["repeats"], strings.Count(fresh, `"temp":300,"mesh":31`), strings.Count(fresh, `"temp":20,"mesh":31`)}, []any{"3", 3, 3})
}

func TestLabInCasesCountsCost(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("study.yaml", strings.Replace(beamStudy, "budget: 16", "budget: 5\nstart_from: [mine.csv]", 1))
	f.write("mine.csv", "w,h\n2,2\n")
	round := f.rows("suggest", "study.yaml", "-n", "100")
	f.equal("the baseline and the start", column(round[:4], "case"), []string{"hot", "heavy", "hot", "heavy"})
	f.equal("levels", strings.Join(column(round, "mesh"), " "), "31 31 31 31"+strings.Repeat(" 11", 10))

	f.write("told.csv", "id,w,h,case,load,temp,mesh,mass,sag,stress\n3,2,2,heavy,1,300,31,4,0.125,0.75\n")
	f.contains(f.fails("tell", "study.db", "told.csv"), "those of the case hot")
	f.write("told.csv", "w,h,mass,sag,stress\n2,2,4,0.125,0.75\n")
	f.contains(f.fails("tell", "study.db", "told.csv"), "a row with results is one call")
	f.write("told.csv", "id,case,mass (kg),sag,stress\n3,hot,4,0.125,0.75\n4,heavy,4,0.375,0.05\n")
	f.succeeds("tell", "study.db", "told.csv")
	f.isTrue(f.rows("export", "study.db", "--front")[0], "", 0)
	f.contains(f.succeeds("suggest", "study.yaml").stderr, "cost 2 of the budget of 5")
}

func TestDraftKeepsTheInfeasibleRowsOfAnExport(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("past.csv", "id,x,f,status,feasible,operator\n1,0.5,1,ok,false,initial\n2,0.7,2,ok,true,initial\n3,0.9,3,ok,true,initial\n")
	f.succeeds("init", "draft", "--from", "past.csv", "--min", "f")
	f.succeeds("suggest", "draft/study.yaml", "-n", "1")
	f.equal("the best feasible design", column(f.rows("export", "draft/study.db", "--front"), "x"), []string{"0.7"})
}

func TestNoWorseThanSaysWhatIsNotBeaten(t *testing.T) {
	t.Parallel()
	f := beam(t, 0, "")
	f.write("calls.csv", "w,h,case,mesh,mass,sag,stress\n"+
		"3,2,hot,31,6,0.1,0.5\n3,2,heavy,31,6,0.25,0.1\n"+
		"2,2,hot,31,4,0.2,0.5\n2,2,heavy,31,4,0.24,0.1\n")
	f.succeeds("learn", "calls.csv", "--study", "study.yaml", "-o", "study.db")
	ask := func(design string) string {
		return f.succeeds("query", "study.db", "--best", "mass", "--no-worse-than", design).stderr
	}
	f.contains(ask("baseline"), "worse in sag at hot (0.2 against 0.1).")
	f.contains(ask("3"), "--no-worse-than itself")
}
