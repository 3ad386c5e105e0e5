package results

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

// tableOf returns a table of random rows, with variables called a, b, c and so on.
func tableOf(seed uint64, rows int, design func(*rand.Rand) []float64) string {
	rng := rand.New(rand.NewPCG(seed, 1))
	var text strings.Builder
	for i := range rows {
		x := design(rng)
		if i == 0 {
			for k := range x {
				fmt.Fprintf(&text, "v%c,", 'a'+k)
			}
			text.WriteString("f,g\n")
		}
		for _, value := range x {
			fmt.Fprintf(&text, "%v,", value)
		}
		fmt.Fprintf(&text, "%v,%v\n", 1+rng.Float64(), 1+rng.Float64())
	}
	return text.String()
}

// shares returns n random numbers that add up to a total before each is rounded to some decimals.
func shares(rng *rand.Rand, n int, total float64, decimals int) []float64 {
	x, sum := make([]float64, n), 0.0
	for k := range x {
		x[k] = rng.ExpFloat64()
		sum += x[k]
	}
	for k := range x {
		x[k] = math.Round(x[k]*total/sum*math.Pow10(decimals)) / math.Pow10(decimals)
	}
	return x
}

func unrelated(rng *rand.Rand, n int, least, width float64) (x []float64) {
	for range n {
		x = append(x, math.Round(100*(least+width*rng.Float64()))/100)
	}
	return x
}

func TestInfersMixtures(t *testing.T) {
	for name, c := range map[string]struct {
		rows   int
		design func(*rand.Rand) []float64
		totals string
	}{
		"whole percents": {12, func(r *rand.Rand) []float64 { return shares(r, 3, 100, 0) }, "[va + vb + vc] [100]"},
		"grams":          {12, func(r *rand.Rand) []float64 { return shares(r, 4, 250, 1) }, "[va + vb + vc + vd] [250]"},
		"apart": {12, func(r *rand.Rand) []float64 {
			x := shares(r, 3, 1, 2)
			return []float64{x[0], 20 + 60*r.Float64(), x[1], 1e-4 * r.Float64(), x[2]}
		}, "[va + vc + ve] [1]"},
		"two": {15, func(r *rand.Rand) []float64 {
			return append(shares(r, 2, 1, 3), shares(r, 3, 100, 1)...)
		}, "[va + vb vc + vd + ve] [1 100]"},
		"among many": {12, func(r *rand.Rand) []float64 {
			return append(shares(r, 3, 100, 1), unrelated(r, 22, 0, 50)...)
		}, "[va + vb + vc] [100]"},
		"few rows":      {4, func(r *rand.Rand) []float64 { return unrelated(r, 14, 10, 10) }, "[] []"},
		"narrow ranges": {30, func(r *rand.Rand) []float64 { return unrelated(r, 4, 25, 0.2) }, "[] []"},
	} {
		for seed := range uint64(10) {
			l, _, err := read(tableOf(seed, c.rows, c.design), moea.Problem{}, Hints{})
			if err != nil {
				t.Fatal(err)
			}
			l.InferMixtures()
			var totals []float64
			for _, m := range l.Problem.Mixtures {
				totals = append(totals, m.Total)
			}
			if got := fmt.Sprint(l.Problem.Mixtures, totals); got != c.totals {
				t.Errorf("%s, seed %d: got %s, want %s", name, seed, got, c.totals)
			}
			rows, err := l.Read()
			if err != nil || l.Problem.Validate() != nil {
				t.Fatal(name, err, l.Problem.Validate())
			}
			for _, s := range rows.Solutions {
				if err := l.Problem.Check(s.X); err != nil {
					t.Errorf("%s, seed %d: %v", name, seed, err)
				}
			}
		}
	}
}
