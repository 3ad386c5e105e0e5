package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// The lightest beam is steel at full height, where stiffness is 177.2 N/mm per mm of width.
func TestFindsTheLightestStiffBeam(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	var width, height float64
	_, design, _ := strings.Cut(out.String(), "steel, ")
	if _, err := fmt.Sscanf(design, "%f x %f", &width, &height); err != nil || math.Abs(width-2500/177.2) > 1 || height < 148 {
		t.Errorf("want steel near 14.1 x 150 mm, got:\n%s", out.String())
	}
}
