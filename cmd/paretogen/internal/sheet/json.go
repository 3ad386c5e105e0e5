package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

// jsonStart matches an object with a key, alone or in a list. No header of a text table starts so.
var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"|^\s*\[\s*\]\s*$`)

var byteOrderMark = []byte("\ufeff")

// readJSON reads a list of objects, or objects one after another, with a row for each. Rows count from 1.
func (s *Sheet) readJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	listed := bytes.TrimSpace(data)[0] == '['
	if listed {
		_, _ = decoder.Token() // the bracket that jsonStart has seen
	}
	var g grid
	for line := 1; decoder.More(); line++ {
		cells, err := s.readObject(decoder)
		if err == nil {
			err = g.add(line, cells)
		}
		if err != nil {
			return fmt.Errorf("row %d of the JSON: %w", line, err)
		}
	}
	if listed {
		if _, err := decoder.Token(); err != nil {
			return errors.New("its JSON list has no closing ]; it may have been cut short")
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after the end of its JSON; give one list of objects")
	}
	s.rows = g.rows
	return nil
}

func (s *Sheet) readObject(decoder *json.Decoder) (cells []string, _ error) {
	if open, err := decoder.Token(); err != nil {
		return nil, err
	} else if open != json.Delim('{') {
		return nil, errors.New(`give an object, such as {"id": 1, "mass": 2.5}`)
	}
	var seen []int
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return nil, err
		}
		name := Tidy(fmt.Sprint(key))
		j := slices.Index(s.Columns, name)
		if j < 0 {
			j, s.Columns = len(s.Columns), append(s.Columns, name)
		}
		if slices.Contains(seen, j) {
			return nil, fmt.Errorf("%.60q is given twice; remove one", name)
		}
		seen, cells = append(seen, j), append(cells, make([]string, len(s.Columns)-len(cells))...)
		if json.Unmarshal(value, &cells[j]) != nil { // null leaves the cell empty
			cells[j] = string(value)
		}
	}
	_, err := decoder.Token()
	return cells, err
}
