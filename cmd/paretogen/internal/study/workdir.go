package study

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/integration/simulator"
)

// readWorkdir reads evaluate.workdir and evaluate.stdin. The calls of study.yaml are kept in study.calls unless it says otherwise.
func (s *Study) readWorkdir(evaluate *section) {
	given := evaluate.get("workdir")
	if stdin := evaluate.get("stdin"); stdin.given() {
		s.simulator.Stdin = fileName(stdin)
		if !given.given() && !evaluate.excuses("workdir") {
			stdin.fault("stdin names a file of the call's folder; add `workdir: {templates: [%s]}`", s.simulator.Stdin)
		}
	}
	if !given.given() {
		return
	}
	if s.simulator.Persistent {
		given.fault("workdir starts a process in a fresh folder for each call, so it cannot be persistent; remove one of the two")
	}
	keys := given.section("workdir", "workdir")
	path := func(key string) string {
		if v := keys.get(key); v.given() {
			return fileName(v)
		}
		return ""
	}
	w := &simulator.Workdir{Copy: path("copy"), Result: path("result"), Under: path("under")}
	if templates := keys.get("templates"); templates.given() && templates.node.Kind == yaml.ScalarNode {
		w.Templates = []string{fileName(templates)}
	} else {
		w.Templates = templates.texts("[input.dat]")
	}
	if w.Under == "" {
		w.Under = strings.TrimSuffix(filepath.Base(s.path), filepath.Ext(s.path)) + ".calls"
	}
	s.simulator.Workdir, s.workdirLine = w, given.line
}
