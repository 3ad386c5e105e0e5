package results

import (
	"github.com/paretogen/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

// statusOf returns what a word in a status column means, or "" if it is unknown.
func statusOf(word string) moea.Status {
	switch sheet.Fold(word) {
	case "", "ok", "complete", "completed", "success", "successful", "succeeded", "done", "finished", "converged", "valid", "pass", "passed":
		return moea.OK
	case "fail", "failed", "failure", "error", "crash", "crashed", "diverged", "not converged", "invalid",
		"aborted", "abandoned", "cancelled", "canceled", "killed", "pruned", "running", "waiting", "pending",
		string(moea.Retracted), string(moea.Replaced), string(moea.Withdrawn):
		return moea.Failed
	case "timeout", "timed out", "time-out":
		return moea.TimedOut
	}
	return ""
}

func (l *Layout) holdsStatuses(j int) bool {
	return l.firstRow(func(i int) bool { return statusOf(l.sheet.Text(i, j)) == "" }) < 0
}

// markedStatus returns what the status column says of a row: OK if there is no such column.
func (l *Layout) markedStatus(i int) moea.Status {
	if l.status < 0 {
		return moea.OK
	}
	return statusOf(l.sheet.Text(i, l.status))
}

// succeeded reports whether a row has every objective, and is not marked as a failure.
func (l *Layout) succeeded(i int) bool {
	for _, j := range l.f {
		if l.sheet.Cell(i, j).Kind != sheet.Number {
			return false
		}
	}
	status := l.markedStatus(i)
	return status == moea.OK || status == ""
}

// infeasibility is 1 for a row that the feasible column marks as false, and 0 for true.
func (l *Layout) infeasibility(i int) (float64, error) {
	switch sheet.Fold(l.sheet.Text(i, l.feasible)) {
	case "true", "yes", "y", "1":
		return 0, nil
	case "false", "no", "n", "0":
		return 1, nil
	}
	return 0, l.sheet.Fault(i, l.feasible, "write true or false, or leave the column out with --ignore")
}
