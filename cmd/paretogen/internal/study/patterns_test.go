package study

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/integration/simulator"
)

// Run files hold a hash of this text, so a change to it would refuse their studies.
func TestTheLastMatchHasTheIdentityOfAPatternAlone(t *testing.T) {
	for _, take := range []simulator.Take{"", simulator.TakeLast} {
		s := Study{simulator: simulator.Config{Outputs: map[string]simulator.Output{"sag": {Pattern: `(\d)`, File: "job.dat", Take: take}}}}
		if got, want := fmt.Sprintf("%q", s.patternIdentities()), `map["sag":{"(\\d)" "job.dat"}]`; got != want {
			t.Errorf("take %q: got %s, want %s", take, got, want)
		}
	}
}
