package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A report is what a process printed for one design. Its methods turn that into
// an outcome, one for each way in which a call can end.
type report struct {
	answer      *answer
	log, stderr string
	// written holds the ends of the files that patterns read, if the call has failed.
	written  []string
	hint     string
	overflow bool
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
	if said := r.said(r.answer == nil && (exit != nil || r.hint == "")); said != "" {
		why += "; it said: " + said
	}
	if endedFromOutside(exit, r.stderr) {
		return r.failure(fmt.Errorf("%w: %s", moea.ErrInterrupted, why))
	}
	return r.failure(errors.New(why))
}

// said returns the solver's own account of a failure. That is on standard error, unless it may be anywhere, and only another text shows an error.
func (r report) said(anywhere bool) string {
	stderr := wordsOf(r.stderr)
	if !anywhere || stderr.fault >= 0 {
		return stderr.String()
	}
	log := wordsOf(r.log)
	if log.fault >= 0 && stderr.String() == "" {
		return log.String()
	} else if log.fault >= 0 {
		return log.message() + "\n" + lastOf(stderr.lines, 1)
	}
	said := cmp.Or(stderr.String(), log.String())
	for _, text := range r.written {
		if file := wordsOf(text); file.fault >= 0 && stderr.String() == "" {
			return file.ending()
		} else if said == "" {
			said = file.ending()
		}
	}
	return said
}

// withMessage adds any error that the solver gave, though it exited as if all were well.
func (r report) withMessage(err error) error {
	for _, text := range append([]string{r.stderr, r.log}, r.written...) {
		if message := wordsOf(text).message(); message != "" {
			return fmt.Errorf("%w\nit said: %s", err, message)
		}
	}
	return err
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
