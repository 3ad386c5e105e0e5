package runfile_test

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
)

func TestAnAdvisedRunResumesExactlyWithItsWeights(t *testing.T) {
	b, err := problems.New("zdt1", problems.Size{Variables: 3})
	if err != nil {
		t.Fatal(err)
	}
	run := func(options paretogen.Options, budgets ...int) (designs [][]float64, weights []moea.Weight) {
		path := filepath.Join(t.TempDir(), "run.db")
		options.Priors = []paretogen.Prior{{Name: "o'hara", Beliefs: map[string]paretogen.Belief{"x2": {Mean: 0.1, SD: 0.1}}}}
		options.Start = []moea.KnownDesign{{X: []float64{0.5, 1.5, 0}, F: []float64{0.5, 5.8}}, {X: []float64{0.5, 1.5, 0}, F: []float64{0.5, 5.7}}}
		for _, options.Budget = range budgets {
			file, err := runfile.Open(path, b.Problem, 0)
			if err != nil {
				t.Fatal(err)
			}
			options.Store = file
			result, err := paretogen.Optimize(t.Context(), b.Problem, b, options)
			if closed := file.Close(); err != nil || closed != nil {
				t.Fatal(err, closed)
			}
			weights = result.Weights
		}
		stored, err := runfile.Read(path)
		if err != nil || len(weights) < 2 || !reflect.DeepEqual(stored.Weights, weights) {
			t.Fatalf("the file has the weights %v and the result %v; error %v", stored.Weights, weights, err)
		}
		for _, s := range stored.Solutions {
			designs = append(designs, s.X)
		}
		return designs, weights
	}
	for _, options := range []paretogen.Options{
		{Algorithm: paretogen.Algorithm{Population: 6, Operators: []string{"sbx"}, NoScreen: true}},
		{Initial: 24, Algorithm: paretogen.Algorithm{Operators: []string{"sbx"}}},
	} {
		designs, weights := run(options, 42)
		if again, resumed := run(options, 7, 27, 42); !reflect.DeepEqual(again, designs) || !reflect.DeepEqual(resumed, weights) {
			t.Errorf("%+v: the resumed run differs, with the weights %v against %v", options.Algorithm, resumed, weights)
		}
	}
}
