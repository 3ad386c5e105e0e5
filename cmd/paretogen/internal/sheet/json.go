package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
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
	columns := map[string]int{}
	for line := 1; decoder.More(); line++ {
		cells, err := s.readObject(decoder, columns)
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
	s.noteBlanks()
	return nil
}

func (s *Sheet) readObject(decoder *json.Decoder, columns map[string]int) (cells []string, _ error) {
	if open, err := decoder.Token(); err != nil {
		return nil, err
	} else if open != json.Delim('{') {
		return nil, errors.New(`give an object, such as {"id": 1, "mass": 2.5}`)
	}
	seen := map[int]bool{}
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
		j, known := columns[name]
		if !known {
			j, s.Columns = len(s.Columns), append(s.Columns, name)
			columns[name] = j
		}
		if seen[j] {
			return nil, fmt.Errorf("%.60q is given twice; remove one", name)
		}
		seen[j], cells = true, append(cells, make([]string, len(s.Columns)-len(cells))...)
		if json.Unmarshal(value, &cells[j]) != nil { // null leaves the cell empty
			cells[j] = string(value)
		}
	}
	_, err := decoder.Token()
	return cells, err
}
