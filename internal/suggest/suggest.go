// Package suggest words the fix for a misspelt name.
package suggest

import (
	"fmt"
	"strings"
)

// maxListed bounds the names in one message.
const maxListed = 20

// Fix returns `did you mean "x"?` if one known name is close to the given one,
// and otherwise lists the known names.
func Fix(name string, known []string) string {
	if nearest, found := Nearest(name, known); found {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(known) > maxListed {
		known = append(known[:maxListed:maxListed], "...")
	}
	return "use one of: " + strings.Join(known, ", ")
}

// Nearest returns the known name that name is most likely a slip for.
func Nearest(name string, known []string) (nearest string, found bool) {
	typed := []rune(strings.ToLower(name))
	least := 1 + max(1, len(typed)/3)
	for _, candidate := range known {
		meant := []rune(strings.ToLower(candidate))
		if len(typed) > 2*len(meant)+2 {
			continue
		}
		if d := editDistance(typed, meant); d < least {
			least, nearest, found = d, candidate, true
		}
	}
	return nearest, found
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, row[j]+1, previous[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
