package space

import (
	"math"
	"testing"

	"github.com/paretogen/paretogen/moea/internal/hashing"
)

// awkwardVariables lie on both sides of each limit of a span.
func awkwardVariables() []Variable {
	return []Variable{
		Real("unit", 0, 1), Real("thirds", -1.0/3, 0.7), Real("far", 255, 256), Real("farther", -1e6-0.3, -1e6), Real("huge", -1e300, 1e300),
		Real("minute", 0, 1e-315), Real("fixed", 2, 2), LogReal("log", 0.1, 9), Int("whole", -3, 9), Choice("choice", "a", "b", "c"),
		{Name: "stepped", Max: 1, Step: 0.01},
	}
}

func TestRealizeMatchesTheVariablesOwnMappings(t *testing.T) {
	rng := hashing.NewRNG(1, 0)
	places := []float64{math.Inf(-1), -1e30, -1e-13, math.Copysign(0, -1), 1e-13, 1.0 / hashing.UnitGrid, 1 - 1.0/hashing.UnitGrid, 1 - 1e-13, 1, 1.5, math.Inf(1)}
	for range 3000 {
		places = append(places, rng.Float64())
	}
	for _, v := range awkwardVariables() {
		space, u, x := New(Domain{Variables: []Variable{v}}), []float64{0}, []float64{0}
		for _, place := range places {
			snapped := []float64{place}
			space.Snap(snapped)
			wantX := v.fromUnit(snapped[0])
			wantU := onGrid(v.Place(wantX))
			if !space.Realize(u, x, []float64{place}) || x[0] != wantX || u[0] != wantU {
				t.Fatalf("%s from %v: got %v at %v, want %v at %v", v.Name, place, x[0], u[0], wantX, wantU)
			}
		}
		for _, bad := range [][]float64{{math.NaN()}, nil, {0.5, 0.5}} {
			if space.Realize(u, x, bad) {
				t.Errorf("%s: %v was accepted", v.Name, bad)
			}
		}
	}
}

func TestInteriorAllowsNothingThatCheckRefuses(t *testing.T) {
	never := Require("never", func([]float64) bool { return false })
	allowed := 0
	for _, v := range awkwardVariables() {
		for _, domain := range []Domain{{Variables: []Variable{v}}, {Variables: []Variable{v}, Rules: []Rule{never}}} {
			space, middle := New(domain), v.Min/2+v.Max/2
			for _, x := range [][]float64{
				{math.NaN()}, {math.Inf(1)}, {math.Nextafter(v.Min, math.Inf(-1))}, {math.Nextafter(v.Max, math.Inf(1))},
				{0}, {0.123}, {middle}, {}, {middle, middle},
			} {
				if space.interior(x) {
					allowed++
					if err := domain.Check(x); err != nil {
						t.Errorf("%v passed, but %v", x, err)
					}
				}
			}
		}
	}
	if allowed == 0 {
		t.Error("no design passed")
	}
}
