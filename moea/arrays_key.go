package moea

import (
	"fmt"
	"maps"
	"slices"
)

// ArraysKey returns a short text that is the same for the same arrays, and empty for none.
func ArraysKey(arrays map[string][]float64) (key string) {
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		key += fmt.Sprintf("%q%x", name, ExactKey(arrays[name]))
	}
	return key
}
