package formula

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/paretogen/paretogen/moea"
)

// A spelling is a habit from another language. Its pattern's first group is the text to name.
type spelling struct {
	pattern *regexp.Regexp
	fault   string
}

// numberStart matches what can come before a number, as opposed to the digits of a name, a fraction or an exponent.
const numberStart = `(?:^|[^\pL\d_.$+-]|(?:^|[^eE]|[\pL_][eE])[+-])`

// misreadings are spellings that Expr may accept, with a meaning of its own.
var misreadings = []spelling{
	{regexp.MustCompile(`(//)`), "is neither a division nor a comment here; write floor(a / b) to divide and round down, and put a comment after the rule, behind #"},
	{regexp.MustCompile(`(/\*)`), "starts no comment here; put a comment after the rule, behind #"},
	{regexp.MustCompile(`(?:^|[^|])(\|)(?:$|[^|])`), "is not an operator here; write or between conditions, and abs(a) for a magnitude"},
	{regexp.MustCompile(numberStart + `(0\d+)(?:$|[^\d.eE])`), "starts with 0, which makes it octal in some languages; drop the 0, write no comma inside a number, and quote a choice"},
	{regexp.MustCompile(numberStart + `(\d*\.\d*_\d{1,2}|\d[\d_]*_\d{1,2})\b`), "has a kind, as in Fortran; write the number alone"},
	{regexp.MustCompile(numberStart + `([\d.]+%)\s*(?:$|[^\s\pL\d_($])`), "is no percentage here, since % gives a remainder; write 5% as 0.05"},
}

// foreignSpellings explain a formula that could not be read. The first match counts.
var foreignSpellings = []spelling{
	{regexp.MustCompile(`(?i)(\.(?:and|or|not|eqv?|neqv?|ne|lt|le|gt|ge)\.)`), "is Fortran; write and, or, not, ==, !=, <, <=, > or >="},
	{regexp.MustCompile(`(\[[^][:?]*:[^][:?]*:[^][:?]*\])`), "has a step, which a slice cannot; give only its ends, as in a[2:5], or single elements, as in a[0] + a[2]"},
	{regexp.MustCompile(`(~=|<>|/=)`), "is not an operator here; write !="},
	{regexp.MustCompile(`(=>|->)`), "is not an operator here; compare with >=, and write \"if p then q\" as not (p) or q"},
	{regexp.MustCompile(`(?:^|[^<>=!])(=<|===|=)(?:$|[^=])`), "is not an operator here; compare with <=, >=, == or !="},
	{regexp.MustCompile(`(?:^|[^&])(&)(?:$|[^&])`), "is not an operator here; write and"},
	{regexp.MustCompile(`(~)`), "is not an operator here; write not (...)"},
	{regexp.MustCompile(`[\pL_)]\s*(\.[*/^])`), "is not an operator here; drop the dot"},
	{regexp.MustCompile(`(\.\.)`), "makes no range here; write 1 <= a <= 4, and in needs a list, such as [1, 2, 4]"},
	{regexp.MustCompile(`(;)\s*\S`), "is not allowed; give each rule as an item of its own or join them with and, and put commas between arguments"},
	{regexp.MustCompile(`(#)`), "starts no comment inside a rule; put the comment outside its quotes"},
	{regexp.MustCompile(`[\d)]\s+([!%])\s*\pL+\s+\pL+\s*(?:$|\s\pL)`), "starts no comment here; put a comment after the rule, behind #"},
	{regexp.MustCompile(numberStart + `(\d[\d.]*[dD][+-]?\d+)`), "has a Fortran exponent; write it with e"},
	{regexp.MustCompile(`^(?:[^(\[]*[^(\[\pL\d_.])?(\d+,\d+)`), "has a comma; write a decimal point, and no separator of thousands"},
	{regexp.MustCompile(`(?i)\b(if)\b[^{]*$`), "is not how a rule chooses; write condition ? a : b, or not (p) or q for \"if p then q\""},
	{regexp.MustCompile(`\b(in)\s*[({]`), "needs a list in square brackets, such as [1, 2, 4]; for a range, write 1 <= a <= 4"},
}

func firstOf(spellings []spelling, code string) error {
	for _, s := range spellings {
		if match := s.pattern.FindStringSubmatch(code); match != nil {
			return fmt.Errorf("%.60s %s", match[1], s.fault)
		}
	}
	return nil
}

func foreign(code string) error { return firstOf(foreignSpellings, code) }

// misread returns the first thing in a formula's characters that Expr would take for something else.
func misread(code string, variables []moea.Variable) error {
	for _, v := range variables {
		if !strings.ContainsAny(v.Name, "-+*/^%") || !strings.Contains(code, v.Name) {
			continue
		}
		if whole, err := regexp.Compile(`(^|[^\pL\d_])` + regexp.QuoteMeta(v.Name) + `($|[^\pL\d_])`); err == nil && whole.MatchString(code) {
			return fmt.Errorf("%s would be read as arithmetic; write $env[%q] for the variable, or put spaces around the operator", v.Name, v.Name)
		}
	}
	return firstOf(misreadings, code)
}

var quoted = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`")

// withoutTexts blanks what is in quotes. Every character keeps its position.
func withoutTexts(formula string) string {
	return quoted.ReplaceAllStringFunc(formula, func(text string) string {
		return `"` + strings.Repeat(" ", utf8.RuneCountInString(text)-2) + `"`
	})
}
