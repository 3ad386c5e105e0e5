package simulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// An answer is a line that names an objective or reports an error.
type answer struct {
	moea.Outcome
	err      error
	reported bool // err is the simulator's own {"error": ...}
	line     []byte
	// displaced is the line of an earlier result that differs, if the call printed one.
	displaced []byte
}

// fields holds the members of a JSON object.
type fields map[string]json.RawMessage

// stringOrNonFinite matches whole strings too, so that words inside them are passed over.
var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+]?(?i:nan(?:\(\w*\))?|infinity|inf)`)

// fortranNumber matches a member's value such as 1.0D+03, 1.0-100, .5 or 2.
var fortranNumber = regexp.MustCompile(`"\s*:\s*(-?(?:\d*\.\d*(?:[dD][-+]?|[-+])\d+|\.\d+(?:[eE][-+]?\d+)?|\d+\.))\s*[,}]`)

// parseObject reads a JSON object, in which the bare NaN and Infinity that
// Python, C and others print become strings.
func parseObject(line []byte) (fields, error) {
	var object fields
	if json.Unmarshal(line, &object) == nil {
		return object, nil
	}
	quoted := stringOrNonFinite.ReplaceAllFunc(line, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return strconv.AppendQuote(nil, string(token))
	})
	err := json.Unmarshal(quoted, &object)
	if number := fortranNumber.FindSubmatch(line); err != nil && number != nil {
		err = fmt.Errorf("%w; JSON has no number such as %s, so in Fortran write it with ES24.16E3", err, number[1])
	}
	return object, err
}

// marks returns the names of which any makes a line an answer: the measured objectives or, without one, the other measured outputs.
func marks(problem moea.Problem) []string {
	measured := problem.MeasuredNames()
	if objectives := lists.Keep(measured, func(name string) bool { return slices.Contains(problem.ObjectiveNames(), name) }); len(objectives) > 0 {
		return objectives
	}
	return measured
}

func (f fields) marked(problem moea.Problem) bool {
	return slices.ContainsFunc(marks(problem), func(name string) bool { return f[name] != nil })
}

// readAnswer returns nil if the object is a mere log entry.
func readAnswer(problem moea.Problem, object fields) *answer {
	named := object.marked(problem)
	why := object.reportedError(named)
	if !named && why == "" {
		return nil
	}
	return answerOf(problem, object, why)
}

// ErrMalformed matches the error of an answer that lacks an output, or has no number for it. NaN and infinity are numbers.
var ErrMalformed = errors.New("the answer is malformed")

type malformedError struct{ error }

func (malformedError) Is(target error) bool { return target == ErrMalformed }

// ReadAnswer returns the outcome in a JSON object of outputs, as if a simulator had printed it.
func ReadAnswer(problem moea.Problem, text []byte) (moea.Outcome, error) {
	object, err := parseObject(text)
	if err != nil {
		return moea.Outcome{}, fmt.Errorf("the outputs are not a JSON object: %w", err)
	}
	a := answerOf(problem, object, object.reportedError(object.marked(problem)))
	return a.Outcome, a.err
}

// answerOf takes the failure that the simulator has reported, if any.
func answerOf(problem moea.Problem, object fields, why string) *answer {
	a := &answer{}
	extra := maps.Clone(object)
	var missing, faults []string
	given, arrays := map[string]float64{}, map[string][]float64{}
	malformed := false
	for _, name := range problem.MeasuredNames() {
		delete(extra, name)
		if object[name] == nil {
			missing = append(missing, name)
			continue
		}
		switch values, err := readValues(object[name], problem.Size(name) == 1); {
		case err != nil:
			faults = append(faults, fmt.Sprintf("output %q %v", name, err))
			malformed = malformed || errors.Is(err, ErrMalformed)
		case len(values) == 1:
			given[name] = values[0]
		default:
			arrays[name] = values
		}
	}
	for _, o := range problem.Objectives {
		a.F = append(a.F, given[o.Name])
	}
	for _, c := range problem.Constraints {
		a.G = append(a.G, given[c.Name])
	}
	if len(arrays) > 0 && why == "" {
		a.Arrays = arrays
	}
	if len(missing) > 0 {
		faults = append(faults, fmt.Sprintf("the simulator's answer lacks %s; it gave %s", quoteAll(missing), object.names()))
	}
	switch {
	case why != "":
		delete(extra, "error")
		a.err, a.reported = errors.New(why), true
		if string(object["transient"]) == "true" {
			a.err = fmt.Errorf("%w: %s", moea.ErrTransient, why)
		}
	case len(faults) > 0:
		slices.Sort(faults)
		a.err, a.Partial = errors.New(strings.Join(faults, "; ")), given
		if malformed || len(missing) > 0 {
			a.err = malformedError{a.err}
		}
	}
	if a.err != nil {
		a.F, a.G = nil, nil
	}
	if len(extra) > 0 {
		a.Extra = extra
	}
	return a
}

// reportedError returns the failure that the member "error" reports, or "". A
// number there is a measurement, and an empty value beside results means no error.
func (f fields) reportedError(hasResults bool) string {
	raw := f["error"]
	var value any
	if json.Unmarshal(raw, &value) != nil {
		return ""
	}
	why := ""
	switch value := value.(type) {
	case nil, float64:
		return ""
	case string:
		why = strings.TrimSpace(value)
	default:
		if !slices.Contains([]string{"false", "[]", "{}"}, string(raw)) {
			why = "the simulator reported the error " + string(raw)
		}
	}
	switch {
	case why == "" && !hasResults && len(f) == 1:
		return "the simulator reported an error without a message"
	case describe(raw) == why: // NaN or infinity, so a measurement
		return ""
	}
	return clip(why, maxMessage)
}

func nonFinite(raw json.RawMessage) bool {
	x, err := strconv.ParseFloat(string(bytes.Trim(raw, `"`)), 64)
	return err == nil && (math.IsNaN(x) || math.IsInf(x, 0))
}

// describe shows a JSON value in a message.
func describe(raw json.RawMessage) string {
	if nonFinite(raw) {
		return string(bytes.Trim(raw, `"`))
	}
	return clip(string(raw), 80)
}

func (f fields) names() string { return quoteAll(slices.Collect(maps.Keys(f))) }

func quoteAll(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	return clip(strings.Join(names, ", "), maxMessage)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}
