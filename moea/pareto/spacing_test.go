package pareto

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/internal/oracle"
)

func TestCrowdingMatchesPymoo(t *testing.T) {
	for _, c := range oracle.Cases[struct {
		Name     string
		Points   [][]float64
		Distance oracle.Floats
	}](t, "crowding") {
		if got := Crowding(c.Points); !oracle.AllClose(got, c.Distance, 1e-12) {
			t.Errorf("%s: got %v, want %v", c.Name, got, c.Distance)
		}
	}
}

func TestCrowdingOnDegenerateFronts(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		front [][]float64
		want  []float64
	}{
		{[][]float64{{0, 4, 7}, {1, 2, 7}, {3, 1, 7}, {4, 0, 7}}, []float64{inf, 1.5, 1.25, inf}},
		{[][]float64{{1, 2}, {1, 2}}, []float64{0, 0}},
		{[][]float64{{0, 4}, {1, 1}, {2, 1}, {4, 0}}, []float64{inf, 0.75, 1.5, inf}}, // a tie is not taken in reverse
		{[][]float64{{-1e308, 1e308}, {0, 0}, {1e308, -1e308}}, []float64{inf, 2, inf}},
	} {
		if got := Crowding(c.front); !slices.Equal(got, c.want) {
			t.Errorf("Crowding(%v) = %v, want %v", c.front, got, c.want)
		}
	}
}

func TestTwoLayerMatchesPymoo(t *testing.T) {
	for _, c := range oracle.Cases[struct {
		M, Outer, Inner, Count int
		Directions             [][]float64
	}](t, "directions") {
		got := twoLayer(c.M, c.Outer, c.Inner)
		if len(got) != c.Count {
			t.Errorf("twoLayer(%d, %d, %d) has %d directions, want %d", c.M, c.Outer, c.Inner, len(got), c.Count)
		}
		for _, want := range c.Directions {
			if !slices.ContainsFunc(got, func(w []float64) bool { return oracle.AllClose(w, want, 1e-12) }) {
				t.Errorf("twoLayer(%d, %d, %d) lacks %v", c.M, c.Outer, c.Inner, want)
			}
		}
	}
}

func TestDirectionsMatchDebAndJain(t *testing.T) {
	for _, c := range [][3]int{{3, 92, 91}, {5, 212, 210}, {8, 156, 156}, {10, 276, 275}, {15, 136, 135}, {2, 100, 100}, {6, 2, 6}, {1, 9, 1}} {
		if got := len(Directions(c[0], c[1])); got != c[2] {
			t.Errorf("Directions(%d, %d) has %d directions, want %d", c[0], c[1], got, c[2])
		}
	}
}

func TestDirectionsAreDistinctAndWithinTheLimit(t *testing.T) {
	for _, m := range []int{2, 3, 4, 7, 40} {
		for limit := m; limit < 200; limit += 7 {
			directions := Directions(m, limit)
			for _, w := range directions {
				sum := 0.0
				for _, v := range w {
					sum += v
				}
				if !oracle.Close(sum, 1, 1e-12) || slices.Min(w) < 0 {
					t.Fatalf("%v is off the simplex", w)
				}
			}
			slices.SortFunc(directions, slices.Compare)
			if n := len(directions); n < m || n > limit || len(slices.CompactFunc(directions, slices.Equal)) != n {
				t.Errorf("Directions(%d, %d) has a wrong count, %d, or repeats", m, limit, n)
			}
		}
	}
}

func TestSpread(t *testing.T) {
	var line [][]float64
	for i := range 9 {
		line = append(line, []float64{float64(i), 7, -1000 * float64(i)})
	}
	for _, c := range []struct {
		name   string
		points [][]float64
		n      int
		want   []int
	}{
		{"ends, then halves", line, 5, []int{0, 8, 4, 2, 6}},
		{"fewer than the objectives", line, 1, []int{0}},
		{"none", line, 0, nil},
		{"duplicates last", [][]float64{{0, 1}, {0, 1}, {1, 0}, {0.5, 0.5}}, 9, []int{0, 2, 3, 1}},
		{"all equal", [][]float64{{1, 1}, {1, 1}}, 2, []int{0, 1}},
		{"one best at everything", [][]float64{{1, 1}, {0, 0}, {3, 3}}, 2, []int{1, 2}},
		{"units do not count", [][]float64{{0, 1000}, {1, 0}, {0.05, 700}, {0.5, 900}}, 3, []int{0, 1, 3}},
	} {
		if got := Spread(c.points, c.n); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
