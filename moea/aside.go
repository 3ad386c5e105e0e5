package moea

// An AsideReason says why a record no longer counts.
type AsideReason string

// The reasons to set a record aside.
const (
	// Retracted is for a result that turned out to be wrong.
	Retracted AsideReason = "retracted"
	// Replaced is for a result whose ID now has another.
	Replaced AsideReason = "replaced"
	// Withdrawn is for a pending design that will not be made. It has no Status.
	Withdrawn AsideReason = "withdrawn"
	// Doubted is for a result that its evaluator took back. Its design is evaluated again.
	Doubted AsideReason = "doubted"
	// Superseded is for a result of an earlier simulator.
	Superseded AsideReason = "superseded"
	// Foreign is for a result of a simulator that is not the run's, which never counted.
	Foreign AsideReason = "other simulator"
)

// An Aside is a record that a Store keeps, but that is no part of the archive.
// Its ID is never given to another design, and Config.Start does not bring it
// back. Its X is nil if the problem has since changed too much to hold it.
type Aside struct {
	Solution
	Reason AsideReason
}

// loadAside keeps the engine from undoing what a person has set aside.
func (e *Engine) loadAside(aside []Aside) {
	for _, a := range aside {
		e.state.NextID = max(e.state.NextID, a.ID+1)
		switch {
		case a.Status == OK || a.Partial != nil:
			e.aside = append(e.aside, a.Solution)
		case a.Reason == Withdrawn && e.config.Problem.Check(a.X) == nil:
			if _, made := e.archive.Solution(a.ID); !made {
				e.planned.Add(e.keyOf(a.X)) // for good, so that it is not proposed again
			}
		}
	}
}
