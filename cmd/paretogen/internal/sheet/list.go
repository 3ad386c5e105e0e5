package sheet

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// isList reports whether a cell's text is in square brackets.
func isList(text string) bool { return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") }

// numberList matches a list of numbers, even one that is cut off.
var numberList = regexp.MustCompile(`\[[-+.,;\deE\s]*(\]|$)`)

// splitList returns the items of a list as JSON, Python, NumPy, Julia or MATLAB write it. A null is empty.
func splitList(text string) []string {
	var raw []json.RawMessage
	if strings.Contains(text, `"`) && json.Unmarshal([]byte(text), &raw) == nil {
		items := make([]string, len(raw))
		for k, item := range raw {
			if json.Unmarshal(item, &items[k]) != nil {
				items[k] = string(item)
			}
		}
		return items
	}
	text = text[1 : len(text)-1]
	var items []string
	switch {
	case strings.Contains(text, ";"):
		items = strings.Split(text, ";")
	case strings.Contains(text, ","):
		items = strings.Split(text, ",")
	default:
		items = strings.Fields(text)
	}
	for k, item := range items {
		item = strings.Trim(strings.TrimSpace(item), "'")
		if kind, number, called := strings.Cut(item, "("); called && strings.HasPrefix(kind, "np.") {
			item = strings.TrimSuffix(number, ")")
		}
		if item == "null" {
			item = ""
		}
		items[k] = item
	}
	return items
}

// itemCell reads an item of a list, whose decimal mark is always a point.
func itemCell(text string) Cell {
	switch x, err := strconv.ParseFloat(text, 64); {
	case text == "":
		return Cell{}
	case err == nil && math.Abs(x) <= math.MaxFloat64 && !strings.ContainsAny(text, "xX_"):
		return Cell{Number, x}
	case isMissing(text) && text != "...": // which is where NumPy leaves values out
		return Cell{Kind: Missing}
	}
	return Cell{Kind: Word}
}

// items returns those of the list in a cell, or else the cell itself.
func (s *Sheet) items(i, j int) []entry {
	if !isList(s.Text(i, j)) {
		return []entry{s.whole(i, j)}
	}
	texts := splitList(s.Text(i, j))
	items := make([]entry, len(texts))
	for k, text := range texts {
		items[k] = entry{Cell: itemCell(text), text: text, from: j, position: k}
	}
	return items
}

func (s *Sheet) whole(i, j int) entry {
	e := entry{Cell: s.Cell(i, j), text: s.Text(i, j), from: j, position: -1}
	if n, _ := scanNumber(e.text); e.Kind == Unclear {
		_, e.fix = s.styles[j].read(n)
	}
	return e
}

// array makes one cell of an array's items, of which those after the last value may be empty cells. Its kind is List
// if they are all numbers. Otherwise it is the item that spoils it, and spoilt says that there are numbers beside that.
func array(items []entry, from int) (e entry, spoilt bool) {
	for n := len(items); n > 0 && items[n-1].Kind == Empty && items[n-1].position < 0; n-- {
		items = items[:n-1]
	}
	e = entry{Cell: Cell{Kind: List}, values: make([]float64, 0, len(items)), from: from, position: -1}
	first := map[Kind]entry{}
	for _, item := range items {
		if item.Kind == Number {
			e.values = append(e.values, item.Number)
		} else if _, seen := first[item.Kind]; !seen {
			first[item.Kind] = item
		}
	}
	for _, kind := range []Kind{Word, Date, Unclear, Missing, Empty} {
		item, found := first[kind]
		switch {
		case !found:
			continue
		case kind == Empty:
			item.Kind, item.fix = Word, "an array may have no gap; give every value, or none until it is measured"
		case kind != Missing && item.position >= 0:
			item.fix = "a list holds every value as a number with a decimal point, as in [1.5, 2, 2.5]"
		}
		return item, len(e.values) > 0
	}
	switch len(items) {
	case 0:
		return entry{from: from, position: -1}, false
	case 1:
		return items[0], false
	}
	e.text = fmt.Sprintf("[%s, ...]", items[0].text)
	return e, false
}

// Values returns those of a cell whose kind is List, and otherwise nil.
func (s *Sheet) Values(i, j int) []float64 {
	if column := s.made[j]; column != nil {
		return column[i].values
	}
	return nil
}

// ListIn returns the numbers of any cell that holds nothing but a list of several.
func (s *Sheet) ListIn(i, j int) []float64 {
	if s.made[j] != nil || !isList(s.Text(i, j)) {
		return s.Values(i, j)
	}
	e, _ := array(s.items(i, j), j)
	return e.values
}

// listsNumbers reports whether a text is a list that starts with a number and goes on, as a unit such as [1] does not.
func listsNumbers(text string) bool {
	if !isList(text) {
		return false
	}
	items := splitList(text)
	return len(items) > 1 && itemCell(items[0]).Kind == Number
}
