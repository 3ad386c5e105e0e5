package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// identityEnding follows the stem in the name of a series' identity file.
const identityEnding = "-settings.json"

// An identity is kept beside the runs of a series, so that a later change can be named.
type identity struct {
	Problem   string `json:"problem"`
	Algorithm string `json:"algorithm"`
	// Hashes stands for each thing that decides the runs. A command may hold a secret, so no value is kept.
	Hashes map[string]string `json:"hashes"`
}

func hash(value any) string { return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, value))) }

func (s *series) identify(entrant study.Entrant, version string) (identity, error) {
	plugins, err := s.study.PluginCode()
	if err != nil {
		return identity{}, err
	}
	parts, options := maps.Clone(s.subject.Identity), s.study.Options
	maps.Copy(parts, entrant.Identity)
	maps.Copy(parts, plugins)
	if !options.Async && options.Algorithm.FollowsWorkers() && (options.Algorithm.Batch == 0 || options.Initial == 0) {
		parts["evaluate.workers (which sets the default batch and initial)"] = fmt.Sprint(cmp.Or(options.Workers, 1))
	}
	if s.study.Problem.Staged() {
		parts["the budget"] = fmt.Sprint(options.Budget)
	}
	if s.traced() {
		parts["the version of paretogen"] = version
	}
	var past []byte
	for _, known := range options.Start {
		past = fmt.Appendln(past, known.X, known.F, known.G)
		past = append(past, moea.ArraysKey(known.Arrays)...)
	}
	for _, source := range options.TransferFrom {
		for _, solution := range source.Archive.Solutions() {
			past = fmt.Appendln(past, solution.X, solution.F, solution.G)
			past = append(past, moea.ArraysKey(solution.Arrays)...)
		}
	}
	parts["the data in start_from or transfer_from"] = string(past)
	for name, text := range parts {
		parts[name] = hash(text)
	}
	return identity{Problem: s.subject.Label, Algorithm: s.algorithm, Hashes: parts}, nil
}

// keepSimulatorsApart gives each run of a series the first file that holds no other simulator's results.
func (c Config) keepSimulatorsApart(s *series) {
	if s.traced() {
		return
	}
	var told bool
	for _, r := range s.runs {
		var changed *fingerprint.ChangedError
		for n, stem := 2, strings.TrimSuffix(r.file, ".db"); ; n++ {
			stored, err := runfile.Read(filepath.Join(c.Dir, r.file))
			if err != nil && changed != nil && !told {
				c.Note("%s on %s needs new runs: %v. The earlier ones stay in %s-seed*, and undoing the change brings them back.",
					s.algorithm, s.subject.Label, changed, filepath.Join(c.Dir, s.identity.stem()))
				told = true
			}
			if changed = fingerprint.Check(stored, s.watch.For(stored)); changed == nil {
				break // a file that cannot be read is for Open to create or refuse
			}
			r.file = fmt.Sprintf("%s-simulator%d.db", stem, n)
		}
	}
}

// stem names a series' files by all that decides its runs, so that other
// settings never continue them, while another name or budget does.
func (i identity) stem() string { return runsFolder + "/" + hash(i.Hashes) }

// changesFrom names what differs from an earlier identity.
func (i identity) changesFrom(old identity) []string {
	all := maps.Clone(i.Hashes)
	maps.Copy(all, old.Hashes)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return i.Hashes[name] == old.Hashes[name] })
}

// keepIdentities stores each series' identity, and says why any that has earlier runs starts new ones.
func (c Config) keepIdentities(all []*series) error {
	earlier := c.identitiesWithRuns()
	for _, s := range all {
		if old, changes := s.identity.nearest(earlier); len(changes) > 0 {
			c.Note("%s on %s needs new runs, after a change to %s. The earlier ones stay in %s-seed*, and undoing the change brings them back.",
				s.algorithm, s.subject.Label, strings.Join(changes, " and "), filepath.Join(c.Dir, old.stem()))
		}
		data, err := json.Marshal(s.identity)
		if err == nil {
			err = os.WriteFile(filepath.Join(c.Dir, s.identity.stem()+identityEnding), data, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nearest returns the earlier identity of the same names that differs least. There
// are no changes if there is none, or if these settings have runs under any name.
func (i identity) nearest(earlier []identity) (nearest identity, changes []string) {
	for _, old := range earlier {
		found := i.changesFrom(old)
		if len(found) == 0 {
			return old, nil
		}
		if old.Problem == i.Problem && old.Algorithm == i.Algorithm && (changes == nil || len(found) < len(changes)) {
			nearest, changes = old, found
		}
	}
	return nearest, changes
}

// identitiesWithRuns passes over a file that cannot be read, which costs only an explanation.
func (c Config) identitiesWithRuns() (found []identity) {
	folder := os.DirFS(c.Dir)
	firstRuns, _ := fs.Glob(folder, runsFolder+"/*-seed1.*")
	for _, name := range firstRuns {
		stem, _, _ := strings.Cut(name, "-seed1.")
		var old identity
		if data, err := fs.ReadFile(folder, stem+identityEnding); err == nil && json.Unmarshal(data, &old) == nil {
			found = append(found, old)
		}
	}
	return found
}
