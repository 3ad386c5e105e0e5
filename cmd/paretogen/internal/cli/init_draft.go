package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// draftFlags say how init drafts a study from a table.
type draftFlags struct {
	from string
	learnFlags
}

func (f *draftFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.from, "from", "", "draft a study from the past results in a CSV, TSV or xlsx `TABLE`")
	f.addRoles(cmd)
	f.draft = true
}

func (f *draftFlags) write(c *console, dir string) error {
	path := filepath.Join(dir, studyFile)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and init overwrites nothing; choose another folder", path)
	}
	layout, err := f.infer(c, f.from)
	if err != nil {
		return err
	}
	f.settle(layout)
	f.settleNoise(layout)
	layout.InferMixtures()
	if err := layout.CheckStart(); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	source, err := pathFrom(dir, f.from)
	if err != nil {
		return err
	}
	if err := writeNew(path, []byte(f.render(layout, source))); err != nil {
		return err
	}
	if err := reportRoles(c, layout); err != nil {
		return err
	}
	if len(layout.Problem.Objectives) == 0 {
		say(c.stdout, "Wrote %s, which is refused until it has an objective: no table says what is wanted.\n"+
			"Move the measured columns from variables to objectives, or delete it and name them with --min and --max.", path)
		return nil
	}
	s, err := study.LoadDefinition(path)
	if err == nil {
		err = s.LoadPastWork("", func(format string, args ...any) { say(c.stdout, format, args...) })
	}
	if err != nil {
		return fmt.Errorf("%s is written, but needs mending:\n%w", path, err)
	}
	say(c.stdout, "\nWrote %s. Its bounds and steps are only what the table shows, and a variable may really be\n"+
		"a measurement. Check them, then ask for the next designs:\n  %s", path, commandLine("suggest", path, "-n", "6"))
	return nil
}

// pathFrom returns the way from a folder to a file, so that the two can be moved together.
func pathFrom(dir, file string) (string, error) {
	ends := []string{dir, file}
	for i, end := range ends {
		absolute, err := filepath.Abs(end)
		if err != nil {
			return "", err
		}
		if ends[i], err = filepath.EvalSymlinks(absolute); err != nil {
			return "", err
		}
	}
	if relative, err := filepath.Rel(ends[0], ends[1]); err == nil {
		return filepath.ToSlash(relative), nil
	}
	return ends[1], nil // on another drive
}

// settle gives each number the step that the table's values show, unless a flag gives its type.
// Whole numbers become a step of 1, since an integer could not record a design that was made with 62.5.
func (f *draftFlags) settle(layout *results.Layout) {
	names := results.Names(layout.Problem)
	typed := splitNames(slices.Concat(f.reals, f.integers), names)
	for k, v := range layout.Problem.Variables {
		if v.Ordered() && !v.Context() && placeOf(cmp.Or(v.Array, v.Name), typed) < 0 {
			if v.Kind, v.Step = moea.Continuous, layout.Resolution(k); v.Step > 0 {
				v.Min, v.Max = results.Typed(v.Min), results.Typed(v.Max)
			}
			layout.Problem.Variables[k] = v
		}
	}
}

func (f *draftFlags) render(layout *results.Layout, source string) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	p := layout.Problem.OfDesigns()
	line("# The bounds and steps are those that the table shows. Change them to what you can make.\nvariables:")
	chosen := lists.Keep(p.Variables, func(v moea.Variable) bool { return !v.Given })
	for k, v := range append(chosen, lists.Keep(p.Variables, func(v moea.Variable) bool { return v.Given })...) {
		if k == len(chosen) {
			line("conditions:")
		}
		if v.Array != "" && v.Name != table.Element(v.Array, 0) {
			continue
		}
		keys := variableKeys(v)
		if v.Array != "" {
			v.Name, keys = v.Array, sizedKeys(lists.Keep(p.Variables, func(other moea.Variable) bool { return other.Array == v.Array }))
		}
		if v.When != nil {
			keys += ", when: '" + strings.ReplaceAll(v.When.String(), "'", "''") + "'"
		}
		line("  - {name: %s, %s}", yamlText(v.Name), keys)
	}
	if len(p.Objectives) == 0 {
		line("# Move the measured columns here, each as {name: NAME, goal: min} or goal: max.")
	}
	line("objectives:")
	for _, o := range p.Objectives {
		goal := map[bool]string{false: "min", true: "max"}[o.Maximize]
		if o.Targeted {
			goal = "target, value: " + yamlNumber(o.Target)
		}
		line("  - {name: %s, goal: %s}", yamlText(o.Name), goal)
	}
	for i, c := range p.Constraints {
		if i == 0 {
			line("constraints:")
		}
		limits := ""
		if !math.IsInf(c.Min, 0) {
			limits += ", min: " + yamlNumber(c.Min)
		}
		if !math.IsInf(c.Max, 0) {
			limits += ", max: " + yamlNumber(c.Max)
		}
		line("  - {name: %s%s}", yamlText(c.Name), limits)
	}
	for i, m := range p.Mixtures {
		if i == 0 {
			line("mixtures:")
		}
		line("  - {of: [%s], total: %s}", strings.Join(lists.Map(m.Of, yamlText), ", "), yamlNumber(m.Total))
	}
	renderContext(line, layout.Problem)
	for _, column := range layout.Columns {
		if column.Role == results.Extra || column.Role == results.Ignored {
			line("# Left out: %s (%s)", strconv.Quote(column.Name), table.OneLine(remarkOn(column)))
		}
	}
	line("noisy: %t   # whether repeating an experiment gives other values", p.Noisy)
	keys := ""
	if options := f.table.options; options.Worksheet != "" {
		keys += ", sheet: " + yamlText(options.Worksheet)
	}
	if mark := f.table.options.Decimal; mark != 0 {
		keys += ", decimal: " + map[byte]string{'.': "point", ',': "comma"}[mark]
	}
	if keys == "" {
		line("start_from: [%s]", yamlText(source))
	} else {
		line("start_from: [{file: %s%s}]", yamlText(source), keys)
	}
	return text.String()
}

// renderContext writes a problem's cases and levels.
func renderContext(line func(format string, args ...any), p moea.Problem) {
	spell := func(v moea.Variable, x float64) string {
		if v.Ordered() {
			return yamlNumber(x)
		}
		return strconv.Quote(v.Choices[int(x)])
	}
	for i, c := range p.Cases {
		if i == 0 {
			line("cases:")
		}
		var pairs []string
		if c.Name != "" {
			pairs = []string{"name: " + yamlText(c.Name)}
		}
		for _, v := range lists.Keep(p.Variables, func(v moea.Variable) bool { return v.Case }) {
			pairs = append(pairs, yamlText(v.Name)+": "+spell(v, c.Values[v.Name]))
		}
		line("  - {%s}", strings.Join(pairs, ", "))
	}
	if v := p.Variables[len(p.Variables)-1]; v.Fidelity != nil {
		values := lists.Map(v.Fidelity, func(l moea.Level) string { return spell(v, l.Value) })
		costs := lists.Map(v.Fidelity, func(l moea.Level) string { return yamlNumber(l.Cost) })
		line("fidelity: {name: %s, values: [%s], cost: [%s]}", yamlText(v.Name), strings.Join(values, ", "), strings.Join(costs, ", "))
	}
}

func remarkOn(column results.Column) string {
	if column.Role == results.Ignored {
		return "as asked"
	}
	return column.Remark
}

// sizedKeys describes one variable that covers all the elements.
func sizedKeys(elements []moea.Variable) string {
	all := elements[0]
	for _, v := range elements {
		all.Min, all.Max, all.Step = min(all.Min, v.Min), max(all.Max, v.Max), min(all.Step, v.Step)
		all.Choices = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all.Choices, v.Choices))))
	}
	return fmt.Sprintf("size: %d, %s", len(elements), variableKeys(all))
}

func variableKeys(v moea.Variable) string {
	if !v.Ordered() {
		choices := make([]string, len(v.Choices))
		for i, choice := range v.Choices {
			choices[i] = yamlText(choice)
		}
		return "choices: [" + strings.Join(choices, ", ") + "]"
	}
	keys := fmt.Sprintf("min: %s, max: %s", yamlNumber(v.Min), yamlNumber(v.Max))
	if v.Whole() {
		keys = "type: int, " + keys
	}
	if v.Step > 0 {
		keys += ", step: " + yamlNumber(v.Step)
	}
	return keys
}

func yamlNumber(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

var plainYAML = regexp.MustCompile(`^\pL[\pL\d_./-]*$`)

// yamlText quotes whatever YAML could take for something else. Go's escapes are YAML's too.
func yamlText(text string) string {
	if plainYAML.MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

// reportRoles shows what the draft makes of each column.
func reportRoles(c *console, layout *results.Layout) error {
	t, _, _ := describeColumns(layout)
	for _, row := range t.Rows {
		if row[1] == string(results.Extra) {
			row[1] = "left out"
		}
	}
	err := t.WriteText(c.stdout, 0)
	say(c.stdout, "")
	return err
}
