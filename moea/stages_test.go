package moea_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func stagedProblem() moea.Problem {
	return moea.Problem{
		Variables: []moea.Variable{
			moea.Real("x", 0, 1),
			moea.ByCase(moea.Catalogue("load", 1, 2, 3)),
			moea.Fidelity("size", moea.Level{Value: 0.5, Cost: 2}, moea.Level{Value: 0.1, Cost: 8}),
		},
		Objectives:  []moea.Objective{moea.Maximize("life"), {Name: "power", Mean: true}, moea.Target("pitch", 5)},
		Constraints: []moea.Constraint{moea.Between("gap", 1, 9), moea.AtLeast("margin", -1)},
	}
}

func TestADesignHasAResultOnlyOnceEveryCaseHasAtTheLastLevel(t *testing.T) {
	archive, err := moea.NewArchive(stagedProblem())
	if err != nil {
		t.Fatal(err)
	}
	call := func(x, load, size float64, values ...float64) {
		t.Helper()
		s := moea.Solution{Trial: moea.Trial{ID: archive.Len() + 1, X: []float64{x, load, size}}, Status: moea.Failed, Error: "no mesh"}
		if values != nil {
			s.Status, s.Error, s.F, s.G = moea.OK, "", values[:3], values[3:]
		}
		if err := archive.Add(s); err != nil {
			t.Fatal(err)
		}
	}
	for load := 1.0; load <= 3; load++ {
		call(0.1, load, 0.5, 99, 0, 5, 5, 5) // the best by far, but coarse
	}
	call(0.2, 1, 0.1, 7, 1, 4, 2, 3)
	call(0.2, 2, 0.1, 5, 2, 7, 8.5, 0)
	call(0.3, 1, 0.1, 50, 0, 5, 5, 5)
	call(0.3, 2, 0.1)
	if front := archive.Front(); len(front) > 0 || len(archive.Missing([]float64{0.2})) != 1 || len(archive.Missing([]float64{0.1})) != 3 {
		t.Fatalf("the front is %v before any design is complete", front)
	}

	call(0.2, 3, 0.1, 6, 6, 5.5, 4, 1)
	designs := archive.Designs()
	front := designs.Front()
	if len(front) != 1 || front[0].ID != 5 || !slices.Equal(slices.Concat(front[0].X, front[0].F, front[0].G), []float64{0.2, 5, 3, 7, 8.5, 0}) {
		t.Errorf("the front is %+v", front)
	}
	if spans := designs.Points()[0].Spans; spans[0] != [2]float64{2, 8.5} {
		t.Errorf("the gap spans %v", spans[0])
	}
	if s, _ := designs.Find([]float64{0.3}); s.Status != moea.Failed || s.Error != "in the case load=2: no mesh" || designs.Len() != 2 {
		t.Errorf("of %d designs, the one that failed is %+v", designs.Len(), s)
	}
	if archive.Spent() != 3*0.25+5 || archive.Calls() != 8 {
		t.Errorf("%d calls cost %v", archive.Calls(), archive.Spent())
	}

	text, err := json.Marshal(archive)
	var again moea.Archive
	if err == nil {
		err = json.Unmarshal(text, &again)
	}
	if err != nil || !again.Problem().Equal(archive.Problem()) || again.Spent() != archive.Spent() || len(again.Front()) != 1 {
		t.Errorf("read back from JSON, it has cost %v: %v", again.Spent(), err)
	}
}

func TestBadCasesAndLevelsAreRefused(t *testing.T) {
	for want, change := range map[string]func(p *moea.Problem){
		"costs that rise": func(p *moea.Problem) { p.Variables[2].Fidelity[1].Cost = 2 },
		"positive":        func(p *moea.Problem) { p.Variables[2].Fidelity[0].Cost = math.NaN() },
		"fidelity last":   func(p *moea.Problem) { slices.Reverse(p.Variables) },
		"list its values": func(p *moea.Problem) { p.Variables[1] = moea.ByCase(moea.Real("load", 0, 1)) },
		"already used":    func(p *moea.Problem) { p.Variables[1].Name = "life" },
		"1001 cases":      func(p *moea.Problem) { p.Variables[1] = moea.ByCase(moea.Int("load", 0, 1000)) },
		"no value for load": func(p *moea.Problem) {
			p.Cases = []moea.Case{{Values: map[string]float64{"load": 1}}, {Name: "idle"}}
		},
		"same values": func(p *moea.Problem) {
			p.Cases = slices.Repeat([]moea.Case{{Values: map[string]float64{"load": 1}}}, 2)
		},
		"both sides of a target": func(p *moea.Problem) { p.Objectives[2].Mean = true },
		"no value for x":         func(p *moea.Problem) { p.Baseline = map[string]float64{} },
		"must allow it":          func(p *moea.Problem) { p.Baseline = map[string]float64{"x": 2} },
	} {
		p := stagedProblem()
		change(&p)
		if err := p.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
