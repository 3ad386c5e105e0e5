package inverse

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/moea/problems"
)

// BenchmarkModelFit fits each model to exact designs of lz6, with three sources if it takes them.
func BenchmarkModelFit(b *testing.B) {
	problem, err := problems.New("lz6", problems.Size{})
	if err != nil {
		b.Fatal(err)
	}
	exact := func(n int, seed uint64) (data Dataset) {
		projection := NewProjection(problem.Front(10))
		for _, x := range problem.ParetoSet(n, seed) {
			f, _ := problem.Values(x)
			for j, v := range problem.Variables {
				x[j] = (x[j] - v.Min) / (v.Max - v.Min)
			}
			data.W, data.X = append(data.W, projection.Preference(f)), append(data.X, x)
		}
		return data
	}
	var sources []SourceTask
	for seed := range uint64(3) {
		data := exact(200, seed+2)
		sources = append(sources, SourceTask{W: data.W, X: data.X, Columns: []int{0, 1, 2, 3, 4, 5, 6, 7, -1, -1}})
	}
	catalog := Builtin()
	for _, name := range catalog.Names() {
		for _, n := range []int{50, 100, 300} {
			data, model := exact(n, 1), catalog[name]()
			data.Quick = n < 300
			b.Run(fmt.Sprintf("%s/rows=%d,quick=%v", name, n, data.Quick), func(b *testing.B) {
				if able, ok := model.(TransferModel); ok {
					if err := able.SetSources(b.Context(), sources); err != nil {
						b.Fatal(err)
					}
				}
				for b.Loop() {
					if err := model.Fit(b.Context(), data); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
