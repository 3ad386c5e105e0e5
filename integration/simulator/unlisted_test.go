package simulator_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPlaceholderOutsideTheTemplatesGivesOneWarning(t *testing.T) {
	for text, want := range map[string]int{"size {{x:.6e}}": 1, "{{other}} {{}} {x}": 0} {
		config := fileSolver(t, `{"f": {{x}}, "g": 1}`, "rename in.dat out.json")
		if err := os.WriteFile(filepath.Join(config.Dir, "case", "mesh", "nodes"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var said []string
		config.Notify = func(message string) { said = append(said, message) }
		e := open(t, problem, config)
		for id := 1; id <= 2; id++ {
			if _, err := e.Evaluate(t.Context(), trial(id)); err != nil {
				t.Fatal(err)
			}
		}
		if len(said) != want || want > 0 && !strings.Contains(said[0], "nodes has the placeholder {{x:.6e}}") {
			t.Errorf("%q gave %q", text, said)
		}
	}
}
