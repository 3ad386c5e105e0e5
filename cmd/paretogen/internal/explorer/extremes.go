package explorer

import (
	"cmp"
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
)

// extremes holds, by an output's position, its least and its greatest value over a design's cases.
// A user's limit may make either count. Objectives have none, since no limit changes which case governs them.
type extremes map[int][2]extreme

type extreme struct {
	Y    float64 `json:"y"`
	SD   float64 `json:"sd,omitempty"`
	Case string  `json:"case,omitempty"`
}

func (v *view) hasExtremes() bool { return v.Cases > 1 && len(v.Outputs) > v.Objectives }

// extremesAmong takes them from the values that a function gives for each constraint.
func (v *view) extremesAmong(values func(constraint int) []extreme) extremes {
	all, byValue := extremes{}, func(a, b extreme) int { return cmp.Compare(a.Y, b.Y) }
	for k := v.Objectives; k < len(v.Outputs); k++ {
		known := lists.Keep(values(v.Outputs[k].place-v.Objectives), func(e extreme) bool { return math.Abs(e.Y)+e.SD <= math.MaxFloat64 })
		if len(known) > 0 {
			all[k] = [2]extreme{slices.MinFunc(known, byValue), slices.MaxFunc(known, byValue)}
		}
	}
	return all
}

func (v *view) extremesOf(a inverse.Answer) extremes {
	return v.extremesAmong(func(i int) []extreme {
		return lists.Map(a.Cases, func(c inverse.CaseAnswer) extreme { return extreme{c.G[i], c.GSD[i], c.Name} })
	})
}

// measuredExtremes returns those of the evaluated designs, by ID. Estimated means have none.
func (v *view) measuredExtremes() map[int]extremes {
	byID := map[int]extremes{}
	for _, p := range v.archive.Points() {
		if p.Spans != nil {
			byID[p.ID] = v.extremesAmong(func(i int) []extreme { return []extreme{{Y: p.Spans[i][0]}, {Y: p.Spans[i][1]}} })
		}
	}
	return byID
}

// expectedExtremes returns those of any design, or nil if the models cannot tell.
func (v *view) expectedExtremes(advisor *answer.Advisor, x []float64) extremes {
	if !v.hasExtremes() {
		return nil
	}
	expected, err := advisor.Predict(x, inverse.Query{})
	if err != nil {
		return nil
	}
	return v.extremesOf(expected)
}
