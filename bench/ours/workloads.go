//go:build unix

package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/internal/gp"
	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/nn"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/moea/problems"
)

func (j job) prepare(ctx context.Context) (workload, error) {
	textbook := paretogen.Algorithm{Core: j.Work, Population: j.Population, Operators: []string{"sbx"}, NoScreen: true}
	switch j.Work {
	case "nsga2":
		return j.search("zdt1", 2, textbook, j.zdt1IGD)
	case "nsga3":
		return j.search("dtlz2", 10, textbook, j.meanRadius)
	case "default":
		return j.search("zdt1", 2, paretogen.Algorithm{}, j.zdt1IGD)
	case "low":
		return j.search("zdt1", 2, paretogen.Algorithm{Effort: paretogen.LowEffort}, j.zdt1IGD)
	case "unscreened":
		return j.search("zdt1", 2, paretogen.Algorithm{NoScreen: true}, j.zdt1IGD)
	case "sort":
		return plain(func() float64 { return float64(len(pareto.Fronts(j.X))) }), nil
	case "hypervolume":
		reference := slices.Repeat([]float64{1.1}, len(j.X[0]))
		return plain(func() float64 { return indicator.Hypervolume(j.X, reference) }), nil
	case "fit":
		return j.fit, nil
	case "predict":
		return j.predict(ctx)
	case "network":
		return j.train, nil
	case "product":
		return j.product(), nil
	case "cholesky":
		return j.cholesky(), nil
	}
	return nil, errors.New("there is no such workload")
}

// plain makes a workload of a function whose result is its own check.
func plain(work func() float64) workload {
	return func(context.Context, uint64) (func() float64, error) {
		result := work()
		return func() float64 { return result }, nil
	}
}

func (j job) search(name string, objectives int, algorithm paretogen.Algorithm, check func([]*moea.Point) float64) (workload, error) {
	b, err := problems.New(name, problems.Size{Variables: j.Variables, Objectives: objectives})
	return func(ctx context.Context, seed uint64) (func() float64, error) {
		result, err := paretogen.Optimize(ctx, b.Problem, b, paretogen.Options{Budget: j.Budget, Seed: seed, Algorithm: algorithm})
		return func() float64 { return check(result.Archive.Points()) }, err
	}, err
}

// zdt1IGD thins the front to the size of the peer's population, since more points alone would lower the IGD.
func (j job) zdt1IGD(points []*moea.Point) float64 {
	truth := make([][]float64, 1000)
	for i := range truth {
		f1 := float64(i) / float64(len(truth)-1)
		truth[i] = []float64{f1, 1 - math.Sqrt(f1)}
	}
	front := moea.Objectives(moea.Best(points))
	return indicator.IGD(lists.Pick(front, pareto.Spread(front, max(j.Population, 100))), truth)
}

// meanRadius is 1 when the last generation lies on DTLZ2's front.
func (j job) meanRadius(points []*moea.Point) (mean float64) {
	for _, p := range points[len(points)-j.Population:] {
		mean += math.Sqrt(linalg.Dot(p.F, p.F)) / float64(j.Population)
	}
	return mean
}

// fitSteps is what the search spends on a model's first fit.
const fitSteps = 40

func (j job) models(ctx context.Context) (models []*gp.Regressor, err error) {
	x := linalg.FromRows(j.X)
	for _, y := range j.Y {
		model, err := gp.Fit(ctx, gp.Data{X: x, Values: y, Noisy: true}, gp.Hyper{}, fitSteps)
		if err != nil {
			return nil, err
		}
		models = append(models, model)
	}
	return models, nil
}

func (j job) fit(ctx context.Context, _ uint64) (func() float64, error) {
	models, err := j.models(ctx)
	return func() (sum float64) {
		for i, model := range models {
			sum += model.LogLikelihood(j.Y[i])
		}
		return sum
	}, err
}

func (j job) predict(ctx context.Context) (workload, error) {
	models, err := j.models(ctx)
	queries := linalg.FromRows(j.Queries)
	return plain(func() (mean float64) {
		for _, model := range models {
			latent, _ := model.Predict(queries)
			for _, v := range latent {
				mean += model.Value(v)
			}
		}
		return mean / float64(len(models)*queries.Rows)
	}), err
}

func (j job) train(ctx context.Context, seed uint64) (func() float64, error) {
	x := linalg.FromRows(j.X)
	network, loss := nn.New([]int{x.Cols, 200, 200, 200, 200, 200, x.Cols}, nn.Tanh(), moea.NewRNG(seed, 0)), nn.SquaredError(x)
	err := network.Adam(ctx, j.Budget, 0.003, func() (linalg.Matrix, nn.Loss) { return x, loss })
	return func() float64 { return network.Loss(x, loss) }, err
}

func (j job) product() workload {
	x, n := linalg.FromRows(j.X), len(j.X)
	other, result := x.Clone(), linalg.New(n, n)
	return plain(func() float64 {
		linalg.Mul(result, x, other)
		return result.At(n-1, n-1)
	})
}

func (j job) cholesky() workload {
	x, n := linalg.FromRows(j.X), len(j.X)
	covariance, factor := linalg.New(n, n), linalg.New(n, n)
	linalg.MulT(covariance, x, x)
	for i := range n {
		covariance.Set(i, i, covariance.At(i, i)+1)
	}
	return plain(func() float64 {
		if copy(factor.Data, covariance.Data); !linalg.Cholesky(factor) {
			return math.NaN()
		}
		return factor.At(n-1, n-1)
	})
}
