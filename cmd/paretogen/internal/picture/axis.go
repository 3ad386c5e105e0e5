package picture

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

// An axis places the values of an objective.
type axis struct {
	moea.Objective
	unit string
	// sign is that of every value if the axis goes by ratios, and otherwise 0.
	sign float64
}

func axesOf(archive *moea.Archive) (axes []axis) {
	problem, points := archive.Problem(), archive.Points()
	scale := moea.NewScale(problem, points, points)
	for i, o := range problem.Objectives {
		a, first := axis{Objective: o, unit: problem.Unit(o.Name)}, math.Copysign(1, points[0].F[i])
		if scale.ByRatios(i) && !o.Targeted && !slices.ContainsFunc(points, func(p *moea.Point) bool { return first*p.F[i] <= 0 }) {
			a.sign = first * o.Sign()
		}
		axes = append(axes, a)
	}
	return axes
}

func (a axis) label() string {
	goal := map[bool]string{false: "lower is better", true: "higher is better"}[a.Maximize]
	if a.Targeted {
		goal = table.Exact(a.Target) + " is best"
	}
	if a.unit != "" {
		goal = a.unit + ", " + goal
	}
	return table.Heading(a.Name, goal)
}

func (a axis) place(value float64) float64 {
	if a.sign == 0 {
		return value
	}
	return a.sign * math.Log10(a.sign*value)
}

func (a axis) value(place float64) float64 {
	if a.sign == 0 {
		return place
	}
	return a.sign * math.Pow(10, a.sign*place)
}

// Ticks implements plot.Ticker.
func (a axis) Ticks(from, to float64) (ticks []plot.Tick) {
	if a.sign == 0 {
		return plot.DefaultTicks{}.Ticks(from, to)
	}
	low, high := min(a.sign*from, a.sign*to), max(a.sign*from, a.sign*to)
	if high-low < 1 {
		ticks = plot.DefaultTicks{}.Ticks(a.value(from), a.value(to))
	} else {
		const mostLabels = 8
		for stride, power := math.Ceil((high-low)/mostLabels), math.Floor(low); power <= high; power += stride {
			for digit := 1.0; digit < 10 && (digit == 1 || stride == 1); digit++ {
				tick := plot.Tick{Value: a.sign * digit * math.Pow(10, power)}
				if digit == 1 || digit == 3 && high-low < 3 {
					tick.Label = strconv.FormatFloat(tick.Value, 'g', 4, 64)
				}
				ticks = append(ticks, tick)
			}
		}
	}
	for k := range ticks {
		ticks[k].Value = a.place(ticks[k].Value)
	}
	return slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < from || t.Value > to })
}
