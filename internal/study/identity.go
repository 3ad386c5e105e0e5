package study

import "fmt"

// SimulatorIdentity describes what evaluates a design, leaving out where the study
// is kept, so that copies on different machines can be compared.
func (s *Study) SimulatorIdentity() string {
	if s.builtIn != nil {
		return s.builtInIdentity
	}
	if w := s.simulator.Workdir; w != nil {
		return fmt.Sprintf("%q %q %q %q", s.simulator.Command, w.Copy, w.Templates, w.Result)
	}
	return fmt.Sprintf("%q", s.simulator.Command)
}

// An Identity spells out the settings that decide a run's results, by the names that a user knows them by.
type Identity map[string]string

// evaluateIdentity leaves out the settings that only say how fast, how long or where a design is evaluated.
func (s *Study) evaluateIdentity() Identity {
	identity := Identity{
		"evaluate.command":  fmt.Sprintf("%q", s.simulator.Command),
		"evaluate.send_ids": fmt.Sprint(s.simulator.SendIDs),
		"evaluate.retries":  fmt.Sprint(s.Options.Retries),
		"evaluate.async":    fmt.Sprint(s.Options.Async),
	}
	if w := s.simulator.Workdir; w != nil {
		identity["evaluate.workdir"] = fmt.Sprintf("%q %q %q", w.Copy, w.Templates, w.Result)
	}
	if s.Options.Async { // each design is then bred without the results of the other workers
		identity["evaluate.workers"] = fmt.Sprint(max(s.Options.Workers, 1))
	}
	return identity
}
