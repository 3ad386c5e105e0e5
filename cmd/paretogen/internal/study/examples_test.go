package study

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paretogen/paretogen/moea"
)

// checkExample evaluates a design with a copy of an example, whose study is the file.
func checkExample(t *testing.T, file, program string, x, want []float64, tolerance float64) {
	t.Helper()
	name, file := filepath.Split(file)
	if _, err := exec.LookPath(program); err != nil && os.Getenv("PARETOGEN_SOLVERS") == "" {
		t.Skipf("examples/%s needs %s, which is not on the PATH", name, program)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("../../../../examples", name))); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(dir, file)) // an empty study is refused
	s, err := load(t, dir, string(text))
	if err != nil {
		t.Fatal(err)
	}
	evaluator, closeEvaluator, err := s.Evaluator(nil)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := evaluator.Evaluate(t.Context(), moea.Trial{ID: 1, X: x})
	if closing := closeEvaluator(); err != nil || closing != nil {
		t.Fatal(err, closing)
	}
	got := slices.Concat(outcome.F, outcome.G)[:len(want)]
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%v gave %v, want %v", x, got, want)
	}
}

// The gain, fb, boom and swr are those of a Python script that wrote the deck, ran nec2c 1.3 and read its output.
func TestTheYagiAgreesWithAWrapperScript(t *testing.T) {
	usual := []float64{1030, 980, 920, 905, 895, 875, 350, 215, 400, 500, 500}
	for _, c := range []struct {
		segments float64
		x, want  []float64
	}{
		{11, usual, []float64{10.97, 15.1, 1965, 1.1027490214233149}},
		{31, usual, []float64{11.02, 15.09, 1965, 1.1248799501882794}},
		{11, []float64{980, 1030, 960, 860, 940, 820, 200, 350, 600, 250, 750}, []float64{1.13, -2.89, 2150, 79.14716651828536}},
		{11, []float64{1021.374, 991.06, 933.5551, 912.9, 901.25, 866.7, 281.3337, 131.9, 377.77, 612.4, 540.01}, []float64{10.86, 19.68, 1943.4137, 1.3123691569177507}},
	} {
		checkExample(t, "yagi/levels.yaml", "nec2c", append(slices.Clip(c.x), c.segments), c.want, 1e-9)
		if c.segments == 11 {
			checkExample(t, "yagi/study.yaml", "nec2c", c.x, c.want, 1e-9)
		}
	}
}

// The misfits are those of SciPy's solve_ivp, with tolerances of 1e-11.
func TestTheCalibrationAgreesWithSciPy(t *testing.T) {
	checkExample(t, "calibration/study.yaml", "python3", []float64{0.55, 0.8, 0.028, 0.024, 34, 5.9}, []float64{0.22708906, 0.22353628}, 1e-5)
}
