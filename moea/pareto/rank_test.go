package pareto

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/internal/oracle"
)

// shapes make one point each, of the kinds that trouble a sort.
var shapes = []struct {
	name string
	fill func(rng *rand.Rand, p []float64)
}{
	{"uniform", each(func(rng *rand.Rand) float64 { return rng.Float64() })},
	{"ties", each(func(rng *rand.Rand) float64 { return float64(rng.IntN(5) - 2) })},
	{"last bits", each(func(rng *rand.Rand) float64 { return -1 - float64(rng.IntN(4000))*0x1p-52 })},
	{"extremes", each(func(rng *rand.Rand) float64 {
		return []float64{math.Inf(-1), -math.MaxFloat64, math.Copysign(0, -1), 0, 5e-324, math.Inf(1)}[rng.IntN(6)]
	})},
	{"many fronts", func(rng *rand.Rand, p []float64) {
		level := rng.Float64()
		for j := range p {
			p[j] = level + 0.02*rng.Float64()
		}
	}},
	{"long staircase", func(rng *rand.Rand, p []float64) {
		for j := range p {
			p[j] = rng.Float64()
		}
		p[len(p)-1] = -p[max(len(p)-2, 0)]
		if p[0] > 0.9 && rng.IntN(20) == 0 {
			p[len(p)-1] -= rng.Float64()
		}
	}},
}

func each(draw func(*rand.Rand) float64) func(*rand.Rand, []float64) {
	return func(rng *rand.Rand, p []float64) {
		for j := range p {
			p[j] = draw(rng)
		}
	}
}

func draw(n, m int, fill func(*rand.Rand, []float64)) [][]float64 {
	rng := rand.New(rand.NewPCG(uint64(n), uint64(m)))
	points := make([][]float64, n)
	for i := range points {
		points[i] = make([]float64, m)
		fill(rng, points[i])
	}
	return points
}

// ranksByDefinition gives each point the length of the longest chain of its dominators.
func ranksByDefinition(points [][]float64) []int {
	ranks := slices.Repeat([]int{-1}, len(points))
	var rank func(i int) int
	rank = func(i int) int {
		if ranks[i] < 0 {
			ranks[i] = 0
			for j, q := range points {
				if Dominates(q, points[i]) {
					ranks[i] = max(ranks[i], rank(j)+1)
				}
			}
		}
		return ranks[i]
	}
	for i := range points {
		rank(i)
	}
	return ranks
}

func checkSorting(t *testing.T, points [][]float64, want []int) {
	t.Helper()
	before := slices.Concat(points...)
	if got := ranksOf(points); !slices.Equal(got, want) {
		t.Fatalf("ranksOf = %v, want %v", got, want)
	}
	fronts := make([][]int, slices.Max(want)+1)
	for i, rank := range want {
		fronts[rank] = append(fronts[rank], i)
	}
	if got := Fronts(points); !slices.EqualFunc(got, fronts, slices.Equal) {
		t.Errorf("Fronts = %v, want %v", got, fronts)
	}
	if got := NonDominated(points); !slices.Equal(got, fronts[0]) {
		t.Errorf("NonDominated = %v, want %v", got, fronts[0])
	}
	if !slices.Equal(slices.Concat(points...), before) {
		t.Error("the points were modified")
	}
}

func TestSortingMatchesPymoo(t *testing.T) {
	for _, c := range oracle.Cases[struct {
		Name   string
		Points [][]float64
		Rank   []int
	}](t, "ranks") {
		t.Run(c.Name, func(t *testing.T) { checkSorting(t, c.Points, c.Rank) })
	}
}

func TestSortingMatchesDefinition(t *testing.T) {
	for _, shape := range shapes {
		for _, m := range []int{1, 2, 3, 4, 9} {
			for _, n := range []int{1, 2, 30, blockSize + 1, 2*blockSize + 90} {
				t.Run(fmt.Sprintf("%s/m=%d/n=%d", shape.name, m, n), func(t *testing.T) {
					points := draw(n, m, shape.fill)
					checkSorting(t, points, ranksByDefinition(points))
				})
			}
		}
	}
}

// Sets too large for the definition check the two methods against each other.
func TestSweepAgreesWithBitsets(t *testing.T) {
	for _, shape := range shapes {
		points := draw(5000, 3, shape.fill)
		slices.SortFunc(points, slices.Compare)
		points = slices.CompactFunc(points, slices.Equal)
		n := len(points)
		swept, intersected := make([]int, len(points)), make([]int, len(points))
		sweep3(swept, points, n)
		rankByBitsets(intersected, points, n, make([]uint64, n))
		if !slices.Equal(swept, intersected) {
			t.Errorf("%s: the ranks differ", shape.name)
		}
	}
}

func TestDuplicatesShareARank(t *testing.T) {
	ones, twos := []float64{1, 1, 1, 1, 1}, []float64{2, 2, 2, 2, 2}
	checkSorting(t, [][]float64{ones, ones, twos, twos, {0, 3, 3, 3, 3}}, []int{0, 0, 1, 1, 0})
}

func TestNoPoints(t *testing.T) {
	if len(ranksOf(nil))+len(Fronts(nil))+len(NonDominated(nil))+len(Crowding(nil))+len(Spread(nil, 3)) != 0 {
		t.Error("an empty set gave a result")
	}
}

func TestAppendingToAFrontLeavesTheNext(t *testing.T) {
	fronts := Fronts([][]float64{{0, 0}, {1, 1}})
	if fronts[0] = append(fronts[0], 7); fronts[1][0] != 1 {
		t.Errorf("the fronts became %v", fronts)
	}
}

func TestStaircaseAreaMatchesCountedCells(t *testing.T) {
	const side = 2000
	rng := rand.New(rand.NewPCG(1, 2))
	var stairs Staircase
	for range 2 {
		stairs.Reset()
		var depth [side + 1]int // of the dominated region, in each column left of the origin
		for i := range 2000 {
			x := 1 + rng.IntN(side)
			y := side - x + rng.IntN(3)
			if i > 1500 && i%50 == 0 { // cuts across several runs
				y += rng.IntN(side / 2)
			}
			want := 0
			for column := 1; column <= x; column++ {
				want += max(y-depth[column], 0)
				depth[column] = max(depth[column], y)
			}
			if got := stairs.Add(float64(-x), float64(-y)); got != float64(want) {
				t.Fatalf("point %d added %v, want %d", i, got, want)
			}
		}
	}
}

func BenchmarkRanks(b *testing.B) {
	for _, m := range []int{2, 3, 5, 10} {
		for _, n := range []int{100, 1000, 10000} {
			points := draw(n, m, shapes[0].fill)
			b.Run(fmt.Sprintf("m=%d/n=%d", m, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					ranksOf(points)
				}
			})
		}
	}
}

func BenchmarkNonDominatedMillion(b *testing.B) {
	for _, m := range []int{2, 3} {
		for _, shape := range []int{0, len(shapes) - 1} {
			b.Run(fmt.Sprintf("m=%d/%s", m, shapes[shape].name), func(b *testing.B) {
				points := draw(1_000_000, m, shapes[shape].fill)
				for b.Loop() {
					NonDominated(points)
				}
			})
		}
	}
}

func ranksOf(points [][]float64) []int {
	ranks := make([]int, len(points))
	cappedRanks(ranks, points, len(points))
	return ranks
}
