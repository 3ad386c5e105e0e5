package simulator

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/paretogen/paretogen/moea"
)

// readValues returns the values of an output in valid JSON: one for a number. Its error is worded to follow the output's name.
func readValues(raw json.RawMessage, single bool) ([]float64, error) {
	if raw[0] != '[' {
		value, err := strconv.ParseFloat(string(raw), 64)
		if err != nil {
			return nil, notFinite(raw, fmt.Errorf("is %s, not a finite number", describe(raw)))
		}
		return []float64{value}, nil
	}
	values, err := readArray(raw)
	if err == nil && single && len(values) > 1 {
		return nil, malformedError{fmt.Errorf("is an array of %d values, where one number is needed; list it under outputs, and reduce it by a formula with min, max, sum or mean", len(values))}
	}
	return values, err
}

// readArray allocates only its result, since a call may give many thousands of numbers.
func readArray(raw json.RawMessage) ([]float64, error) {
	inner := bytes.TrimSpace(raw[1 : len(raw)-1])
	if len(inner) == 0 {
		return nil, moea.CheckArray(nil)
	}
	values := make([]float64, 0, bytes.Count(inner, []byte(","))+1)
	for item := range bytes.SplitSeq(inner, []byte(",")) {
		value, err := strconv.ParseFloat(string(bytes.TrimSpace(item)), 64)
		if err != nil {
			return nil, elementFault(raw, len(values))
		}
		values = append(values, value)
	}
	return values, moea.CheckArray(values)
}

// elementFault describes the first element that is no finite number.
func elementFault(raw json.RawMessage, at int) error {
	var items []json.RawMessage
	_ = json.Unmarshal(raw, &items) // it is a valid array
	item, fix := items[at], "not a finite number"
	if item[0] == '[' {
		fix = "and an array has one dimension; flatten it, or give each row a name"
	}
	return notFinite(item, fmt.Errorf("holds %s at position %d, counted from 0, %s", describe(item), at, fix))
}

// notFinite marks the fault in a value as malformed, unless the value is NaN or infinite.
func notFinite(raw json.RawMessage, fault error) error {
	if nonFinite(raw) {
		return fault
	}
	return malformedError{fault}
}
