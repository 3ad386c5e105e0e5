package study

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea/problems"
)

const (
	comparisonLevel = "the comparison"
	defaultSeeds    = 11
	// MaxSeeds is the most runs of an algorithm on one problem.
	MaxSeeds = 1000
	// maxCompared bounds the problems, the algorithms and the budgets of a comparison.
	maxCompared = 100
)

// searchKeys are those of a study that an algorithm of a comparison replaces.
var searchKeys = []string{"algorithm", "plugins", "priors", "start_from", "transfer_from"}

// comparisonSchema is to a comparison what schema is to a study.
var comparisonSchema = map[string][]string{
	comparisonLevel: {"problems", "algorithms", "budgets", "seeds"},
	"problems":      slices.Concat(schema["problem"], []string{"shift", "study", "label", "reference"}),
	"algorithms":    slices.Concat([]string{"name", "budgets"}, searchKeys),
	"algorithm":     schema["algorithm"],
}

// schemaOf returns the schema that describes a kind of section.
func schemaOf(kind string) map[string][]string {
	if schema[kind] == nil {
		return comparisonSchema
	}
	return schema
}

// A Comparison is the content of a valid comparison file.
type Comparison struct {
	Problems   []Subject
	Algorithms []Entrant
	// Budgets rise.
	Budgets []int
	// Seeds is the number of runs of each algorithm on each problem, with the seeds 1, 2 and so on.
	Seeds int
}

// A Subject is a problem of a comparison.
type Subject struct {
	Label string
	// Study holds the problem and its evaluator. Its search settings play no part.
	Study *Study
	// Benchmark is nil for the user's own study.
	Benchmark *problems.Benchmark
	// Reference bounds the hypervolume, in the user's units and signs. It may be nil.
	Reference []float64
	// Identity spells out what the file says about evaluating a design.
	Identity Identity
}

// An Entrant is an algorithm of a comparison.
type Entrant struct {
	Name string
	// Budgets, unless nil, lists the only budgets at which it competes.
	Budgets []int
	// Identity spells out its settings.
	Identity Identity

	settings Study
	// priors holds those for each subject, by its label, since a belief may be about all elements of a variable.
	priors map[string][]paretogen.Prior
}

// On returns a study that searches the subject in the entrant's way. It has no budget yet, and no evaluator.
func (e Entrant) On(subject Subject) *Study {
	s, own := e.settings, e.settings.Options
	s.Problem, s.Options = subject.Study.Problem, subject.Study.Options
	s.Options.Algorithm, s.Options.Initial, s.Options.Priors = own.Algorithm, own.Initial, e.priors[subject.Label]
	s.Options.Stop.After, s.Options.Stop.Stalled = 0, 0 // runs are compared at equal evaluations
	return &s
}

// LoadComparison reads and checks the comparison file at path, and the studies that it names. It runs nothing.
func LoadComparison(path string) (*Comparison, error) {
	r := &report{path: path, comparison: true}
	top, err := readTop(r, comparisonLevel)
	if err != nil {
		return nil, err
	}
	if !top.get("problems").given() && !top.get("algorithms").given() {
		if _, err := LoadDefinition(path); err == nil {
			return nil, fmt.Errorf("%s is a study; name it in a comparison file, as `paretogen compare --help` shows", path)
		}
	}
	c := &Comparison{
		Budgets: readBudgets(top.need("budgets", "give the numbers of evaluations at which to compare, such as [100, 300]")),
		Seeds:   cmp.Or(top.get("seeds").count(1), defaultSeeds),
	}
	if c.Seeds > MaxSeeds {
		top.get("seeds").refuse("give at most %d", MaxSeeds)
	}
	for i, item := range entries(top.need("problems", "list built-in problems or study files"), "[zdt1, {study: study.yaml}]") {
		c.readSubject(item, i)
	}
	const example = "[{name: default}, {name: unscreened, algorithm: {screen: false}}]"
	for i, item := range entries(top.need("algorithms", "list the settings to compare, such as "+example), example) {
		c.readEntrant(item, i)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return c, nil
}

func readTop(r *report, kind string) (*section, error) {
	node, err := readDocument(r)
	if err != nil {
		return nil, err
	}
	return value{owner: &section{report: r}, field: "the file's content", node: node}.section(kind, ""), nil
}

// entries returns the items of a list that must have some, or a single value as the only one.
func entries(list value, example string) []value {
	items := listOrOne(list, example)
	if list.given() && list.node.Kind == yaml.SequenceNode && (len(items) == 0 || len(items) > maxCompared) {
		list.refuse("give from 1 to %d items, such as %s", maxCompared, example)
		return nil
	}
	return slices.DeleteFunc(items, func(item value) bool {
		if !item.given() {
			item.refuse("fill it in or remove it")
		}
		return !item.given()
	})
}

func readBudgets(list value) (budgets []int) {
	items := entries(list, "[100, 300]")
	for i, item := range items {
		if i > 0 && splitAtComma(items[i-1].node, item.node) && len(items[i-1].node.Value) < 3 && len(item.node.Value) == 3 {
			list.fault("budgets holds %s,%s, which could be one number or two; leave the comma out, or put a space after it", items[i-1].node.Value, item.node.Value)
		} else if budget := item.count(1); budget > 0 {
			budgets = append(budgets, budget)
		}
	}
	slices.Sort(budgets)
	return slices.Compact(budgets)
}

// label returns a name for tables, or fallback if none is given.
func (v value) label(fallback string) string {
	if !v.given() {
		return fallback
	}
	name := v.text()
	if v.node.Kind == yaml.ScalarNode && (name == "" || len(name) > 60 || name != strings.TrimSpace(table.OneLine(name))) {
		v.refuse("give up to 60 characters, with no control characters, line breaks or outer spaces")
	}
	return name
}

func (c *Comparison) readSubject(item value, index int) {
	r := item.owner.report
	before, label := len(r.faults), fmt.Sprint("problem ", index+1)
	entry := &section{report: r, label: label, line: item.line, keys: map[string]pair{"name": {item.node, item.node}}}
	if item.node.Kind != yaml.ScalarNode {
		entry = item.section("problems", label)
	}
	var s Subject
	if entry.get("study").given() || entry.excuses("study") {
		s = readOwnSubject(entry)
	} else {
		s = readBuiltInSubject(entry)
	}
	s.Label = entry.get("label").label(s.Label)
	reference := entry.get("reference")
	for _, v := range reference.items("[8, 0.3]") {
		if !v.given() {
			v.refuse("fill it in or remove it")
		}
		s.Reference = append(s.Reference, v.number())
	}
	switch {
	case len(r.faults) > before:
	case reference.given() && len(s.Reference) != len(s.Study.Problem.Objectives):
		reference.fault("reference has %d values; give one for each of the %d objectives", len(s.Reference), len(s.Study.Problem.Objectives))
	case slices.ContainsFunc(c.Problems, func(other Subject) bool { return maps.Equal(other.Identity, s.Identity) }):
		entry.fault(entry.line, "an earlier problem is the same; remove one")
	case slices.ContainsFunc(c.Problems, func(other Subject) bool { return other.Label == s.Label }):
		entry.fault(entry.line, "an earlier problem is called %q too; give this one another `label`", s.Label)
	default:
		c.Problems = append(c.Problems, s)
	}
}

func readBuiltInSubject(entry *section) Subject {
	b, sound := readBenchmark(entry)
	if !sound {
		return Subject{}
	}
	label := b.Name
	for _, size := range [][2]string{{"objectives", "m"}, {"variables", "n"}, {"position", "k"}} {
		if v := entry.get(size[0]); v.given() {
			label += fmt.Sprintf("-%s%d", size[1], v.count(1))
		}
	}
	if shift := entry.get("shift"); shift.given() {
		seed := shift.count(1)
		shifted, err := b.Shifted(uint64(seed))
		if err != nil {
			shift.fault("%v", err)
			return Subject{}
		}
		b, label = shifted, fmt.Sprintf("%s-shift%d", label, seed)
	}
	return Subject{
		Label: label, Benchmark: &b, Study: &Study{Problem: b.Problem, builtIn: b},
		Identity: Identity{"the problem": fmt.Sprint(b.Name, " ", len(b.Objectives), len(b.Variables), entry.get("position").count(1))},
	}
}

func readOwnSubject(entry *section) Subject {
	for _, key := range slices.Concat(schema["problem"], []string{"shift"}) {
		if v := entry.get(key); v.given() {
			v.fault("%s is for a built-in problem, and cannot be used with study; to name a study here, use label", key)
		}
	}
	file := entry.get("study")
	if !file.given() {
		return Subject{}
	}
	name := fileName(file)
	path := namedFile{name: name}.from(entry.report.path)
	s, err := LoadDefinition(path)
	var top *section
	if err == nil {
		top, err = readTop(&report{path: path}, topLevel)
	}
	if err != nil {
		file.fault("%v", err)
		return Subject{}
	}
	identity := top.spelt(slices.Concat(searchKeys, []string{"name", "budget", "seed", "stop", "evaluate"})...)
	maps.Copy(identity, s.evaluateIdentity())
	// Like studies in two folders may have different simulators.
	identity["the study's folder"] = filepath.ToSlash(filepath.Dir(name))
	subject := Subject{Label: s.Problem.Name, Study: s, Identity: identity}
	if b, builtIn := s.builtIn.(problems.Benchmark); builtIn {
		subject.Benchmark = &b
	}
	return subject
}

func (c *Comparison) readEntrant(item value, index int) {
	r := item.owner.report
	before := len(r.faults)
	entry := item.section("algorithms", entryLabel("algorithms", index, item.node))
	entry.excused = append(entry.excused, "budget")
	name, budgets := entry.need("name", "give one for the tables"), entry.get("budgets")
	e := Entrant{Name: name.label(""), Budgets: readBudgets(budgets), Identity: entry.spelt("name", "budgets"), priors: map[string][]paretogen.Prior{}}
	for _, budget := range e.Budgets {
		if len(c.Budgets) > 0 && !slices.Contains(c.Budgets, budget) {
			budgets.fault("budgets holds %d, but the comparison's are %v; add it there, or remove it here", budget, c.Budgets)
		}
	}
	s := &e.settings
	s.path = r.path
	s.Options = readOptions(entry, &section{report: r}, s.readPlugins(entry))
	s.Options.Priors = readPriors(entry, s.Problem, false)
	s.past = readPastWork(entry, s.Options.Priors)
	for _, subject := range c.Problems {
		if len(r.faults) > before {
			return
		}
		e.priors[subject.Label] = readPriors(entry, subject.Study.Problem, true)
		for i := before; i < len(r.faults); i++ {
			r.faults[i].text = fmt.Sprintf("on %s: %s", subject.Label, r.faults[i].text)
		}
	}
	for _, other := range c.Algorithms {
		switch {
		case len(r.faults) > before:
		case other.Name == e.Name:
			name.refuse("an earlier algorithm has that name; choose another")
		case maps.Equal(other.Identity, e.Identity):
			entry.fault(entry.line, "it has the settings of %q; a name alone changes nothing, so give it some, such as `algorithm: {core: rfiea}`", other.Name)
		}
	}
	if len(r.faults) == before {
		c.Algorithms = append(c.Algorithms, e)
	}
}

// spelt returns the section's content but for some keys, free of layout, comments and the order of keys.
func (s *section) spelt(without ...string) Identity {
	identity := Identity{}
	for key := range s.keys {
		if v := s.get(key); v.given() && !slices.Contains(without, key) {
			identity[key] = spell(v.node)
		}
	}
	return identity
}

func spell(node *yaml.Node) string {
	node = resolve(node)
	var parts []string
	switch node.Kind {
	case yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, spell(item))
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			parts = append(parts, spell(pair[0])+":"+spell(pair[1]))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%q", node.Value)
	}
	return fmt.Sprint(parts)
}
