package study

import (
	"errors"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
)

const ruleExample = `["thickness * ribs <= 20"]`

// readRules adds the mixtures and rules to the problem. They are checked against
// the variables only if those are sound, since a stand-in would mislead.
func (s *Study) readRules(top *section) {
	sound := len(top.report.faults) == 0
	for i, item := range top.get("mixtures").items("[{of: [a, b, c], total: 1}]") {
		before := len(top.report.faults)
		if !item.given() {
			item.refuse("fill it in or remove it")
			continue
		}
		entry := item.section("mixtures", entryLabel("mixtures", i, item.node))
		var shares []string
		for _, name := range entry.need("of", "list the variables that are shares, such as [a, b, c]").texts("[a, b, c]") {
			shares = append(shares, elementsOf(s.Problem, name)...)
		}
		with := s.Problem
		with.Mixtures = append(with.Mixtures, moea.Mixture{
			Of:    shares,
			Total: entry.need("total", "give what the shares add up to, such as 1 or 100").number(),
		})
		if !sound || len(top.report.faults) > before {
			continue
		}
		if fault, found := errors.AsType[*moea.ProblemError](with.Validate()); found {
			top.fault(entry.get(fault.Field).line, "%v", fault)
		} else {
			s.Problem = with
		}
	}

	list := top.get("require")
	items := []value{list}
	if !list.given() || list.node.Kind != yaml.ScalarNode {
		items = list.items(ruleExample)
	}
	source, _ := os.ReadFile(s.path) // a node does not keep its line breaks; the file has just been read
	lines := strings.Split(string(source), "\n")
	for i, item := range items {
		text := strings.TrimSpace(item.node.Value)
		switch tag := item.node.Tag; {
		case item.node.Kind != yaml.ScalarNode || text == "" || item.node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(tag, "!!") || tag == "!":
			item.refuse("give a rule in quotes, such as %s", ruleExample) // YAML takes a leading ! for a tag
		case i > 0 && splitAtDecimalComma(items[i-1].node, item.node):
			item.fault("a rule is split at the comma before %.40q; write a decimal point, and put the rule in quotes", text)
		case item.node == list.node && item.node.Style == 0 && text[0] == '-' && item.node.Line > top.keys["require"].key.Line:
			item.fault("%.60q could be an item of a list or start with a minus; put a space after the dash, or the rule in quotes", text)
		case item.node.Style == 0 && list.node.Style&yaml.FlowStyle != 0 && strings.Count(text, "(") != strings.Count(text, ")"):
			item.fault("%.60q is a piece of a rule, since a [ list ] is split at every comma; put the rule in quotes", text)
		case s.cutAtHash(item.node) != "":
			item.fault("YAML takes the # of %q for the start of a comment; put the whole rule in single quotes", s.cutAtHash(item.node))
		case sound && s.joinsTwoRules(item.node, lines):
			item.fault("%.60q runs two lines together; give each rule a dash and a space of its own, with the dashes in one column", text)
		case sound:
			if rule, err := formula.ScopeOf(s.Problem).Rule(text); err != nil {
				item.fault("rule %.60q: %v", text, err)
			} else {
				s.Problem.Rules = append(s.Problem.Rules, rule)
			}
		}
	}
	if len(top.report.faults) > 0 {
		return
	}
	err := s.Problem.Validate()
	if err == nil {
		err = moea.NewSpace(s.Problem).CheckRules()
	}
	if fault, found := errors.AsType[*moea.ProblemError](err); found {
		if fault.List == "rules" && fault.Index >= 0 {
			list = items[fault.Index]
		}
		list.fault("%v", fault)
	}
}

// cutAtHash returns the name or choice, such as "grade #2", within which YAML ended the rule, or "".
func (s *Study) cutAtHash(rule *yaml.Node) string {
	for _, v := range s.Problem.Variables {
		for _, name := range slices.Concat(v.Choices, []string{v.Name}) {
			if before, after, has := strings.Cut(name, " #"); has && rule.Style == 0 && strings.HasSuffix(rule.Value, before) && strings.HasPrefix(rule.LineComment, "#"+after) {
				return name
			}
		}
	}
	return ""
}

// joinsTwoRules reports whether a rule is followed by another on a line that starts with a dash, and YAML made one
// text of them, as it does if that line is indented further. Then a < 1 and - b < 2 would read as a < 1 - b < 2.
func (s *Study) joinsTwoRules(rule *yaml.Node, lines []string) bool {
	if strings.Count(rule.Value, "<")+strings.Count(rule.Value, ">") < 2 || !strings.Contains(rule.Value, "-") {
		return false
	}
	if rule.Line > len(lines) || strings.Contains(lines[rule.Line-1], rule.Value) {
		return false
	}
	for _, line := range lines[rule.Line:min(len(lines), rule.Line+strings.Count(rule.Value, " ")+strings.Count(rule.Value, "\n")+1)] {
		line, _, _ = strings.Cut(line, " #")
		line = strings.TrimSpace(line)
		if before, _, within := strings.Cut(rule.Value, line); within && strings.HasPrefix(line, "-") && strings.ContainsAny(line, "<>") {
			if _, err := formula.ScopeOf(s.Problem).Rule(before); err == nil {
				return true
			}
		}
	}
	return false
}

// splitAtDecimalComma reports whether two items of a [ list ] were typed as one rule, such as a < 0,5 * b.
func splitAtDecimalComma(a, b *yaml.Node) bool {
	digit := func(text string, at int) bool { return text != "" && text[at] >= '0' && text[at] <= '9' }
	return a.Style == 0 && a.Line == b.Line && b.Column == a.Column+len([]rune(a.Value))+1 && digit(a.Value, len(a.Value)-1) && digit(b.Value, 0)
}
