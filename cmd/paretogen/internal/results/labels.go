package results

import (
	"regexp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
)

// These match folded names.
var (
	remarkName = regexp.MustCompile(`^(notes?|comments?|remarks?|description|(.* )?(date|timestamp)|date .*|datetime.*|(status|fail|failure|abandoned) reason)$`)
	rankName   = regexp.MustCompile(`^((is )?(pareto|(non-?)?dominated)([ -](optimal|front|rank|efficient))?|crowding( distance)?)$`)
	labelName  = regexp.MustCompile(`^((arm|trial|run|job|eval|experiment|sample|design|case) ?(name|label|tag|uuid)|(arm|trial|run|job|eval|experiment) ?id|` +
		`generation (method|node|step|strategy)|hostname|(created|started|finished|completed|updated) at|(user|system) attrs .*)$`)
	// outputName matches Dakota's default names for responses.
	outputName = regexp.MustCompile(`^(response fn|obj fn|nln (in)?eq con|least sq term)( \d+)?$`)
	// seriesName captures the stem of a numbered output, such as values_2 or RESULT3.
	seriesName = regexp.MustCompile(`^(f|y|obj|objective|out|output|result|response|values?|metric) ?\d+$`)
	// statisticName captures the output that a column such as yield_sem or yield_predicted_mean is about.
	statisticName = regexp.MustCompile(`^(.+) (sd|std|se|sem|stderr|variance|predicted( .*)?|expected improvement)$`)
)

// bookkeeping says why a column's name or place shows that it is no variable, or returns "".
func (l *Layout) bookkeeping(j int) string {
	name := l.sheet.Columns[j]
	folded := sheet.Fold(name)
	switch {
	case l.exported && len(l.f) > 0 && j > slices.Min(l.f): // an export lists the variables first
		return "an output of the exported run"
	case l.sheet.HasLists(j) && l.sheet.ListIn(0, j) != nil:
		return "arrays; --real makes variables of them"
	case l.exported, folded == table.SourceColumn && l.source < 0: // a source of carbon, say
		return ""
	case sheet.Fold(l.sheet.Subheading(j)) == "metadata": // as Summit writes
		return "marked as metadata"
	case table.Reserved(l.Problem, name), table.Reserved(l.Problem, folded), remarkName.MatchString(folded), rankName.MatchString(folded),
		labelName.MatchString(folded), j == l.priority, folded == "interface" && j == 1 && strings.HasSuffix(l.sheet.Columns[0], "eval_id"):
		return "describes the row, by its name"
	case l.namedAsOutput(folded):
		return "another output, by its name"
	}
	if l.prefix != "" && !hasPrefix(name, l.prefix) {
		return "the variables' names start with " + l.prefix
	}
	return ""
}

func (l *Layout) namedAsOutput(folded string) bool {
	series, statistic := seriesName.FindStringSubmatch(folded), statisticName.FindStringSubmatch(folded)
	return outputName.MatchString(folded) || slices.ContainsFunc(slices.Concat(l.f, l.g), func(j int) bool {
		output := sheet.Fold(l.sheet.Columns[j])
		sibling := seriesName.FindStringSubmatch(output)
		return series != nil && sibling != nil && series[1] == sibling[1] || statistic != nil && statistic[1] == output
	})
}

func hasPrefix(name, prefix string) bool {
	return strings.HasPrefix(sheet.Fold(name), strings.ReplaceAll(prefix, "_", " "))
}

// variablePrefix returns what starts every variable's name in a table from Optuna or Ray Tune, or "".
func (l *Layout) variablePrefix() string {
	for _, tool := range [][2]string{{"number", "params_"}, {"trial id", "config/"}} {
		counter := func(name string) bool { return sheet.Fold(name) == tool[0] }
		prefixed := func(name string) bool { return hasPrefix(name, tool[1]) }
		if slices.ContainsFunc(l.sheet.Columns, counter) && slices.ContainsFunc(l.sheet.Columns, prefixed) {
			return tool[1]
		}
	}
	return ""
}
