package significance

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/internal/oracle"
)

func TestRankSumMatchesSciPy(t *testing.T) {
	for i, c := range oracle.Cases[struct {
		A, B       []float64
		U          float64
		Exact      *float64 `json:"p_exact"`
		Asymptotic float64  `json:"p_asymptotic"`
	}](t, "ranksum") {
		m, n := float64(len(c.A)), float64(len(c.B))
		larger, p := RankSum(c.A, c.B)
		if !oracle.Close(larger*m*n, c.U, 1e-9) || c.Exact != nil && !oracle.Close(p / *c.Exact, 1, 1e-9) {
			t.Errorf("case %d: U is %v and p %v", i, larger*m*n, p)
		}
		_, ties := midranks(slices.Concat(c.A, c.B))
		if p := normalTail(c.U, m, n, ties); !oracle.Close(p/c.Asymptotic, 1, 1e-9) {
			t.Errorf("case %d: the approximation is %v, want %v", i, p, c.Asymptotic)
		}
	}
}

func TestRankSumWithTiesMatchesEveryArrangement(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 30 {
		values, m := make([]float64, 9), 1+rng.IntN(8)
		for i := range values {
			values[i] = []float64{0, 1, 2, math.Inf(1)}[rng.IntN(4)]
		}
		lead := func(chosen uint) (sum float64) {
			for i, a := range values {
				for j, b := range values {
					if chosen>>i&1 == 1 && chosen>>j&1 == 0 && a != b {
						sum += math.Copysign(1, a-b)
					}
				}
			}
			return math.Abs(sum)
		}
		var tail, total float64
		for chosen := range uint(1) << len(values) {
			if bits.OnesCount(chosen) == m {
				if total++; lead(chosen) >= lead(1<<m-1) {
					tail++
				}
			}
		}
		if _, p := RankSum(values[:m], values[m:]); !oracle.Close(p, tail/total, 1e-12) {
			t.Errorf("%v against %v: p is %v, want %v", values[:m], values[m:], p, tail/total)
		}
	}
}

func TestFriedmanMatchesSciPy(t *testing.T) {
	for i, c := range oracle.Cases[struct {
		Table     [][]float64
		MeanRanks []float64 `json:"mean_ranks"`
		P         float64
	}](t, "friedman") {
		if ranks, p := Friedman(c.Table); !oracle.AllClose(ranks, c.MeanRanks, 1e-9) || !oracle.Close(p/c.P, 1, 1e-9) {
			t.Errorf("case %d: got %v and %v, want %v and %v", i, ranks, p, c.MeanRanks, c.P)
		}
	}
}

func TestEqualScoresDoNotDiffer(t *testing.T) {
	_, many := RankSum(make([]float64, 40), make([]float64, 40))
	if _, p := Friedman([][]float64{{1, 1}, {2, 2}}); p != 1 || many != 1 {
		t.Errorf("the p-values are %v and %v", p, many)
	}
}
