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
	// Sources holds the source code around the simulator, which it may import or start. A new or
	// deleted one is no change in itself, since some other part must change to use it or to do without it.
	Sources map[string]string `json:"sources,omitempty"`
	// Written lists the files that the simulator was seen to write, which are no part of it.
	Written []string `json:"written,omitempty"`
	// Appended gives the first size of each file that has grown since, as a log does. Its hash is of that much.
	Appended map[string]int64 `json:"appended,omitempty"`
}

func hash(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// String returns the form that a worker sends with each result.
func (f Fingerprint) String() string { return encode(f) }

func encode(description any) string {
	data, _ := json.Marshal(description) // strings and integers always encode
	return string(data)
}

// ChangesFrom names the parts that differ from an earlier fingerprint's.
func (f Fingerprint) ChangesFrom(old Fingerprint) []string {
	changes := slices.Concat(
		differing(old.Settings, f.Settings), lacking(old.Settings, f.Settings), lacking(f.Settings, old.Settings),
		differing(old.Code, f.Code), lacking(old.Code, f.Code), lacking(f.Code, old.Code),
		differing(old.Copied, f.Copied), lacking(old.Copied, f.Copied), lacking(f.Copied, old.Copied),
		differing(old.Named, f.Named), lacking(f.Named, old.Named),
		differing(old.Sources, f.Sources),
	)
	changes = slices.DeleteFunc(changes, func(name string) bool {
		return slices.Contains(old.Written, name) || slices.Contains(f.Written, name)
	})
	for _, name := range differing(old.Patterns, f.Patterns) {
		changes = append(changes, "the pattern for "+name)
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}

// differing returns the names that both have, with other hashes.
func differing(a, b map[string]string) (names []string) {
	for name, hash := range a {
		if other, has := b[name]; has && other != hash {
			names = append(names, name)
		}
	}
	return names
}

// lacking returns the names that a lacks, and b has.
func lacking(a, b map[string]string) (names []string) {
	for name := range b {
		if _, has := a[name]; !has {
			names = append(names, name)
		}
	}
	return names
}

// unknown reports whether the fingerprint says nothing, as of a person's experiments.
func (f Fingerprint) unknown() bool { return len(f.Settings) == 0 }

// SameSettings reports whether two fingerprints differ in their files at most.
func (f Fingerprint) SameSettings(other Fingerprint) bool {
	return maps.Equal(f.Settings, other.Settings)
}

// Knowing returns f with the written files, and the further patterns and sources, of another fingerprint too.
func (f Fingerprint) Knowing(other Fingerprint) Fingerprint {
	f.Patterns = merged(f.Patterns, other.Patterns)
	f.Sources = merged(f.Sources, other.Sources)
	f.Written = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Written, other.Written))))
	return f
}

// Completed returns f with the files that it lacks as another has them. It
// serves a machine that searches, but leaves the simulator to its workers.
func (f Fingerprint) Completed(other Fingerprint) Fingerprint {
	f.Code = merged(f.Code, other.Code)
	f.Named = merged(f.Named, other.Named)
	f.Copied = merged(f.Copied, other.Copied)
	return f.Knowing(other)
}

func merged[V any](own, others map[string]V) map[string]V {
	if len(others) == 0 {
		return own
	}
	all := maps.Clone(others)
	maps.Copy(all, own)
	return all
}
