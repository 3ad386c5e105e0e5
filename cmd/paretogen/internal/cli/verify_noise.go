package cli

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

const maxRepeats = 10_000

// submitRepeats returns new trials in every case for each distinct answer of a noisy run, evaluated
// or not: the measurements that an answer was chosen for are no check on it.
func submitRepeats(engine *moea.Engine, answers []inverse.Answer, repeats int) (trials []moea.Trial, err error) {
	space, chosen := engine.Archive().Space(), map[moea.DesignKey]bool{}
	for _, answer := range answers {
		for _, x := range staged.Calls(engine.Archive().Stages(), answer.X) {
			key := moea.KeyOf(space.Encode(x))
			for k := 0; k < repeats && !chosen[key]; k++ {
				trial, err := engine.Submit(x, verifyOperator)
				if err != nil {
					return nil, err
				}
				trials = append(trials, trial)
			}
			chosen[key] = true
		}
	}
	return trials, nil
}

// averageRepeats returns the mean of a call's new successes, or else a failure.
func averageRepeats(problem moea.Problem, made []moea.Solution) table.Measurement {
	good := lists.Keep(made, func(s moea.Solution) bool { return s.Status == moea.OK })
	if len(made) == 0 {
		return table.Measurement{}
	} else if len(good) == 0 {
		return table.Measurement{Actual: made[0], Measured: measuredCurves(problem, made[0])}
	}
	mean := good[0]
	mean.Uncertainty = &record.Uncertainty{Repeats: len(good)}
	mean.F, mean.Uncertainty.FSD = average(good, func(s moea.Solution) []float64 { return s.F })
	mean.G, mean.Uncertainty.GSD = average(good, func(s moea.Solution) []float64 { return s.G })
	return table.Measurement{Actual: mean, Measured: measuredCurves(problem, good...)}
}

// average returns the means of some outputs, and their standard errors if there are several measurements.
func average[T any](solutions []T, outputs func(T) []float64) (means, errs []float64) {
	values := make([]float64, len(solutions))
	for i := range outputs(solutions[0]) {
		for k, s := range solutions {
			values[k] = outputs(s)[i]
		}
		mean, sd := stat.MeanStdDev(values, nil)
		means = append(means, mean)
		if len(values) > 1 {
			errs = append(errs, sd/math.Sqrt(float64(len(values))))
		}
	}
	return means, errs
}

// noteAgreement says how well the error bars of a noisy run held, if repeats show the noise.
func noteAgreement(c *console, checks []table.Check) {
	within, values := 0, 0
	for _, check := range checks {
		if check.Actual.Uncertainty == nil {
			continue
		}
		for k, sd := range check.Actual.Uncertainty.FSD {
			values++
			if math.Abs(check.Actual.F[k]-check.F[k]) <= 2*math.Hypot(sd, check.FSD[k]) {
				within++
			}
		}
	}
	if values == 0 {
		c.note("One evaluation of a noisy design says little about its mean; --repeats gives it more.")
		return
	}
	c.note("%d of %d estimated objective values were within two standard deviations of the repeats' mean%s.", within, values, leftOut(checks))
}
