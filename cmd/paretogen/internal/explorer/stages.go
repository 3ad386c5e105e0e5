package explorer

import (
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// stageOf names the case and the level of a call. A design has neither.
func (v *view) stageOf(x []float64) string {
	if len(x) == len(v.Variables) {
		return ""
	}
	var words []string
	stages := v.archive.Stages()
	stage := stages.Of(x)
	if stage.Case >= 0 && stages.Cases[stage.Case].Name != "" {
		words = append(words, stages.Cases[stage.Case].Name)
	}
	if len(v.Levels) > 0 {
		level := "a level that is no longer listed"
		if stage.Level >= 0 {
			level = v.Levels[stage.Level].Name + map[bool]string{false: " (coarse)"}[stage.Level == stages.Last()]
		}
		words = append(words, level)
	}
	return strings.Join(words, ", ")
}

// A clock says how far a run had come by each call: in evaluations or, with levels, in cost.
type clock struct {
	calls *moea.Archive
	after map[int]float64
	end   float64
}

func newClock(calls *moea.Archive) clock {
	c := clock{calls: calls, after: make(map[int]float64, calls.Len())}
	levelled := calls.Stages().Last() > 0
	for _, s := range calls.Records() {
		if levelled {
			c.end += s.Cost
		} else {
			c.end++
		}
		c.after[s.ID] = c.end
	}
	return c
}

// known returns when a design had its result, which takes a call in every case.
func (c clock) known(design moea.Solution) float64 {
	time, stages := c.after[design.ID], c.calls.Stages()
	for k := 0; k < len(stages.Cases) && len(stages.Cases) > 1; k++ {
		call, _ := c.calls.Call(design.X, moea.Stage{Case: k, Level: stages.Last()})
		time = max(time, c.after[call.ID])
	}
	return time
}
