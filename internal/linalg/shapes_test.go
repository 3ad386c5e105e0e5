package linalg

import (
	"math"
	"testing"
)

func TestShapesMatchTheirDefinition(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := newRand()
		rate, weight := []float64{0.2, 90, 7}, []float64{3, 0.5, 1e-3}
		x := New(50, 3)
		for i := range x.Data {
			x.Data[i] = 1.4*rng.Float64() - 0.2
		}
		shapes := Shapes{rate, weight}
		var probes, tables Matrix
		shapes.Probes(&probes, x)
		shapes.Tables(&tables, x)
		slopes, byTable := shapes.Slopes(), New(tables.Rows, x.Rows*PanelWidth)
		for i := range tables.Rows {
			shapes.Sum(byTable.Row(i), probes, tables.Slice(i, i+1, 0, tables.Cols))
		}
		var wantByWeight, wantByLength [3]float64
		for a := range x.Rows {
			sum, w := make([]float64, WholePanels(x.Rows)), randomVector(rng, WholePanels(x.Rows))
			clear(w[x.Rows:])
			probe := probes.Slice(a, a+1, 0, probes.Cols)
			shapes.Sum(sum, probe, tables)
			slopes.Add(w, probe, tables)
			var grad, wantGrad [3]float64
			shapes.AddGradient(grad[:], w, probe, tables)
			for b, got := range sum[:x.Rows] {
				want := 0.0
				for j := range rate {
					s := rate[j] * math.Abs(x.At(a, j)-x.At(b, j))
					e := weight[j] * math.Exp(-s)
					want += (1 + s) * e
					wantByWeight[j] += w[b] * (1 + s) * e
					wantByLength[j] += w[b] * s * s * e
					wantGrad[j] += w[b] * rate[j] * rate[j] * (x.At(b, j) - x.At(a, j)) * e
				}
				if other := byTable.At(b/PanelWidth, a*PanelWidth+b%PanelWidth); !near(got, want, 1e-13) || other != got {
					t.Fatalf("kernel of points %d and %d = %v, and with all probes %v; want %v", a, b, got, other, want)
				}
			}
			for j := range grad {
				if !near(grad[j], wantGrad[j], 1e-11) {
					t.Fatalf("gradient at point %d = %v, want %v", a, grad, wantGrad)
				}
			}
		}
		for j := range rate {
			if byWeight, byLength := slopes.Of(j); !near(byWeight, wantByWeight[j], 1e-12) || !near(byLength, wantByLength[j], 1e-12) {
				t.Errorf("input %d: slopes %v and %v, want %v and %v", j, byWeight, byLength, wantByWeight[j], wantByLength[j])
			}
		}
	})
}
