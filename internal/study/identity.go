package study

import "fmt"

// SimulatorIdentity describes what evaluates a design, leaving out where the study
// is kept, so that copies on different machines can be compared.
func (s *Study) SimulatorIdentity() string {
	if s.builtIn != nil {
		return s.builtInIdentity
	}
	return fmt.Sprintf("%q", s.simulator.Command)
}
