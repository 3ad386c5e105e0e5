package e2e

import (
	"math"
	"testing"
)

func TestWeatherExample(t *testing.T) {
	t.Parallel()
	needPython(t)
	const budget = 30
	f := example(t, "weather", budget)
	export := func(flags ...string) []record {
		return records(f.succeeds(append([]string{"export", "test.db", "--format", "csv"}, flags...)...).stdout)
	}
	measured, moved := export(), 0
	for _, row := range export("--front") {
		if row.number("cost_sd") <= 0 || row.number("repeats") < 1 {
			t.Errorf("no error bar: %v", row)
		}
		if row["cost"] != measured[int(row.number("id"))-1]["cost"] {
			moved++
		}
	}
	if moved == 0 || measured[0]["cost_sd"] != "" {
		t.Error("the front should hold estimates, and the whole export measurements")
	}

	query := []string{"query", "test.db", "--best", "carbon", "--format", "csv", "--repeats", "4"}
	f.contains(f.fails(query...), "--verify")
	check := records(f.succeeds(append(query, "--study", "study.yaml", "--verify")...).stdout)[0]
	all := export()
	f.equal("evaluations and repeats", []any{len(all), check["repeats"]}, []any{budget + 4, 4})
	mean := 0.0
	for _, row := range all[budget:] {
		mean += row.number("carbon") / 4
		f.equal("the repeated design", row["wind"], check["wind"])
	}
	if math.Abs(mean-check.number("carbon_actual")) > 1e-9 || check.number("carbon_actual_sd") <= 0 {
		t.Errorf("the repeats' mean is %v: %v", mean, check)
	}
	for _, row := range all {
		if sum := row.number("wind") + row.number("solar") + row.number("gas"); math.Abs(sum-1) > 1e-9 {
			t.Errorf("the shares sum to %v: %v", sum, row)
		}
	}
}
