package moea

// A Progress says where a run stands, for those who look at its Store.
type Progress struct {
	// Budget is 0 for none. Workers is 0 if a person makes the evaluations.
	Budget, Workers int
	// Outage, if not empty, says why no evaluation can be made for now.
	Outage string
	// Ending is empty until the run ends, and so after a kill.
	Ending StopReason
}

// A Journal is a Store that also keeps the run's Progress.
type Journal interface {
	NoteProgress(Progress) error
}

// publish tells a Journal of any change. Its failure ends no run: a store that is broken shows that at the next result.
func (d *dispatcher) publish(outage string, ending StopReason) {
	now := Progress{d.engine.config.Budget, d.Workers, outage, ending}
	if d.journal != nil && now != d.published {
		d.published, _ = now, d.journal.NoteProgress(now)
	}
}
