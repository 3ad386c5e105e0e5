package record

import (
	"encoding/json"
	"slices"
	"time"
)

// Values holds numbers and choices by name. A choice is its text, or nil if that is no longer known. What is absent has no entry.
type Values map[string]any

// An Observation is one call, by name. Its JSON is the form in which it is sent and saved.
type Observation struct {
	ID int `json:"id"`
	// Design holds what was chosen, and Context what was given, such as the conditions.
	Design  Values `json:"design"`
	Context Values `json:"context,omitempty"`

	// Outputs holds whatever the simulator gave, and nothing that a formula gives.
	Outputs Outputs `json:"outputs,omitempty"`
	// Measured says that the call ran to its end, so that its outputs count even if it lacks some.
	Measured bool `json:"measured,omitempty"`
	// Status is empty for a call that is pending.
	Status Status `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
	Log    string `json:"log,omitempty"`

	// The rest are as in a Solution.
	Operator  string        `json:"operator,omitempty"`
	Origin    Origin        `json:"origin,omitempty"`
	Retry     int           `json:"retry,omitempty"`
	Cost      float64       `json:"cost,omitempty"`
	Duration  time.Duration `json:"duration_ns,omitempty"`
	Simulator string        `json:"simulator,omitempty"`
}

// JSON is json.Marshal for a design of finite numbers, except that it keeps the outputs byte for byte, as [Outputs.JSON] does.
func (o Observation) JSON() []byte {
	outputs := o.Outputs.JSON()
	o.Outputs = nil
	text, _ := json.Marshal(o) // text and finite numbers always encode
	if outputs == nil {
		return text
	}
	return slices.Concat(text[:len(text)-1], []byte(`,"outputs":`), outputs, []byte("}"))
}
