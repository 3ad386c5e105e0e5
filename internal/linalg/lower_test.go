package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func plainForms(l Matrix, z, k []float64) (norm, sum float64) {
	for j := range l.Rows {
		product := floats.Dot(l.Row(j)[:j+1], k[:j+1])
		norm, sum = norm+product*product, sum+z[j]*product
	}
	return norm, sum
}

func TestRowNormsLowerUsesTheLowerTriangle(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, shape := range productShapes() {
			k, linv := randomView(t, rng, shape[0], shape[1]), randomView(t, rng, shape[1], shape[1])
			spoilUpper(linv)
			got := randomVector(rng, k.Rows)
			spoilWorkspace()
			RowNormsLower(got, k, linv)
			for i, v := range got {
				if want, _ := plainForms(linv, k.Row(i), k.Row(i)); !near(v, want, 1e-13) {
					t.Fatalf("%v: row %d = %v, want %v", shape, i, v, want)
				}
			}
		}
	})
}

func TestPanelsMatchTheirColumns(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for n := 1; n < 40; n++ {
			l, panel, weights := randomView(t, rng, n, n), randomVector(rng, n*PanelWidth), randomVector(rng, n)
			spoilUpper(l)
			norms, sums := PackLower(l, weights).Forms(panel)
			for v, column := range Panel(panel).T().ToRows() {
				if norm, sum := plainForms(l, weights, column); !near(norms[v], norm, 1e-13) || !near(sums[v], sum, 1e-13) {
					t.Fatalf("order %d, column %d: norm %v and weighted sum %v, want %v and %v", n, v, norms[v], sums[v], norm, sum)
				}
			}
		}
	})
}

func TestRadialMatchesItsDefinition(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		for n := 1; n < 30; n++ {
			d := 1 + n%7
			x, q, l, weights := randomView(t, rng, n, d), randomView(t, rng, 2*n, d), randomView(t, rng, n, n), randomVector(rng, n)
			lengths := make([]float64, d)
			for j := range lengths {
				lengths[j] = 0.3 + 3*rng.Float64()
			}
			q.Set(0, 0, 1e30)
			radial := NewRadial(x, lengths, 0.25, 2, PackLower(l, weights))
			sums, norms := make([]float64, q.Rows), make([]float64, q.Rows)
			radial.Forms(norms, sums, q)
			for i, at := range q.ToRows() {
				k := make([]float64, n)
				for h := range k {
					for j, v := range x.Row(h) {
						gap := (at[j] - v) / lengths[j]
						k[h] += gap * gap
					}
					k[h] = 0.25 + 2*math.Exp(-k[h]/2)
				}
				if norm, sum := plainForms(l, weights, k); !near(sums[i]/math.Sqrt(norm), sum/math.Sqrt(norm), 2e-6) || !near(norms[i], norm, 5e-6) {
					t.Fatalf("%d points, row %d: sum %v and norm %v, want %v and %v", n, i, sums[i], norms[i], sum, norm)
				}
				var alone [2]float64
				if radial.Forms(alone[1:], alone[:1], q.Slice(i, i+1, 0, d)); alone != [2]float64{sums[i], norms[i]} {
					t.Fatalf("%d points, row %d: %v and %v, but %v alone", n, i, sums[i], norms[i], alone)
				}
			}
		}
	})
}
