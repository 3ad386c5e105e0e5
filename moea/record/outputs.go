package record

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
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

// Number returns the output with a name, if that is a finite number.
func (o Outputs) Number(name string) (float64, bool) {
	value, err := strconv.ParseFloat(string(o[name]), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// NotFinite reports whether the output with a name is an infinity or NaN, which JSON holds as text.
func (o Outputs) NotFinite(name string) bool {
	value, err := strconv.ParseFloat(string(bytes.Trim(o[name], `"`)), 64)
	return err == nil && (math.IsNaN(value) || math.IsInf(value, 0))
}

// SetNumber gives an output a finite value, in the shortest form that reads back to the same bits.
func (o Outputs) SetNumber(name string, value float64) {
	o[name] = strconv.AppendFloat(nil, value, 'g', -1, 64)
}

// Array returns the output with a name, if that is an array of numbers.
func (o Outputs) Array(name string) ([]float64, bool) {
	var values []float64
	// A null would be read as 0.
	if text := o[name]; bytes.Contains(text, []byte("null")) || json.Unmarshal(text, &values) != nil {
		return nil, false
	}
	return slices.Clone(values), true // without the room that it grew by
}

// SetArray gives an output some finite values.
func (o Outputs) SetArray(name string, values []float64) {
	o[name], _ = json.Marshal(values) // finite numbers always encode
}

// JSON returns an object with each value as it was written, or nil if there is none. A value that is not JSON becomes a
// string, rather than cost a result. Stray bytes are replaced, since many readers would refuse the whole text.
func (o Outputs) JSON() []byte {
	if len(o) == 0 {
		return nil
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(o)) {
		text = append(text, ',')
		text = AppendString(text, name)
		text = append(text, ':')
		if value := o[name]; json.Valid(value) {
			text = append(text, value...)
		} else {
			text = AppendString(text, string(value))
		}
	}
	text[0] = '{'
	text = append(text, '}')
	if utf8.Valid(text) {
		return text
	}
	return bytes.ToValidUTF8(text, []byte("\ufffd"))
}

// AppendString appends text as JSON. It leaves <, > and & alone, since SQLite before 3.45 compares keys as they are written.
func AppendString(dst []byte, text string) []byte {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return append(dst, strings.TrimSuffix(quoted.String(), "\n")...)
}
