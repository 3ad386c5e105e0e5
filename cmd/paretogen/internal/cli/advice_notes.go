package cli

import (
	"slices"
	"strconv"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// noteUnseen warns while a case or the last level has no result at all, since the error bars then know nothing of it.
func (a *advice) noteUnseen() {
	stages := a.archive.Stages()
	seen, finest := map[int]bool{}, false
	for _, s := range a.archive.Records() {
		if stage := stages.Of(s.X); s.Status == moea.OK {
			seen[stage.Case], finest = true, finest || stage.Level == stages.Last()
		}
	}
	var unseen []string
	for c, own := range stages.Cases {
		if !seen[c] {
			unseen = append(unseen, own.Name)
		}
	}
	if !finest {
		a.console.note("Note: no call has a result at the last level yet, so the predictions and their error bars are guesses.")
	} else if len(unseen) > 0 {
		a.console.note("Note: the predictions and their error bars are guesses in the cases that have no result yet: %s.", listed(unseen))
	}
}

// notePredictedBaseline says if the gains rest on no measurement, or why there are none.
func (a *advice) notePredictedBaseline(answers []inverse.Answer) {
	switch {
	case a.problem().Baseline == nil:
	case slices.ContainsFunc(answers, func(answer inverse.Answer) bool { return answer.Baseline == nil }):
		a.console.note("Note: the baseline has no result to compare with.")
	case slices.ContainsFunc(answers, func(answer inverse.Answer) bool { return answer.Baseline.Source == inverse.Predicted }):
		a.console.note("Note: the gains are on the baseline's predicted values, since those were not measured here.")
	}
}

// noteForbidden warns of an answer that the study does not allow, as when it has changed since the run.
func (a *advice) noteForbidden(answers []inverse.Answer) {
	if a.bridge == nil {
		return
	}
	for i, answer := range answers {
		if err := a.allowed(answer.X); err != nil {
			a.console.note("Note: %s does not allow answer %d (%v). Answers obey the bounds and rules that %s was last run with.", a.study, i+1, err, a.path)
			return
		}
	}
}

// noteAnswers shows each distinct note once, with the answers that it is about.
func noteAnswers(c *console, answers []inverse.Answer) {
	var notes []string
	about := map[string][]string{}
	for i, answer := range answers {
		if about[answer.Note] == nil {
			notes = append(notes, answer.Note)
		}
		about[answer.Note] = append(about[answer.Note], strconv.Itoa(i+1))
	}
	for _, note := range slices.DeleteFunc(notes, func(note string) bool { return note == "" }) {
		switch {
		case len(about[note]) == len(answers):
			c.note("Note: %s", note)
		case len(about[note]) == 1:
			c.note("Note on answer %s: %s", about[note][0], note)
		default:
			c.note("Note on answers %s: %s", listed(about[note]), note)
		}
	}
}
