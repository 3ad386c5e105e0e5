package main

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestLearningEndsNearestToTheFront(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	var igd []float64
	for _, row := range regexp.MustCompile(`(?m) 300 +\d+ +([\d.]+)$`).FindAllStringSubmatch(out.String(), -1) {
		value, err := strconv.ParseFloat(row[1], 64)
		if err != nil {
			t.Fatal(err)
		}
		igd = append(igd, value)
	}
	if len(igd) != 3 || igd[2] >= min(igd[0], igd[1]) {
		t.Errorf("want three searches of 300 evaluations, the last one best; got\n%s", &out)
	}
}
