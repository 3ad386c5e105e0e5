package nsga_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/nsga"
)

func pointsOf(rows ...[]float64) []*moea.Point {
	points := make([]*moea.Point, len(rows))
	for i, f := range rows {
		points[i] = &moea.Point{ID: i + 1, F: f}
	}
	return points
}

func idsOf(members []moea.Member) (ids []int) {
	for _, m := range members {
		ids = append(ids, m.ID)
	}
	slices.Sort(ids)
	return ids
}

// beats is Deb's constrained dominance, written out.
func beats(a, b *moea.Point) bool {
	if a.Violation != b.Violation {
		return a.Violation < b.Violation
	}
	return pareto.Dominates(a.F, b.F)
}

func TestNoSurvivorIsBeatenByALoser(t *testing.T) {
	rng := moea.NewRNG(1, 0)
	for trial := range 400 {
		m, count, n := 2+trial%4, 1+rng.IntN(30), 1+rng.IntN(25)
		points := make([]*moea.Point, count)
		for h := range points {
			points[h] = &moea.Point{ID: h + 1, Violation: float64(max(rng.IntN(6)-trial%7, 0))}
			for range m {
				points[h].F = append(points[h].F, float64(rng.IntN(1+trial%5)))
			}
		}
		for _, selection := range []moea.Selection{nsga.II{}, nsga.III{}} {
			survivors := selection.Survive(points, n, rng, moea.Memory{})
			ids := idsOf(survivors)
			if len(slices.Compact(ids)) != min(n, count) || !slices.IsSortedFunc(survivors, func(a, b moea.Member) int { return a.Rank - b.Rank }) {
				t.Fatalf("%T kept %v of %d, want %d in order of rank", selection, ids, count, min(n, count))
			}
			for _, p := range points {
				for _, s := range survivors {
					if beats(p, s.Point) && !slices.Contains(ids, p.ID) {
						t.Fatalf("%T kept %+v but dropped %+v", selection, s.Point, p)
					}
				}
			}
			if mate := selection.Mate(survivors, rng); !slices.Contains(ids, mate.ID) {
				t.Fatalf("%T mated a stranger", selection)
			}
		}
	}
}

func TestNSGA3KeepsOnePointPerDirectionInAnyUnits(t *testing.T) {
	lattice, rng := pareto.Lattice(3, 4), moea.NewRNG(2, 0)
	rows := slices.Clone(lattice)
	for range 60 {
		a, b := rng.Float64(), rng.Float64()
		rows = append(rows, []float64{min(a, b), math.Abs(a - b), 1 - max(a, b)})
	}
	for _, units := range [][]float64{{1, 1, 1}, {1, 10, 100}, {1e-9, 1e9, 1e-5}} {
		var scaled [][]float64
		for _, f := range rows {
			scaled = append(scaled, []float64{units[0] * (f[0] - 3), units[1] * f[1], units[2] * (f[2] + 7)})
		}
		ids := idsOf(nsga.III{}.Survive(pointsOf(scaled...), len(lattice), rng, moea.Memory{}))
		if ids[len(ids)-1] != len(lattice) {
			t.Errorf("units %v: kept %v, want the first %d", units, ids, len(lattice))
		}
	}
}

func TestTournamentsNeverPickTheWorst(t *testing.T) {
	points := pointsOf([]float64{0, 1}, []float64{1, 0}, []float64{0, 0})
	points[2].Violation = 1
	rng := moea.NewRNG(3, 0)
	for _, selection := range []moea.Selection{nsga.II{}, nsga.III{}} {
		population, picked := selection.Survive(points, 3, rng, moea.Memory{}), map[int]int{}
		for range 200 {
			picked[selection.Mate(population, rng).ID]++
		}
		if picked[3] > 0 || picked[1] < 70 || picked[2] < 70 {
			t.Errorf("%T picked %v", selection, picked)
		}
	}
}

func ExampleII() {
	points := pointsOf([]float64{0, 10}, []float64{1, 9}, []float64{5, 4}, []float64{10, 0}, []float64{6, 6})
	survivors := nsga.II{}.Survive(points, 3, moea.NewRNG(1, 0), moea.Memory{})
	fmt.Println(idsOf(survivors)) // the ends, and the less crowded of the two between them
	// Output: [1 3 4]
}
