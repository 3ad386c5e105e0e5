package study

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
)

// WriteCase writes a design's input files at the last level into dir, which must be new or empty, and simulates nothing.
// Several cases get a folder each. It returns the folders, and the design as it was written, since a template may round it.
func (s *Study) WriteCase(dir string, design []float64) (folders []string, written []float64, err error) {
	if s.simulator.Command == nil {
		return nil, nil, fmt.Errorf("%s has no simulator to write input files for; add `evaluate: {command: %s}`", s.path, commandExample)
	}
	if err := simulator.CheckEmpty(dir); err != nil {
		return nil, nil, err
	}
	config, stages := s.simulator, s.Problem.Stages()
	config.Seed = s.Options.Seed
	names := folderNames(stages.Cases)
	for c, call := range staged.Calls(stages, design) {
		folder := filepath.Join(dir, names[c])
		written, err = config.WriteInputs(s.Problem, moea.Trial{ID: c + 1, X: call}, folder)
		if errors.Is(err, simulator.ErrWorkdir) {
			return nil, nil, fmt.Errorf("%s:%d: evaluate: %w", s.path, s.workdirLine, err)
		} else if err != nil {
			return nil, nil, err
		}
		folders = append(folders, folder)
	}
	return folders, written[:s.Problem.Designed()], nil
}

var unportable = regexp.MustCompile(`[^\pL\pN.=+-]+`)

// folderNames returns for each case a name that is safe in a path and a shell, and differs from the others' even if capitals do not count.
func folderNames(cases []moea.Case) []string {
	const longest = 50
	names, taken := make([]string, len(cases)), map[string]bool{"": true}
	if len(cases) == 1 {
		return names
	}
	var changed []int
	for c := range cases {
		names[c] = strings.Trim(unportable.ReplaceAllString(fmt.Sprintf("%.*s", longest, cases[c].Name), "_"), "._-")
		if folded := strings.ToLower(names[c]); names[c] == cases[c].Name && !taken[folded] {
			taken[folded] = true
		} else {
			changed = append(changed, c)
		}
	}
	// These come last, so that none takes another case's own name.
	for _, c := range changed {
		name := names[c]
		for taken[strings.ToLower(name)] {
			name = strings.TrimPrefix(fmt.Sprintf("%s_%d", name, c+1), "_")
		}
		names[c], taken[strings.ToLower(name)] = name, true
	}
	return names
}
