package moea

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/moea/record"
)

// labelPrefix sets apart a label whose name an extra has taken.
const labelPrefix = "start_"

// WithLabels returns a result's extras together with the labels of its design. It changes neither.
func WithLabels(extra, labels map[string]json.RawMessage) map[string]json.RawMessage {
	if len(labels) == 0 {
		return extra
	}
	all := map[string]json.RawMessage{}
	maps.Copy(all, extra)
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		label := labels[name]
		for all[name] != nil && !bytes.Equal(all[name], label) {
			name = labelPrefix + name
		}
		all[name] = label
	}
	return all
}

// noteLabels remembers the extras of the known designs that await evaluation.
func (e *Engine) noteLabels() {
	for _, known := range e.config.Start {
		if known.evaluated() || len(known.Extra) == 0 {
			continue
		}
		if e.labels == nil {
			e.labels = map[DesignKey]map[string]json.RawMessage{}
		}
		for _, x := range e.config.Problem.callsOf(known.X) {
			key := e.keyOf(e.config.Problem.Align(x))
			e.labels[key] = WithLabels(e.labels[key], record.Outputs(known.Extra).Clone())
		}
	}
}
