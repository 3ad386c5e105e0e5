package runner

// A Progress says where a run stands, for those who look at its store.
type Progress struct {
	// Budget is 0 for none. Workers is 0 if a person makes the evaluations.
	Budget, Workers int
	// Outage, if not empty, says why no evaluation can be made for now or, with an Ending, why the run gave up.
	Outage string
	// Ending is empty until the run ends, and so after a kill.
	Ending StopReason
}

// A Journal keeps a run's Progress, as a store may.
type Journal interface {
	NoteProgress(Progress) error
}

// publish tells a Journal of any change. Its failure ends no run: a store that is broken shows that at the next result.
func (d *dispatcher) publish(outage string, ending StopReason) {
	now := Progress{d.budget, d.Workers, outage, ending}
	if d.journal != nil && now != d.published {
		d.published = now
		_ = d.journal.NoteProgress(now)
	}
}
