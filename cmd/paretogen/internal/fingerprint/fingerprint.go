// Package fingerprint tells which simulator made a result, so that the results of two are never mixed.
package fingerprint

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// A Fingerprint holds a hash of each part of a simulator, under the name that a
// user knows it by. It holds no command or full path, which may be a secret.
type Fingerprint struct {
	// Settings holds what the study says of it, such as the command.
	Settings map[string]string `json:"settings,omitempty"`
	// Patterns holds how each output is read. One that is added or removed changes no other's results.
	Patterns map[string]string `json:"patterns,omitempty"`
	// Code holds the programs, scripts and templates. A simulator is never taken to write these.
	Code map[string]string `json:"code,omitempty"`
	// Named holds the other files that the command names. One that is missing may be an output.
	Named map[string]string `json:"named,omitempty"`
	// Copied holds the other files in the work folder's source.
	Copied map[string]string `json:"copied,omitempty"`
	// Written lists the files that the simulator was seen to write, which are no part of it.
	Written []string `json:"written,omitempty"`
}

func hash(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// String returns the form that run files and workers keep.
func (f Fingerprint) String() string {
	data, _ := json.Marshal(f) // strings always encode
	return string(data)
}

// Parse reads what String wrote, and reports whether it could.
func Parse(text string) (f Fingerprint, ok bool) {
	err := json.Unmarshal([]byte(text), &f)
	return f, err == nil
}

// Hash returns the short name by which results refer to the fingerprint.
func (f Fingerprint) Hash() string { return hash([]byte(f.String())) }

// ChangesFrom names the parts that differ from an earlier fingerprint's.
func (f Fingerprint) ChangesFrom(old Fingerprint) []string {
	var changes []string
	for _, part := range []struct {
		old, new map[string]string
		added    bool // whether a new name is a change
	}{{old.Settings, f.Settings, true}, {old.Code, f.Code, true}, {old.Named, f.Named, false}, {old.Copied, f.Copied, true}} {
		names := slices.Collect(maps.Keys(part.old))
		if part.added {
			names = slices.AppendSeq(names, maps.Keys(part.new))
		}
		for _, name := range names {
			if part.old[name] != part.new[name] && !slices.Contains(old.Written, name) && !slices.Contains(f.Written, name) {
				changes = append(changes, name)
			}
		}
	}
	for name, pattern := range f.Patterns {
		if before, had := old.Patterns[name]; had && before != pattern {
			changes = append(changes, "the pattern for "+name)
		}
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}

// SameSettings reports whether two fingerprints differ in their files at most.
func (f Fingerprint) SameSettings(other Fingerprint) bool {
	return maps.Equal(f.Settings, other.Settings)
}

// Knowing returns f with the written files and the further patterns of another fingerprint too.
func (f Fingerprint) Knowing(other Fingerprint) Fingerprint {
	f.Patterns = merged(f.Patterns, other.Patterns)
	f.Written = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Written, other.Written))))
	return f
}

// Completed returns f with the files that it lacks as another has them. It
// serves a machine that searches, but leaves the simulator to its workers.
func (f Fingerprint) Completed(other Fingerprint) Fingerprint {
	f.Code, f.Named, f.Copied = merged(f.Code, other.Code), merged(f.Named, other.Named), merged(f.Copied, other.Copied)
	return f.Knowing(other)
}

func merged(own, others map[string]string) map[string]string {
	if len(others) == 0 {
		return own
	}
	all := maps.Clone(others)
	maps.Copy(all, own)
	return all
}
