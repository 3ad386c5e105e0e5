package fingerprint

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A Simulator is what a run file keeps under the hash that marks results. An edit
// that the user says gives the same results keeps the hash, so equal hashes may share a front and no others.
type Simulator struct {
	Fingerprint
	// Same holds its earlier fingerprints.
	Same []Fingerprint `json:"same,omitempty"`
	// Edition counts the changes that the user has declared, and that no fingerprint showed.
	Edition int `json:"edition,omitempty"`
	// Declared is the budget of the run that was told of this simulator as a change, until another command follows.
	Declared int `json:"declared,omitempty"`
	// Settled says that a call has ended, so that Written is known.
	Settled bool `json:"settled,omitempty"`
}

func (s Simulator) String() string { return encode(s) }

func parse(text string) (s Simulator, ok bool) {
	err := json.Unmarshal([]byte(text), &s)
	return s, err == nil
}

// Of returns the simulator that a run's results stand for, and its hash. That is empty if the run names none.
func Of(run runfile.Run) (hash string, s Simulator) {
	hash = run.CurrentSimulator()
	s, known := parse(run.Simulators[hash])
	if !known {
		return "", s
	}
	return hash, s
}

// was reports whether the simulator has had a fingerprint, now or earlier.
func (s Simulator) was(f Fingerprint) bool {
	matches := func(own Fingerprint) bool { return len(f.ChangesFrom(own)) == 0 }
	return matches(s.Fingerprint) || slices.ContainsFunc(s.Same, matches)
}

// as returns the simulator with the present fingerprint. With same, the one that it had so far still stands for it.
func (s Simulator) as(present Fingerprint, same bool) Simulator {
	if len(present.ChangesFrom(s.Fingerprint)) == 0 {
		s.Fingerprint = s.Knowing(present)
		return s
	}
	s.Same = slices.DeleteFunc(slices.Clone(s.Same), func(f Fingerprint) bool { return len(present.ChangesFrom(f)) == 0 })
	if same && !s.unknown() {
		s.Same = append(s.Same, s.Knowing(present))
	}
	s.Fingerprint = present.Knowing(s.Fingerprint)
	s.Settled = false
	return s
}

// makers returns the hashes under which a run knows the simulator with a fingerprint. The run's own comes first.
func makers(run runfile.Run, f Fingerprint) (hashes []string) {
	own, current := Of(run)
	if own != "" && current.was(f) {
		hashes = append(hashes, own)
	}
	for _, hash := range slices.Sorted(maps.Keys(run.Simulators)) {
		if s, ok := parse(run.Simulators[hash]); ok && hash != own && s.Edition == current.Edition && s.was(f) {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// identify returns the simulator with a fingerprint as a run knows it, or else as a new one.
func identify(run runfile.Run, f Fingerprint) (hash string, s Simulator) {
	if known := makers(run, f); len(known) > 0 {
		s, _ = parse(run.Simulators[known[0]])
		return known[0], s
	}
	_, current := Of(run)
	s = Simulator{Fingerprint: f, Edition: current.Edition}
	return freshHash(run, s), s
}

func freshHash(run runfile.Run, s Simulator) string {
	return hash(fmt.Append(nil, len(run.Simulators), s.String()))
}

// Wrote returns the amendment by which some parts are the run's simulator's own output.
func Wrote(run runfile.Run, parts []string) runfile.Amendment {
	hash, s := Of(run)
	if hash == "" {
		return runfile.Amendment{}
	}
	s.Fingerprint = s.Knowing(Fingerprint{Written: parts})
	return runfile.Amendment{Simulators: map[string]string{hash: s.String()}}
}

// MadeBy returns the results that a run keeps apart only because the simulator with a fingerprint made them.
func MadeBy(run runfile.Run, f Fingerprint) []moea.Aside {
	hashes := makers(run, f)
	return slices.DeleteFunc(apart(run), func(a moea.Aside) bool { return !slices.Contains(hashes, a.Simulator) })
}

// apart returns, in order of ID, the results that a run keeps apart only for their simulator.
func apart(run runfile.Run) (results []moea.Aside) {
	latest := map[int]moea.Aside{}
	for _, a := range run.Aside {
		latest[a.ID] = a
	}
	for _, s := range run.Solutions {
		delete(latest, s.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		if a := latest[id]; (a.Reason == moea.Superseded || a.Reason == moea.Foreign) && a.X != nil {
			results = append(results, a)
		}
	}
	return results
}
