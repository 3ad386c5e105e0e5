package results

import (
	"fmt"
	"math"
	"slices"
)

// repeatSlack is the part of an output's range by which the last digits of an exact result may differ.
const repeatSlack = 1e-6

// repeatsDiffer reports whether a design comes again with other results.
func (l *Layout) repeatsDiffer() bool {
	r := newRowReader(l)
	outputs := slices.Concat(l.f, l.g)
	spreads := make([]spread, len(outputs))
	widest := make([]float64, len(outputs))
	first := map[string][]float64{}
	for i := range l.sheet.Len() {
		x, err := r.made(i)
		if err != nil || !l.succeeded(i) {
			continue
		}
		key, values := fmt.Sprint(x), l.numbers(i, outputs)
		if first[key] == nil {
			first[key] = values
		}
		for k, value := range values {
			if gap := math.Abs(value - first[key][k]); !math.IsNaN(gap) {
				spreads[k].add(value)
				widest[k] = max(widest[k], gap)
			}
		}
	}
	for k, s := range spreads {
		if widest[k] > repeatSlack*(s.most-s.least) {
			return true
		}
	}
	return false
}
