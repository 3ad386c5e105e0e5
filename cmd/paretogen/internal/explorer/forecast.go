package explorer

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// A forecast is the predicted part of the front or, under some conditions, the whole of it.
type forecast struct {
	// Version is that of the view whose evaluations the models know.
	Version int                `json:"version"`
	Era     int                `json:"era"`
	Given   map[string]float64 `json:"given"`
	// Cell is that of the evaluations under like conditions.
	Cell      int      `json:"cell"`
	Predicted []design `json:"predicted"`
	// Baseline is today's design under these conditions.
	Baseline *design `json:"baseline"`
	// Estimated holds by ID the extremes of a noisy run's evaluated designs, which take the models.
	Estimated map[int]extremes `json:"estimated"`
	Note      string           `json:"note,omitempty"`
}

// newForecast predicts up to n designs, under valid conditions. Without them the evaluated front is still worth showing.
func newForecast(ctx context.Context, v *view, advisor *answer.Advisor, conditions map[string]float64, n int) (forecast, error) {
	f, space := forecast{Version: v.Version, Era: v.Era, Given: conditions, Predicted: []design{}, Estimated: map[int]extremes{}}, v.archive.Space()
	given, _ := v.archive.Problem().Given(conditions)
	f.Cell = space.Cell(given.Place(make([]float64, space.Dim())))
	if v.Baseline != nil {
		answer, err := advisor.Predict(given.Design(v.Baseline.X), inverse.Query{})
		if err == nil && !slices.ContainsFunc(slices.Concat(answer.F, answer.G), math.IsNaN) {
			f.Baseline = new(v.answered(answer))
			f.Baseline.Detail = v.detailOf(answer, fullGrain)
		}
	}
	for _, d := range v.Designs {
		if v.Noisy && v.hasExtremes() && d.Cell == f.Cell && d.Kind != failed && ctx.Err() == nil {
			f.Estimated[d.ID] = v.expectedExtremes(advisor, d.X)
		}
	}
	var answers []inverse.Answer
	advisor, err := advisor.Given(ctx, conditions)
	if err == nil && v.Objectives == 1 && given.X != nil {
		var best inverse.Answer
		best, err = advisor.Answer(ctx, inverse.Query{Confidence: v.Confidence})
		answers = append(answers, best)
	} else if err == nil && n > 0 {
		answers, err = advisor.Densify(ctx, n, v.Confidence)
	}
	if err != nil {
		f.Note, answers = fmt.Sprintf("No predictions are shown: %v.", err), nil
	}
	for _, answer := range answers {
		d := v.answered(answer)
		d.Extremes = v.expectedExtremes(advisor, d.X) // Densify leaves out the cases
		f.Predicted = append(f.Predicted, d)
	}
	return f, ctx.Err()
}

type conditions struct{ Given map[string]float64 }

func (s *session) forecast(ctx context.Context, c conditions) (forecast, error) {
	snap, _ := s.snapshots()
	if _, err := snap.view.archive.Problem().AllGiven(c.Given); err != nil {
		return forecast{}, refusal{http.StatusBadRequest, err}
	}
	if len(c.Given) == 0 {
		return snap.forecast()
	}
	advisor, err := snap.advisor()
	if err != nil {
		return forecast{}, err
	}
	return newForecast(ctx, snap.view, advisor, c.Given, livePredictions/4) // it is made again at every move of a slider
}

// mostSettings bounds the conditions that a report holds a forecast for.
const mostSettings = 36

// settings returns a grid of the conditions, as fine as a report can hold. Without conditions it has one empty entry.
func (v *view) settings() []map[string]float64 {
	grid, space := []map[string]float64{{}}, v.archive.Space()
	for k, j := range space.Conditions() {
		room := math.Floor(math.Pow(float64(mostSettings/len(grid)), 1/float64(len(space.Conditions())-k)) + 1e-9)
		count, finer := min(room, space.Levels(j), 11), []map[string]float64{}
		for step := range int(count) {
			u := slices.Repeat([]float64{0.5}, space.Dim())
			if count > 1 {
				u[j] = float64(step) / (count - 1)
			}
			for _, setting := range grid {
				setting = maps.Clone(setting)
				setting[v.Variables[j].Name] = tidy(v.archive.Problem().Variables[j], space.Decode(u)[j])
				finer = append(finer, setting)
			}
		}
		grid = finer
	}
	return grid
}

// tidy returns a value nearby that is short to write, if the variable allows that.
func tidy(v moea.Variable, x float64) float64 {
	short := table.ToDigits(x, 4)
	if v.Check(short) != nil || math.Abs(v.Place(short)-v.Place(x)) > 0.01 {
		return x
	}
	return short
}
