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
