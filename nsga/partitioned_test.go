package nsga_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
	"github.com/paretogen/paretogen/nsga"
)

func TestPartitionedSplitsByAngleFromTheRunningOrigin(t *testing.T) {
	s, rng, memory := nsga.Partitioned{Directions: pareto.Directions(2, 10)}, moea.NewRNG(1, 0), moea.Memory{}
	s.Split([]*moea.Point{{F: []float64{1, -3}}}, memory)
	var points []*moea.Point
	for range 200 {
		points = append(points, &moea.Point{F: []float64{0.5 + 4*rng.Float64(), 4*rng.Float64() - 2}})
	}
	cones, origin := s.Split(points, memory)
	if !slices.Equal(origin, []float64{0, -3}) || len(slices.Concat(cones...)) != len(points) {
		t.Fatalf("the origin is %v, and the cones hold %d points", origin, len(slices.Concat(cones...)))
	}
	for k, cone := range cones {
		for _, p := range cone {
			angle := func(w []float64) float64 { return math.Abs(math.Atan2(w[1], w[0]) - math.Atan2(p.F[1]+3, p.F[0])) }
			if slices.ContainsFunc(s.Directions, func(w []float64) bool { return angle(w) < angle(s.Directions[k]) }) {
				t.Errorf("%v is not nearest to %v", p.F, s.Directions[k])
			}
		}
	}
}

func TestPartitionedKeepsEachConesBest(t *testing.T) {
	points := []*moea.Point{
		{ID: 1, F: []float64{4, 1}}, {ID: 2, F: []float64{2, 1}}, {ID: 3, F: []float64{3, 1}},
		{ID: 4, F: []float64{1, 0}, Violation: 1}, {ID: 5, F: []float64{8, 9}},
	}
	survivors := func(candidates []*moea.Point, n int) (ids []int) {
		for _, member := range (nsga.Partitioned{Directions: pareto.Lattice(2, 1)}).Survive(candidates, n, moea.NewRNG(1, 0), moea.Memory{}) {
			ids = append(ids, member.ID)
		}
		return ids
	}
	// The worst point is alone in its cone, whose second place stays empty.
	if got := survivors(points, 4); !slices.Equal(got, []int{2, 3, 5}) {
		t.Errorf("got %v", got)
	}
	if got := survivors(points[:4], 2); !slices.Equal(got, []int{2, 3}) {
		t.Errorf("with one cone in use and one place each, got %v", got)
	}
}
