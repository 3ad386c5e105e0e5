package study

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
)

// A value is what a key holds, or an item of a list. Its methods read the text
// as it was typed, not the type that YAML would guess: 010 is ten, and no is a
// word. They return the zero value if it is absent, or wrong and reported.
type value struct {
	owner *section
	field string
	line  int
	node  *yaml.Node
}

// given is false for a key that is absent or has nothing after it.
func (v value) given() bool { return v.node != nil && !isNull(v.node) }

// fault reports something about the value's line.
func (v value) fault(format string, args ...any) { v.owner.fault(v.line, format, args...) }

// refuse reports the field and its value, followed by the fix.
func (v value) refuse(fix string, args ...any) {
	typed := fmt.Sprintf("%.60q", v.node.Value)
	switch {
	case v.node.Kind == yaml.SequenceNode && len(v.node.Content) == 0:
		typed = "an empty list"
	case v.node.Kind == yaml.SequenceNode:
		typed = "a list"
	case v.node.Kind == yaml.MappingNode:
		typed = "a set of `key: value` pairs"
	case v.node.Value == "":
		typed = "empty"
	}
	v.fault("%s is %s; %s", v.field, typed, fmt.Sprintf(fix, args...))
}

// text returns a single value as typed. Even null and ~ are text here.
func (v value) text() string {
	if v.node == nil {
		return ""
	}
	if v.node.Kind != yaml.ScalarNode {
		v.refuse("give a single value, in quotes if it holds a colon or brackets")
	}
	return v.node.Value
}

// printable returns a text that is fit to print in a table.
func (v value) printable() string {
	text := v.text()
	if text != strings.TrimSpace(table.OneLine(text)) {
		v.refuse("remove the control characters, line breaks and outer spaces")
	}
	return text
}

func (v value) number() float64 {
	if !v.given() {
		return 0
	}
	x, err := table.ParseNumber(v.node.Value)
	if err != nil {
		v.refuse("%v", err)
	}
	return x
}

// grouped matches 1.000, which is one to some readers and a thousand to others.
var grouped = regexp.MustCompile(`^\d{1,3}\.\d{3}$`)

// count returns a whole number that is no smaller than least.
func (v value) count(least int) int {
	if !v.given() {
		return 0
	}
	x, err := table.ParseNumber(v.node.Value)
	switch {
	case err != nil || x != math.Trunc(x) || grouped.MatchString(v.node.Value):
		v.refuse("give a whole number in plain digits")
	case x < float64(least):
		v.refuse("give at least %d", least)
	case x > math.MaxInt32:
		v.refuse("give at most %d", math.MaxInt32)
	default:
		return int(x)
	}
	return 0
}

func (v value) seed() uint64 {
	seed, err := strconv.ParseUint(strings.TrimSuffix(v.node.Value, ".0"), 10, 64)
	if err != nil {
		v.refuse("give a whole number from 0 up, in plain digits")
	}
	return seed
}

func (v value) flag() bool {
	if !v.given() {
		return false
	}
	switch strings.ToLower(v.node.Value) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		v.refuse("give true or false")
	}
	return false
}

func (v value) duration() time.Duration {
	if !v.given() {
		return 0
	}
	d, err := time.ParseDuration(strings.ReplaceAll(v.node.Value, " ", ""))
	if x, notNumber := table.ParseNumber(v.node.Value); notNumber == nil && x > 0 {
		v.refuse("add a unit: %[1]ss for seconds, %[1]sm for minutes or %[1]sh for hours", strconv.FormatFloat(x, 'f', -1, 64))
	} else if err != nil || d <= 0 {
		v.refuse("give a time above zero in s, m or h, such as 90s, 10m or 1h30m, or leave it out for no limit")
	}
	return max(d, 0)
}

// word returns which of the known words the value is, in any case or as one of their synonyms.
func (v value) word(known []string, synonyms map[string]string) string {
	if !v.given() {
		return ""
	}
	typed := strings.ToLower(v.node.Value)
	for _, word := range known {
		if typed == word || synonyms[typed] == word {
			return word
		}
	}
	v.refuse("%s", suggest.Fix(typed, known))
	return ""
}

// items returns the entries of a list, which example shows how to write.
func (v value) items(example string) []value {
	if !v.given() {
		return nil
	}
	if v.node.Kind != yaml.SequenceNode {
		v.refuse("give a list, such as %s", example)
		return nil
	}
	items := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = value{owner: v.owner, field: fmt.Sprintf("item %d of %s", i+1, v.field), line: node.Line, node: resolve(node)}
	}
	return items
}

// texts returns a list of at least one single value.
func (v value) texts(example string) []string {
	var texts []string
	before := len(v.owner.report.faults)
	for _, item := range v.items(example) {
		if item.node.Value == "" && isNull(item.node) {
			item.refuse("fill it in or remove it")
		}
		texts = append(texts, item.text())
	}
	if v.given() && v.node.Kind == yaml.SequenceNode && len(texts) == 0 {
		v.refuse("give at least one item, such as %s", example)
	}
	if len(v.owner.report.faults) > before {
		return nil
	}
	return texts
}

// optionalValues is namedValues for a mapping that may be empty, as a program that writes studies leaves it.
func optionalValues(mapping value, example string) []value {
	if mapping.given() && mapping.node.Kind == yaml.MappingNode && len(mapping.node.Content) == 0 {
		return nil
	}
	return namedValues(mapping, example)
}

// namedValues returns the entries of a mapping from the user's own names, and then those that it merges with <<.
func namedValues(mapping value, example string) (values []value) {
	if !mapping.given() {
		return nil
	}
	if mapping.node.Kind != yaml.MappingNode || len(mapping.node.Content) == 0 {
		mapping.refuse("give at least one by name, such as %s", example)
		return nil
	}
	place := func(name string) int { return slices.IndexFunc(values, func(v value) bool { return v.field == name }) }
	var merged []value
	for pair := range slices.Chunk(mapping.node.Content, 2) {
		key := resolve(pair[0])
		v := value{owner: mapping.owner, field: key.Value, line: pair[0].Line, node: resolve(pair[1])}
		switch at := place(v.field); {
		case key.ShortTag() == "!!merge" && v.node.Kind == yaml.SequenceNode:
			merged = append(merged, v.items("")...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, v)
		case at >= 0:
			v.fault("%s is given twice, here and on line %d; remove one", v.field, values[at].line)
		default:
			values = append(values, v)
		}
	}
	for _, other := range merged {
		for _, v := range namedValues(other, example) {
			if place(v.field) < 0 {
				values = append(values, v)
			}
		}
	}
	return values
}

// numbers returns a list of at least one number.
func (v value) numbers(example string) []float64 {
	if v.separated(example) == nil {
		return nil
	}
	return lists.Map(v.items(example), func(item value) float64 {
		if !item.given() {
			item.refuse("give a number")
		}
		return item.number()
	})
}

// distinct returns the items of a list in which none may come twice, or a single value as the only one.
func (v value) distinct(example string) []value {
	if v.node.Kind != yaml.ScalarNode && len(readList(v, example)) > maxChoices {
		return nil
	}
	if len(v.owner.report.faults) > 0 {
		return nil
	}
	items, seen := listOrOne(v, example), map[any]bool{}
	for _, item := range items {
		var same any = item.node.Value
		if item.numeric() {
			same = item.number()
		}
		if seen[same] {
			item.refuse("it is listed twice; remove one")
		}
		seen[same] = true
	}
	return items
}

// numeric reports whether a value is a number that is not in quotes.
func (v value) numeric() bool {
	_, err := table.ParseNumber(v.node.Value)
	return err == nil && !v.quoted()
}

func (v value) quoted() bool {
	return v.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
}

// lacksCommas reports whether a value is several numbers with only spaces between, which YAML takes for one text.
func (v value) lacksCommas() bool {
	words := strings.Fields(v.node.Value)
	for _, word := range words {
		if _, err := table.ParseNumber(word); err != nil {
			return false
		}
	}
	return len(words) > 1 && !v.quoted()
}
