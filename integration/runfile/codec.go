package runfile

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
	"github.com/paretogen/paretogen/moea/space"
)

// A codec turns a problem's trials and solutions into their stored form and
// back. It is not safe for concurrent use.
type codec struct {
	problem                         moea.Problem
	stages                          moea.Stages
	design, objectives, constraints layout
	buf                             []byte // for the pending designs
	rowText                         []byte // the storage of the JSON in rows
	arrayBytes                      int    // the size of their arrays
	// pending keeps the latest checkpoint's designs for their results to reuse,
	// since formatting numbers is the largest cost of a cheap result.
	pending map[int]encodedDesign
	values  []float64 // the storage of their x
}

type encodedDesign struct {
	x    []float64
	text string
}

// A layout gives the positions of a vector their names in a JSON object.
type layout []member

type member struct {
	name    string
	key     []byte // the name as JSON, with its colon
	whole   bool
	choices []string
}

func newCodec(p moea.Problem) *codec {
	c := &codec{problem: p, stages: p.Stages(), design: newLayout(p.VariableNames()), objectives: newLayout(p.ObjectiveNames()), constraints: newLayout(p.ConstraintNames())}
	c.pending = map[int]encodedDesign{}
	for i, v := range p.Variables {
		c.design[i].whole, c.design[i].choices = v.Whole(), v.Choices
	}
	return c
}

func newLayout(names []string) layout {
	l := make(layout, len(names))
	for i, name := range names {
		l[i] = member{name: name, key: append(record.AppendString(nil, name), ':')}
	}
	return l
}

// check returns an error unless the values can be written.
func (l layout) check(values []float64) error {
	if len(values) != len(l) {
		return fmt.Errorf("there are %d values for %d names", len(values), len(l))
	}
	for i, x := range values {
		switch m := &l[i]; {
		case math.IsNaN(x) || math.IsInf(x, 0):
			return fmt.Errorf("%q is %v", m.name, x)
		case len(m.choices) > 0 && (x < space.DroppedChoice || x >= float64(len(m.choices)) || x != math.Trunc(x)):
			return fmt.Errorf("%q has no choice number %v", m.name, x)
		}
	}
	return nil
}

// appendObject writes each number in the shortest form that reads back to the same bits.
func (l layout) appendObject(dst []byte, values []float64) ([]byte, error) {
	if err := l.check(values); err != nil {
		return nil, err
	}
	dst = append(dst, '{')
	for i, x := range values {
		m := &l[i]
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, m.key...)
		switch {
		case len(m.choices) > 0 && x == space.DroppedChoice:
			dst = append(dst, "null"...)
		case len(m.choices) > 0:
			dst = record.AppendString(dst, m.choices[int(x)])
		case m.whole:
			dst = strconv.AppendFloat(dst, x, 'f', -1, 64)
		default:
			dst = strconv.AppendFloat(dst, x, 'g', -1, 64)
		}
	}
	return append(dst, '}'), nil
}

func (l layout) decode(text []byte) ([]float64, error) {
	object := make(map[string]any, len(l))
	if err := json.Unmarshal(text, &object); err != nil {
		return nil, err
	}
	return l.values(object)
}

func (l layout) values(object map[string]any) ([]float64, error) {
	if len(l) == 0 {
		return nil, nil
	}
	values := make([]float64, len(l))
	for i, m := range l {
		var ok bool
		if choice, isText := object[m.name].(string); isText {
			values[i] = float64(slices.Index(m.choices, choice))
			ok = values[i] >= 0
		} else if len(m.choices) == 0 {
			values[i], ok = object[m.name].(float64)
		} else if value, named := object[m.name]; named && value == nil {
			values[i], ok = space.DroppedChoice, true
		}
		if !ok {
			return nil, fmt.Errorf("%q has no usable value", m.name)
		}
	}
	return values, nil
}

// encode returns an object that lasts until releaseRows.
func (c *codec) encode(l layout, values []float64) ([]byte, error) {
	start := len(c.rowText)
	text, err := l.appendObject(c.rowText, values)
	if err != nil {
		return nil, err
	}
	c.rowText = text
	return text[start:], nil
}

// encodePartial is encode for those of the members that have a value.
func (c *codec) encodePartial(l layout, partial map[string]float64) ([]byte, error) {
	l = lists.Keep(l, func(m member) bool { _, has := partial[m.name]; return has })
	return c.encode(l, lists.Map(l, func(m member) float64 { return partial[m.name] }))
}

// releaseRows gives the storage of the rows encoded so far to the next ones.
func (c *codec) releaseRows() { c.rowText, c.arrayBytes = c.rowText[:0], 0 }

// held returns the size of those rows.
func (c *codec) held() int { return len(c.rowText) + c.arrayBytes }

// knownDesign returns the text of a design that was pending at the latest checkpoint.
func (c *codec) knownDesign(t moea.Trial) (text string, known bool) {
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	design, known := c.pending[t.ID]
	return design.text, known && slices.EqualFunc(design.x, t.X, sameBits)
}

func (c *codec) encodeDesign(t moea.Trial) ([]byte, error) {
	if text, known := c.knownDesign(t); known {
		c.rowText = append(c.rowText, text...)
		return c.rowText[len(c.rowText)-len(text):], nil
	}
	return c.encode(c.design, t.X)
}

func checkStatus(status moea.Status) error {
	if status != moea.OK && status != moea.Incomplete && !status.Failure() {
		return fmt.Errorf("the status %q is unknown", status)
	}
	return nil
}

func (c *codec) encodeSolution(s moea.Solution) (r row, err error) {
	r = row{
		id: int64(s.ID), retry: int64(s.Retry), duration: int64(s.Duration), status: string(s.Status),
		operator: validText(s.Operator), failure: validText(s.Error), log: validText(s.Log), extra: record.Outputs(s.Extra).JSON(),
		simulator: validText(s.Simulator),
	}
	if err = checkStatus(s.Status); err != nil {
		return r, err
	}
	if r.design, err = c.encodeDesign(s.Trial); err != nil || s.Status != moea.OK && s.Partial == nil {
		return r, err
	}
	if s.Status != moea.OK {
		r.objectives, err = c.encodePartial(c.objectives, s.Partial)
	} else {
		r.objectives, err = c.encode(c.objectives, s.F)
	}
	if err == nil {
		r.constraints, r.arrays, err = c.encodeConstraints(s)
	}
	return r, err
}

// encodeConstraints gives a measured array its key, and one that a formula makes null.
func (c *codec) encodeConstraints(s moea.Solution) (text []byte, blobs []blob, err error) {
	arrays := c.arraysOf(s)
	switch {
	case s.Status != moea.OK:
		text, err = c.encodePartial(c.constraints, s.Partial)
	case len(arrays) == 0 || len(s.G) != len(c.constraints):
		text, err = c.encode(c.constraints, s.G)
	default:
		var numbers []int
		for i, m := range c.constraints {
			if arrays[m.name] == nil {
				numbers = append(numbers, i)
			}
		}
		text, err = c.encode(lists.Pick(c.constraints, numbers), lists.Pick(s.G, numbers))
	}
	if err != nil || len(arrays) == 0 {
		return text, nil, err
	}
	text = slices.Clip(text[:len(text)-1])
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		if len(text) > 1 {
			text = append(text, ',')
		}
		text = append(record.AppendString(text, name), ':')
		if s.Arrays[name] == nil {
			text = append(text, "null"...)
			continue
		}
		if err := moea.CheckArray(arrays[name]); err != nil {
			return nil, nil, fmt.Errorf("%q %w", name, err)
		}
		b := newBlob(arrays[name])
		text, blobs = record.AppendString(text, b.key), append(blobs, b)
		c.arrayBytes += len(b.data)
	}
	return append(text, '}'), blobs, nil
}

// arraysOf works out a success's formulas only if one of them may have given an array.
func (c *codec) arraysOf(s moea.Solution) map[string][]float64 {
	for i, output := range c.problem.Constraints {
		if s.Status == moea.OK && i < len(s.G) && s.G[i] == 0 && !output.Limited() && c.problem.Formula(output.Name) != nil {
			return c.problem.Arrays(s)
		}
	}
	return s.Arrays
}

// decodeSolution reads the row's arrays through tx.
func (c *codec) decodeSolution(tx *sql.Tx, cache arrayCache, r row) (s moea.Solution, err error) {
	s.Trial = moea.Trial{ID: int(r.id), Operator: r.operator, Retry: int(r.retry)}.Classified()
	s.Simulator = r.simulator
	s.Status, s.Error, s.Log, s.Duration = moea.Status(r.status), r.failure, r.log, time.Duration(r.duration)
	if err = checkStatus(s.Status); err != nil {
		return s, err
	}
	if r.extra != nil {
		if err = json.Unmarshal(r.extra, &s.Extra); err != nil {
			return s, err
		}
	}
	if s.X, err = c.design.decode(r.design); err != nil {
		return s, err
	}
	s.Trial = c.stages.Priced(s.Trial)
	if s.Status != moea.OK && r.objectives == nil {
		return s, nil
	}
	var outputs map[string]any
	if len(r.constraints) > len("{}") {
		if err = json.Unmarshal(r.constraints, &outputs); err != nil {
			return s, err
		}
	}
	if s.Arrays, err = takeArrays(tx, cache, outputs); err != nil {
		return s, err
	}
	if s.Status == moea.OK {
		if s.F, err = c.objectives.decode(r.objectives); err == nil {
			s.G, err = c.constraints.values(outputs)
		}
		return s, err
	}
	s.Partial = map[string]float64{}
	for name, value := range outputs {
		if number, is := value.(float64); is && s.Arrays[name] == nil {
			s.Partial[name] = number
		}
	}
	err = json.Unmarshal(r.objectives, &s.Partial)
	return s, err
}

// takeArrays returns the arrays whose keys are among the outputs, and leaves 0 in the place of every array.
func takeArrays(tx *sql.Tx, cache arrayCache, outputs map[string]any) (arrays map[string][]float64, err error) {
	for name, value := range outputs {
		key, measured := value.(string)
		if measured || value == nil {
			outputs[name] = 0.0
		}
		if !measured {
			continue
		}
		if arrays == nil {
			arrays = map[string][]float64{}
		}
		if arrays[name], err = cache.read(tx, key); err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
	}
	return arrays, nil
}

// validText replaces stray bytes, on which Python's sqlite3 would refuse a whole query.
func validText(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func (c *codec) encodePending(trials []moea.Trial) (string, error) {
	c.buf = append(c.buf[:0], '[')
	text, bounds, operators := c.buf, make([][2]int, len(trials)), map[string][]byte{}
	for i, t := range trials {
		if i > 0 {
			text = append(text, ',')
		}
		if operators[t.Operator] == nil {
			operators[t.Operator] = record.AppendString(nil, t.Operator)
		}
		text = strconv.AppendInt(append(text, `{"id":`...), int64(t.ID), 10)
		text = strconv.AppendInt(append(text, `,"retry":`...), int64(t.Retry), 10)
		if len(t.Labels) > 0 {
			text = append(append(text, `,"labels":`...), record.Outputs(t.Labels).JSON()...)
		}
		text = append(append(append(text, `,"operator":`...), operators[t.Operator]...), `,"design":`...)
		start := len(text)
		var err error
		if design, known := c.knownDesign(t); known {
			text = append(text, design...)
		} else if text, err = c.design.appendObject(text, t.X); err != nil {
			return "", fmt.Errorf("pending design %d: %w", t.ID, err)
		}
		bounds[i], text = [2]int{start, len(text)}, append(text, '}')
	}
	text = append(text, ']')
	c.buf = text

	whole := string(c.buf)
	clear(c.pending)
	c.values = slices.Grow(c.values[:0], len(trials)*len(c.design))
	for i, t := range trials {
		c.values = append(c.values, t.X...)
		c.pending[t.ID] = encodedDesign{c.values[len(c.values)-len(t.X):], whole[bounds[i][0]:bounds[i][1]]}
	}
	return whole, nil
}

// decodePending leaves out the trials that are recorded.
func (c *codec) decodePending(text string, recorded map[int]bool) ([]moea.Trial, error) {
	var stored []struct {
		ID, Retry int
		Operator  string
		Design    json.RawMessage
		Labels    map[string]json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return nil, err
	}
	var trials []moea.Trial
	for _, t := range stored {
		if recorded[t.ID] {
			continue
		}
		x, err := c.design.decode(t.Design)
		if err != nil {
			return nil, fmt.Errorf("design %d: %w", t.ID, err)
		}
		trials = append(trials, c.stages.Priced(moea.Trial{ID: t.ID, X: x, Operator: t.Operator, Retry: t.Retry, Labels: t.Labels}))
	}
	return trials, nil
}
