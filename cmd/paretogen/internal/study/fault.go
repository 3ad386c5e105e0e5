package study

import (
	"fmt"
	"slices"
	"strings"
)

// maxFaults bounds the faults in one message.
const maxFaults = 20

// A fault is one thing wrong with a study file, and its fix.
type fault struct {
	line int // 0 for the file as a whole
	text string
}

// A report gathers the faults of one file, so that they can be put right in one go.
type report struct {
	text   []byte // nil unless the study is in no file
	path   string
	faults []fault
	// comparison says that the file is one, and not a study.
	comparison bool
}

func (r *report) add(line int, format string, args ...any) {
	r.faults = append(r.faults, fault{line, fmt.Sprintf(format, args...)})
}

// err returns the faults in order of line, as compilers print them, or nil if there are none.
func (r *report) err() error {
	if len(r.faults) == 0 {
		return nil
	}
	slices.SortStableFunc(r.faults, func(a, b fault) int { return a.line - b.line })
	var lines []string
	for _, f := range r.faults[:min(len(r.faults), maxFaults)] {
		if f.line == 0 {
			lines = append(lines, fmt.Sprintf("%s: %s", r.path, f.text))
		} else {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", r.path, f.line, f.text))
		}
	}
	if len(r.faults) == 1 {
		return fmt.Errorf("%s", lines[0])
	}
	if more := len(r.faults) - maxFaults; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	what := topLevel
	if r.comparison {
		what = comparisonLevel
	}
	return fmt.Errorf("%s has %d faults:\n%s", what, len(r.faults), strings.Join(lines, "\n"))
}
