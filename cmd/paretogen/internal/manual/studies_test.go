package manual

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
)

// surroundings gives a block that shows only some keys the rest of a study.
const surroundings = `
variables:
  - {name: width, min: 10, max: 50}
  - {name: thickness, min: 1, max: 5}
  - {name: rate, min: 1e-4, max: 1, log: true}
  - {name: ribs, type: int, min: 0, max: 8}
  - {name: alloy, choices: [aluminium, titanium, steel]}
  - {name: clinker, min: 0, max: 100}
  - {name: slag, min: 0, max: 100}
  - {name: ash, min: 0, max: 100}
objectives: [{name: mass, goal: min}, {name: stiffness, goal: max}]
evaluate: {command: [python3, sim.py]}
budget: 100
`

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func keysOf(t *testing.T, text string) (keys map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &keys); err != nil {
		t.Fatal(err)
	}
	return keys
}

func TestYAMLBlocksLoad(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "bracket", "study.yaml"), surroundings)
	write(t, filepath.Join(dir, "pelts.csv"), readFile("examples/calibration/pelts.csv"))
	path := filepath.Join(dir, "block.yaml")
	for _, b := range blocksIn(t, "yaml") {
		t.Run(b.place, func(t *testing.T) {
			keys, text := keysOf(t, b.text), b.text
			if keys["problems"] == nil && keys["problem"] == nil && (keys["variables"] == nil || keys["objectives"] == nil) {
				rest := keysOf(t, surroundings)
				maps.DeleteFunc(rest, func(key string, _ any) bool { return keys[key] != nil })
				text += string(must(yaml.Marshal(rest)))
			}
			write(t, path, text)
			var err error
			if keys["problems"] != nil {
				_, err = study.LoadComparison(path)
			} else {
				_, err = study.Load(path)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}
