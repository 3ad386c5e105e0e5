package simulator

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// maxScanned bounds the bytes of copied files that are searched for placeholders, since a mesh may be huge.
const maxScanned = 4 << 20

// noteUnlisted warns of a copied file that has a placeholder, since a solver may skip that line and give every design the same result.
// It is no error, because the solver may fill the file in by itself.
func (e *Evaluator) noteUnlisted() {
	w, left := e.workspace, int64(maxScanned)
	for _, copied := range w.entries {
		if copied.template != nil || copied.mode.IsDir() || copied.size > left || slices.Contains(w.written, copied.name) {
			continue
		}
		left -= copied.size
		text, _ := os.ReadFile(filepath.Join(w.source, copied.name)) // copying it reports the error
		for _, match := range placeholderSyntax.FindAll(text, -1) {
			var p placeholder
			if p.parse(string(match), "\n", e.layout) == nil && p.columns != nil {
				e.sayOnce("templates", fmt.Sprintf("Warning: %s has the placeholder %.60s, but is copied as it is. To have it filled in, list it under the workdir's templates.", copied.name, match))
				return
			}
		}
	}
}
