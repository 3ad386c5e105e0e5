package simulator

import (
	"bytes"
	"encoding/json"
	"slices"
)

// line writes a call's values as a JSON object: the variables that are present, the inputs, and the ids if they are wanted.
func (l *layout) line(values []float64, withIDs bool) []byte {
	members := l.members
	if withIDs {
		members = slices.Concat(members, l.ids)
	}
	line := []byte("{")
	for _, m := range members {
		present := func(j int) bool { return m.input != nil || !l.variables[j].Absent(values[:l.designed]) }
		if !slices.ContainsFunc(m.columns, present) {
			continue
		}
		texts := make([][]byte, len(m.columns))
		for i, j := range m.columns {
			switch {
			case !present(j):
				texts[i] = []byte("null")
			case m.input == nil && !l.variables[j].Ordered():
				texts[i] = jsonText(l.variables[j].Value(values[j]))
			case l.whole(m, j):
				texts[i] = []byte(format{verb: 'd'}.text(values[j]))
			default:
				texts[i] = []byte(realText(values[j]))
			}
		}
		value := bytes.Join(texts, []byte(","))
		if m.array {
			value = slices.Concat([]byte("["), value, []byte("]"))
		}
		line = append(line, slices.Concat(jsonText(m.name), []byte(":"), value, []byte(","))...)
	}
	return append(bytes.TrimSuffix(line, []byte(",")), "}\n"...)
}

// jsonText leaves the characters of HTML as they are, unlike json.Marshal.
func jsonText(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return bytes.TrimSpace(text.Bytes())
}
