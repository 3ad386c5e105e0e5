package results

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A stateColumn says how each evaluation went.
type stateColumn struct {
	j    int
	read func(text string) sheet.State
}

var (
	statusName   = regexp.MustCompile(`status$`)
	stateName    = regexp.MustCompile(`(status|state|outcome|result)$`)
	successName  = regexp.MustCompile(`^(.* )?(ok|success|successful|succeeded|converged|completed|valid)\??$`)
	failureName  = regexp.MustCompile(`^(.* )?(fail|failed|failure|crashed|diverged|aborted|timed out)\??$`)
	exitCodeName = regexp.MustCompile(`^((exit|return|error) ?code|exit ?status|retcode)$`)
)

// findStates finds the columns that say how each evaluation went, by their words more than their names.
func (l *Layout) findStates() {
	for j, c := range l.Columns {
		var read func(string) sheet.State
		role := Record
		switch {
		case j == l.status:
			read = readWord
		case c.Role == "" && !l.exported: // an export's extras are the simulator's own business
			read, role = l.stateReader(j)
		}
		if read != nil {
			l.states = append(l.states, stateColumn{j, read})
			l.assign(j, role, "says which rows failed")
		}
	}
}

// stateReader returns the way to read column j as states, or nil if it holds none.
func (l *Layout) stateReader(j int) (read func(string) sheet.State, role Role) {
	name, texts := sheet.Fold(l.sheet.Columns[j]), map[string]bool{}
	numbers := false
	for i := range l.sheet.Len() {
		if l.sheet.Cell(i, j).Kind == sheet.Number {
			// Numbers are states only under these names. Elsewhere, "failed" stands in for one of them.
			if numbers = true; !statusName.MatchString(name) && !successName.MatchString(name) && !failureName.MatchString(name) && !exitCodeName.MatchString(name) {
				return nil, ""
			}
		}
		if text := l.sheet.Text(i, j); text != "" && len(texts) <= maxChoices {
			texts[text] = true
		}
	}
	truths, known, good, plain, failure := 0, 0, 0, false, false
	for text := range texts {
		if _, ok := truthOf(text); ok {
			truths++
		}
		if state, sure := sheet.StateOf(text); state != sheet.Unknown {
			known, plain, failure = known+1, plain || sure, failure || sure && state >= sheet.TimedOut
			if state == sheet.Succeeded {
				good++
			}
		}
	}
	switch n := len(texts); {
	case n == 0:
	case truths == n && successName.MatchString(name):
		return readFlag(true), Record
	case truths == n && failureName.MatchString(name):
		return readFlag(false), Record
	case numbers && exitCodeName.MatchString(name):
		return readExitCode, Record
	case statusName.MatchString(name) && n > 1, stateName.MatchString(name) && !numbers && (known == n || plain):
		return readWord, Record
	case numbers:
	case remarkName.MatchString(name) || j == l.message || n-known > max(known, 2):
		if failure {
			return readRemark, Extra
		}
	case failure, known == n && (plain || good > 0 && good < n):
		return readWord, Record
	}
	return nil, ""
}

func readWord(text string) sheet.State {
	state, _ := sheet.StateOf(text)
	return state
}

// readRemark heeds only a note that says "failed", or the like, and nothing else.
func readRemark(text string) sheet.State {
	if state, plain := sheet.StateOf(text); plain && state >= sheet.TimedOut && onlyWords.MatchString(text) {
		return state
	}
	return sheet.Unstated
}

var onlyWords = regexp.MustCompile(`^[\pL _-]+[.!]?$`)

// readFlag reads a column of truth values, of which one means success.
func readFlag(success bool) func(string) sheet.State {
	return func(text string) sheet.State {
		switch value, ok := truthOf(text); {
		case !ok:
			return sheet.Unstated
		case value == success:
			return sheet.Succeeded
		}
		return sheet.Failed
	}
}

var (
	zeroText  = regexp.MustCompile(`^0([.,]0*)?$`)
	wholeText = regexp.MustCompile(`^-?\d+([.,]0*)?$`)
)

func readExitCode(text string) sheet.State {
	switch {
	case zeroText.MatchString(text):
		return sheet.Succeeded
	case wholeText.MatchString(text):
		return sheet.Failed
	}
	return readWord(text)
}

func truthOf(text string) (value, ok bool) {
	switch sheet.Fold(text) {
	case "true", "t", "yes", "y", "1", "1.0":
		return true, true
	case "false", "f", "no", "n", "0", "0.0":
		return false, true
	}
	return false, false
}

// markedState returns the gravest state that a column gives a row, and that column.
func (l *Layout) markedState(i int) (state sheet.State, column int) {
	if l.saysIncomplete(i) {
		return sheet.Unstated, l.status
	}
	for _, c := range l.states {
		if s := c.read(l.sheet.Text(i, c.j)); s > state {
			state, column = s, c.j
		}
	}
	return state, column
}

func (l *Layout) describeState(i, j int) string {
	if j == l.status {
		return fmt.Sprintf("its status is %q", l.sheet.Text(i, j))
	}
	return fmt.Sprintf("%s is %q", l.Columns[j].Name, l.sheet.Text(i, j))
}

var asideReasons = []moea.AsideReason{moea.Retracted, moea.Replaced, moea.Withdrawn, moea.Doubted, moea.Superseded, moea.Foreign}

// setAside reports whether a row is one that an export lists as no longer counting.
func (l *Layout) setAside(i int) bool {
	return l.status >= 0 && slices.Contains(asideReasons, moea.AsideReason(sheet.Fold(l.sheet.Text(i, l.status))))
}

// predicted reports whether a row is a query's prediction, which is no result.
func (l *Layout) predicted(i int) bool {
	return l.source >= 0 && l.sheet.Text(i, l.source) == string(inverse.Predicted)
}

// resultPending reports whether a row has a word such as PENDING for a result.
func (l *Layout) resultPending(i int) bool {
	return slices.ContainsFunc(slices.Concat(l.f, l.g), func(j int) bool {
		return l.sheet.Cell(i, j).Kind == sheet.Missing && readWord(l.sheet.Text(i, j)) == sheet.Pending
	})
}

// saysPending reports whether a row says in words that its results are still to come.
func (l *Layout) saysPending(i int) bool {
	state, _ := l.markedState(i)
	return state == sheet.Pending || l.resultPending(i)
}

// waiting reports whether a row's results are still to come: it says so, or lacks some and shows no failure.
func (l *Layout) waiting(i int) bool {
	if state, _ := l.markedState(i); state >= sheet.Pending {
		return state == sheet.Pending
	}
	lacking := false
	for _, j := range slices.Concat(l.f, l.g) {
		switch kind := l.sheet.Cell(i, j).Kind; {
		case kind == sheet.Missing && readWord(l.sheet.Text(i, j)) != sheet.Pending:
			return false
		case kind == sheet.Missing, kind == sheet.Empty:
			lacking = true
		}
	}
	return lacking && l.codeIn(i) < 0 && (l.message < 0 || l.saysIncomplete(i) || l.sheet.Cell(i, l.message).Kind != sheet.Word)
}

// saysIncomplete reports whether a row has the status that an export gives a result which lacks an output.
func (l *Layout) saysIncomplete(i int) bool {
	return l.exported && l.status >= 0 && l.sheet.Text(i, l.status) == string(moea.Incomplete)
}

// begun reports whether a row that lacks some results has others, and shows no failure.
func (l *Layout) begun(i int) bool {
	if state, _ := l.markedState(i); state == sheet.Pending {
		return false // its numbers may be those of an evaluation in progress
	}
	return l.saysIncomplete(i) || l.waiting(i) && !l.resultPending(i) && len(l.measurements(i))+len(l.arrays(i)) > 0
}

const notAResult = "give a number with no unit, write failed, or leave the cell empty until it is measured"

// checkOutputs refuses text that is neither a result nor a stand-in for one.
func (l *Layout) checkOutputs(i int) error {
	for _, j := range slices.Concat(l.f, l.g) {
		if j != l.feasible && l.sheet.Cell(i, j).Kind >= sheet.Date {
			return l.sheet.Fault(i, j, notAResult)
		}
	}
	return nil
}

// succeeded reports whether a row has every objective, and is not marked as a failure.
func (l *Layout) succeeded(i int) bool {
	for _, j := range l.f {
		if l.sheet.Cell(i, j).Kind != sheet.Number {
			return false
		}
	}
	state, _ := l.markedState(i)
	return state < sheet.Pending && !l.setAside(i) && l.codeIn(i) < 0
}

// infeasibility is 1 for a row that the feasible column marks as false, and 0 for true.
func (l *Layout) infeasibility(i int) (float64, error) {
	switch feasible, ok := truthOf(l.sheet.Text(i, l.feasible)); {
	case !ok:
		return 0, l.sheet.Fault(i, l.feasible, "write true or false, or leave the column out with --ignore")
	case feasible:
		return 0, nil
	}
	return 1, nil
}
