package suggest

import "testing"

func TestFix(t *testing.T) {
	known := []string{"budget", "seed", "workers", "min", "max"}
	for name, want := range map[string]string{
		"budgte":  `did you mean "budget"?`,
		"Workers": `did you mean "workers"?`,
		"worker":  `did you mean "workers"?`,
		"mni":     `did you mean "min"?`,
		"colour":  "use one of: budget, seed, workers, min, max",
	} {
		if got := Fix(name, known); got != want {
			t.Errorf("Fix(%q) = %q, want %q", name, got, want)
		}
	}
}
