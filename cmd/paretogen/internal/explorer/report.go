package explorer

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea/runner"
)

// A report is the data of an offline page.
type report struct {
	Run      *view    `json:"run"`
	Standing standing `json:"standing"`
	// Forecasts has one for each of some conditions.
	Forecasts   []forecast   `json:"forecasts"`
	Explanation *explanation `json:"explanation"`
}

// WriteReport writes the page as one file that needs no server. It answers from
// the evaluated designs and about n predicted ones. inUse says that the run is still going.
func WriteReport(ctx context.Context, w io.Writer, run Run, inUse bool, n int) error {
	run.Verify = nil
	v, err := newView(ctx, run, 0)
	if err != nil {
		return err
	}
	r := &report{Run: v, Standing: v.standing(run, inUse), Forecasts: []forecast{}}
	if run.Advise != nil && v.Start != nil {
		if r.Explanation, err = newExplanation(ctx, run); err != nil {
			return err
		}
		if n > 0 || v.hasDetail() {
			if err := r.foresee(ctx, run, n); err != nil {
				return err
			}
		}
	}
	r.redact(cmp.Or(run.Stored.Progress, &runner.Progress{}).Outage)
	return writePage(w, r)
}

// foresee adds what takes the models.
func (r *report) foresee(ctx context.Context, run Run, n int) error {
	advisor, err := run.Advise(ctx)
	if err != nil {
		return err
	}
	const leastEach = 20
	settings := r.Run.settings()
	for _, given := range settings {
		f, err := newForecast(ctx, r.Run, advisor, given, max(n/len(settings), min(n, leastEach)))
		if err != nil {
			return err
		}
		r.Forecasts = append(r.Forecasts, f)
	}
	if r.Run.hasDetail() {
		r.addDetails(ctx, advisor)
	}
	return ctx.Err()
}

// detailRoom is the most numbers that the details of a report hold, which come to about 2 MB.
const detailRoom = 300_000

// addDetails gives them to as many designs as there is room for: the leading ones first, and coarser curves before fewer.
func (r *report) addDetails(ctx context.Context, advisor *answer.Advisor) {
	v := r.Run
	var leading, others []*design
	for i, d := range v.Designs {
		switch d.Kind {
		case onFront:
			leading = append(leading, &v.Designs[i])
		case dominated:
			others = append(others, &v.Designs[i])
		}
	}
	for _, f := range r.Forecasts {
		for i := range f.Predicted {
			leading = append(leading, &f.Predicted[i])
		}
	}
	var g grain
	for _, g = range []grain{fullGrain, {fullGrain.points, 1}, {120, 1}, {60, 1}} {
		if v.detailSize(g)*len(leading) <= detailRoom {
			break
		}
	}
	room := detailRoom / v.detailSize(g)
	leading = lists.Evenly(leading, room)
	for _, d := range slices.Concat([]*design{v.Start}, leading, lists.Evenly(others, room-len(leading))) {
		if answer, err := advisor.Predict(d.X, inverse.Query{}); err == nil { // otherwise the page says that it has none
			d.Detail, d.Extremes = v.detailOf(answer, g), v.extremesOf(answer)
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// detailSize returns how many numbers a detail holds, at most.
func (v *view) detailSize(g grain) int {
	const perName = 4
	size := min(v.Cases, casesShown) * (2*len(v.Outputs) + perName)
	for _, a := range v.Arrays {
		size += min(v.Cases, g.cases) * (3*min(a.Size, g.points) + perName)
	}
	return size
}
