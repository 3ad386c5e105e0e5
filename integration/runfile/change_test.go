package runfile

import (
	"bytes"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

func TestHarmlessChangesContinue(t *testing.T) {
	// eachX edits every design, as the expected result of a reordering.
	eachX := func(r *Run, edit func(x []float64)) {
		for _, s := range r.Solutions {
			edit(s.X)
		}
		edit(r.Pending[0].X)
	}
	for name, change := range map[string]func(*Run){
		"name":          func(r *Run) { r.Problem.Name = "other" },
		"seed":          func(r *Run) { r.Seed = 7 },
		"wider":         func(r *Run) { r.Problem.Variables[0].Min, r.Problem.Variables[0].Step = 0, 0.25 },
		"narrower":      func(r *Run) { r.Problem.Variables[2].Max = 7 },
		"goal":          func(r *Run) { r.Problem.Objectives[0].Maximize = true },
		"limit":         func(r *Run) { r.Problem.Constraints[0].Min = 3 },
		"unused choice": func(r *Run) { r.Problem.Variables[3].Choices[2] = "lead" },
		"choice first": func(r *Run) {
			r.Problem.Variables[3].Choices = slices.Insert(r.Problem.Variables[3].Choices, 0, "lead")
			eachX(r, func(x []float64) { x[3]++ })
		},
		"reordered": func(r *Run) {
			slices.Reverse(r.Problem.Variables)
			slices.Reverse(r.Problem.Objectives)
			slices.Reverse(r.Problem.Constraints)
			slices.Reverse(r.Solutions[0].F)
			slices.Reverse(r.Solutions[0].G)
			eachX(r, slices.Reverse)
		},
	} {
		t.Run(name, func(t *testing.T) {
			path, want := save(t, sample()), sample()
			change(&want)
			var state []byte
			if name == "name" {
				state = sampleState
			}
			wantLoad(t, open(t, path, want), want, state)
			wantRun(t, path, want)
		})
	}
}

func TestHarmfulChangesAreRefused(t *testing.T) {
	path := save(t, sample())
	before := content(t, path)
	for want, change := range map[string]func(*moea.Problem){
		`variable "z" has no value in earlier results`: func(p *moea.Problem) { p.Variables = append(p.Variables, moea.Real("z", 0, 1)) },
		`variable "alloy" was removed`:                 func(p *moea.Problem) { p.Variables = p.Variables[:3] },
		`variable "alloy" was renamed`:                 func(p *moea.Problem) { p.Variables[3].Name = "metal" },
		`variable "alloy" is now a number`:             func(p *moea.Problem) { p.Variables[3] = moea.Real("alloy", 0, 1) },
		`no result has a number for the output "k"`:    func(p *moea.Problem) { p.Objectives[1].Name = "k" },
	} {
		problem := sample().Problem
		change(&problem)
		_, err := Open(path, problem, 1)
		wantError(t, err, path, want, "another file")
	}
	wantAlone(t, path)
	if !bytes.Equal(before, content(t, path)) {
		t.Error("the file changed")
	}
}

func TestFailuresAreSetAsideWhileTheStudyIsBeingFixed(t *testing.T) {
	run := sample()
	run.Solutions = run.Solutions[1:]
	path := save(t, run)
	fixed := Run{Problem: sample().Problem, Seed: 3}
	fixed.Problem.Variables[0].Name = "depth"
	f := open(t, path, fixed)
	wantLoad(t, f, fixed, nil)
	wantRun(t, path, fixed)

	var name, failure string
	var count, pending int
	must(t, f.writer.image.db.QueryRow(`SELECT problem ->> '$.variables[0].name', json_array_length(evaluations),
		evaluations ->> '$[0].error', pending ->> '$[0].id' FROM set_aside`).Scan(&name, &count, &failure, &pending))
	wantEqual(t, []any{name, count, failure, pending}, []any{"thickness", 2, "no mesh", 3})
}
