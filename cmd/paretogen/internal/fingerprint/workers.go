package fingerprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/paretogen/paretogen/integration/runfile"
)

// Acceptor returns the function that decides whether a worker's result was made by a reconciled run's simulator,
// and gives the hash to store with it. If the simulator is not on this machine, the first result says what it is.
func Acceptor(store *runfile.File, run runfile.Run, elsewhere bool) func(description string) (hash string, err error) {
	hash, own := Of(run)
	noted := run.Simulators[hash]
	var mu sync.Mutex
	return func(description string) (string, error) {
		mu.Lock()
		defer mu.Unlock()
		if theirs, described := parse(description); described {
			expected := own.Fingerprint
			if elsewhere {
				expected = own.Completed(theirs.Fingerprint)
			}
			expected.Appended = merged(expected.Appended, theirs.Appended)
			// Each worker found a log at another length, and watches it for itself.
			logs := Fingerprint{Written: slices.Collect(maps.Keys(expected.Appended))}
			if changes := theirs.ChangesFrom(expected.Knowing(logs)); len(changes) > 0 {
				return "", fmt.Errorf("its simulator differs from the run's in %s; give both the same files, or the same evaluate.version", strings.Join(changes, " and "))
			}
			own.Fingerprint = expected.Knowing(theirs.Fingerprint)
		}
		if noted != own.String() && store.NoteSimulator(hash, own.String()) == nil { // a file that cannot be written says so when it is given the result
			noted = own.String()
		}
		return hash, nil
	}
}
