package simulator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// A report is what a process printed for one design. Its methods turn that into
// an outcome, one for each way in which a call can end.
type report struct {
	answer      *answer
	log, stderr string
	hint        string
	overflow    bool
}

var errOverflow = fmt.Errorf("the simulator printed a line of over %d MiB on standard output; write bulky data to a file", maxLine>>20)

// result accepts the answer.
func (r report) result() (moea.Outcome, error) {
	if r.overflow {
		return r.failure(errOverflow)
	}
	outcome := r.answer.Outcome
	// The answer is kept to compare with surplus ones, and the caller may modify these.
	outcome.F, outcome.G, outcome.Log = slices.Clone(outcome.F), slices.Clone(outcome.G), r.log
	if r.answer.err != nil && !r.answer.reported {
		failed, err := r.failure(r.answer.err)
		failed.Partial, failed.Arrays = r.answer.Partial, r.answer.Arrays
		return failed, err
	}
	return outcome, r.answer.err
}

// ended explains a process that crashed or gave no answer.
func (r report) ended(exit error) (moea.Outcome, error) {
	var why string
	switch {
	case r.overflow:
		return r.failure(errOverflow)
	case r.answer != nil && errors.Is(r.answer.err, moea.ErrTransient):
		return r.failure(r.answer.err)
	case r.answer != nil && r.answer.err != nil:
		why = fmt.Sprintf("%v (%v)", r.answer.err, exit)
	case r.answer != nil:
		why = fmt.Sprintf("the simulator answered but then failed (%v)", exit)
	case exit != nil:
		why = fmt.Sprintf("the simulator failed (%v)", exit)
	case r.hint != "":
		why = r.hint
	default:
		why = "the simulator exited without printing an answer on standard output"
	}
	words := lastLines(r.stderr)
	if words == "" && r.answer == nil && (exit != nil || r.hint == "") {
		words = lastLines(r.log)
	}
	if words != "" {
		why += "; it said: " + words
	}
	if endedFromOutside(exit, r.stderr) {
		return r.failure(fmt.Errorf("%w: %s", moea.ErrInterrupted, why))
	}
	return r.failure(errors.New(why))
}

// interrupted explains a call whose context ended.
func (r report) interrupted(cause error, advice string) (moea.Outcome, error) {
	err := fmt.Errorf("the simulator was stopped before it answered (%w)", cause)
	for _, more := range []string{r.hint, advice} {
		if more != "" {
			err = fmt.Errorf("%w; %s", err, more)
		}
	}
	return r.failure(err)
}

// failure keeps the log, and in it any answer that is not being used.
func (r report) failure(err error) (moea.Outcome, error) {
	if r.answer == nil {
		return moea.Outcome{Log: r.log}, err
	}
	log := tail{limit: maxLog}
	log.add([]byte(r.log))
	if r.answer.line != nil {
		log.addLine(excerpt(r.answer.line))
	}
	return moea.Outcome{Extra: r.answer.Extra, Log: log.take()}, err
}

// excerpt cuts an answer for the log, from which its arrays would push all else.
func excerpt(answer []byte) []byte {
	const limit = maxLog / 4
	return []byte(clip(string(answer[:min(len(answer), limit+1)]), limit))
}

func lastLines(text string) string {
	const count = 5
	text = strings.ToValidUTF8(text[max(0, len(text)-maxMessage):], "")
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.TrimSpace(strings.Join(lines[max(0, len(lines)-count):], "\n"))
}
