package study

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
)

// WatchSimulator takes the fingerprint of what evaluates a design. It leaves out
// where the study is kept, so that copies on different machines can be compared.
// A study without a simulator or a version has a fingerprint that says nothing.
func (s *Study) WatchSimulator() (*fingerprint.Watch, error) {
	if s.builtIn != nil {
		return fingerprint.NewWatch(fingerprint.Source{Settings: map[string]string{"the built-in problem": s.builtInIdentity}})
	}
	if s.simulator.Command == nil {
		return s.Watch(fingerprint.Source{})
	}
	source := fingerprint.Source{
		Settings: map[string]string{"evaluate.command": fmt.Sprintf("%q", s.simulator.Command)},
		Patterns: map[string]string{},
		Command:  s.simulator.Command,
		Dir:      s.simulator.Dir,
		Folder:   ".",
	}
	if w := s.simulator.Workdir; w != nil {
		source.Settings["evaluate.workdir"] = fmt.Sprintf("%q %q %q", w.Copy, w.Templates, w.Result)
		source.Copy = w.Copy
		source.Templates = w.Templates
		source.Others = []string{w.Under}
	}
	if s.simulator.Stdin != "" {
		source.Settings["evaluate.stdin"] = s.simulator.Stdin
	}
	for name, o := range s.patternIdentities() {
		source.Patterns[name] = fmt.Sprintf("%q", o)
	}
	return s.Watch(source)
}

// Watch takes the fingerprint of a simulator, or of the study's version in its place. The plugins are no part of it.
func (s *Study) Watch(source fingerprint.Source) (*fingerprint.Watch, error) {
	if s.version != "" {
		settings := map[string]string{"evaluate.version": s.version}
		s.addTakes(settings)
		s.addInputs(settings)
		return fingerprint.NewWatch(fingerprint.Source{Settings: settings})
	}
	if source.Settings != nil { // without a simulator, nothing gets them
		s.addInputs(source.Settings)
	}
	for _, p := range s.plugins {
		source.Others = append(source.Others, s.sourceOf(p).Scripts()...)
	}
	return fingerprint.NewWatch(source)
}

func (s *Study) sourceOf(p plugin) fingerprint.Source {
	return fingerprint.Source{Command: p.Command, Dir: filepath.Dir(s.path)}
}

// PluginCode returns a hash of each plugin's programs and scripts.
func (s *Study) PluginCode() (Identity, error) {
	identity := Identity{}
	for _, p := range s.plugins {
		watch, err := fingerprint.NewWatch(s.sourceOf(p))
		if err != nil {
			return nil, err
		}
		identity["the code of the plugin "+p.Name] = fmt.Sprint(watch.Fingerprint().Code)
	}
	return identity, nil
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
	if s.simulator.Stdin != "" {
		identity["evaluate.stdin"] = s.simulator.Stdin
	}
	for name, values := range s.Problem.Data { // which may come from a file
		identity["the data "+name] = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, values)))
	}
	if s.simulator.Outputs != nil {
		identity["evaluate.outputs"] = fmt.Sprintf("%q", s.patternIdentities())
	}
	if s.Options.Async { // each design is then bred without the results of the other workers
		identity["evaluate.workers"] = fmt.Sprint(max(s.Options.Workers, 1))
	}
	return identity
}
