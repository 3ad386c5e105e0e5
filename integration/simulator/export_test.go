package simulator

import "time"

// SetSilence shortens the wait for the hint about a silent simulator.
func (e *Evaluator) SetSilence(wait time.Duration) { e.silence = wait }
