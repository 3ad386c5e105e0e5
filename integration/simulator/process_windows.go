package simulator

import (
	"os"
	"time"
)

// pump feeds the sink until the pipe ends or is closed.
func (s *stream) pump() {
	for {
		n, err := s.file.Read(s.buf[:])
		s.mu.Lock()
		s.sink(s.buf[:n])
		s.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// drain gives pump time to catch up, since these pipes have only blocking reads.
func (s *stream) drain() { time.Sleep(time.Millisecond) }

// readable reports false: asking would block behind the simulator's own read.
func readable(*os.File) bool { return false }
