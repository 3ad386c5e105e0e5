package record

import (
	"encoding/json"
	"slices"
)

// Outputs holds what a call gave, by name. Each value is JSON as the simulator wrote it: a number, an array or a label.
type Outputs map[string]json.RawMessage

// Clone returns a deep copy, which is nil if o is.
func (o Outputs) Clone() Outputs {
	if o == nil {
		return nil
	}
	copied := make(Outputs, len(o))
	for name, value := range o {
		copied[name] = slices.Clone(value)
	}
	return copied
}
