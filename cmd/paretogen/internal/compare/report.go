package compare

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
)

const pictureFile = "convergence.png"

// fewestSeeds is the least number with which the rank-sum test can reach the level.
const fewestSeeds = 4

// Write puts the reports in a folder, and returns the tables as Markdown.
func (r *Results) Write(dir string) (string, error) {
	all := r.standings()
	tables := r.markdown(all)
	for _, file := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"runs.csv", r.runsTable().WriteCSV},
		{"summary.csv", summaryTable(all).WriteCSV},
		{pictureFile, r.drawConvergence},
		{"report.md", func(w io.Writer) error {
			_, err := fmt.Fprintf(w, "%s\n## Convergence\n\n![Median IGD+ and its quartiles against evaluations](%s)\n", tables, pictureFile)
			return err
		}},
	} {
		var content bytes.Buffer
		if err := file.write(&content); err != nil {
			return "", fmt.Errorf("%s: %w", file.name, err)
		}
		if err := os.WriteFile(filepath.Join(dir, file.name), content.Bytes(), 0o600); err != nil {
			return "", err
		}
	}
	return tables, nil
}

// cell returns a score as a table takes it.
func cell(score float64) any {
	if math.IsInf(score, 0) {
		return "inf"
	}
	return score
}

func (r *Results) runsTable() table.Table {
	t := table.Table{Columns: []string{"problem", "algorithm", "seed", "budget"}}
	for _, m := range indicators {
		t.Columns = append(t.Columns, m.column)
	}
	t.Columns = append(t.Columns, "file")
	for _, s := range slices.Concat(r.problems...) {
		for _, one := range s.runs {
			for _, budget := range s.budgets {
				row := []any{s.subject.Label, s.algorithm, int64(one.seed), int64(budget)}
				for _, scores := range one.scores {
					row = append(row, cell(scores[budget]))
				}
				t.Rows = append(t.Rows, append(row, one.file))
			}
		}
	}
	return t
}

func summaryTable(all []standings) table.Table {
	t := table.Table{Columns: []string{
		"budget", "indicator", "problem", "algorithm", "median", "lower_quartile", "upper_quartile", "baseline", "p", "outcome", "mean_rank", "friedman_p",
	}}
	for _, st := range all {
		for _, row := range st.rows {
			for j, s := range row {
				against, ranked := make([]any, 3), make([]any, 2)
				if j > 0 {
					against = []any{row[0].algorithm, s.p, [...]string{"win", "tie", "loss"}[s.outcome]}
				}
				if st.meanRanks != nil {
					ranked = []any{st.meanRanks[j], st.friedman}
				}
				own := []any{int64(st.budget), st.indicator.column, s.subject.Label, s.algorithm, cell(s.median), cell(s.lower), cell(s.upper)}
				t.Rows = append(t.Rows, slices.Concat(own, against, ranked))
			}
		}
	}
	return t
}

func (r *Results) markdown(all []standings) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# Comparison\n\nSeeds: %d. A cell is the median, with the interquartile range in brackets; the best of a row is bold.\n"+
		"Against the first column, + is better, - worse and = not shown to differ (rank-sum test, p < %v).\n", r.seeds, level)
	if r.seeds < fewestSeeds {
		fmt.Fprintf(&text, "With fewer than %d seeds that test can show no difference.\n", fewestSeeds)
	}
	if len(r.pooled) > 0 {
		fmt.Fprintf(&text, "The best of all runs stands in for the true front of %s.\n", escape(strings.Join(r.pooled, ", ")))
	}
	if slices.ContainsFunc(slices.Concat(r.problems...), func(s *series) bool { return math.IsInf(slices.Max(s.scores(plotted, s.budgets[0])), 1) }) {
		text.WriteString("A run with no feasible design has an IGD of inf and a hypervolume of 0.\n")
	}
	for _, st := range all {
		fmt.Fprintf(&text, "\n## %s after %d evaluations (%s is better)\n\n", st.indicator.title, st.budget, map[float64]string{1: "less", -1: "more"}[st.indicator.sign])
		writeAligned(&text, st.cells())
		if st.meanRanks != nil {
			fmt.Fprintf(&text, "\nFriedman test over the %s: p = %.2g.\n", map[bool]string{true: "seeds", false: "problems"}[len(st.rows) == 1], st.friedman)
		}
	}
	return text.String()
}

func (st standings) cells() [][]string {
	rows := [][]string{{"Problem"}}
	for _, s := range st.rows[0] {
		rows[0] = append(rows[0], escape(s.algorithm))
	}
	for _, row := range st.rows {
		cells := []string{escape(row[0].subject.Label)}
		for j, s := range row {
			text, spread := number(s.median, 4), s.upper
			if !math.IsInf(spread, 0) {
				spread -= s.lower
			}
			beats := func(other summary) bool { return st.indicator.sign*(other.median-s.median) < 0 }
			differs := func(other summary) bool { return other.median != s.median }
			if !slices.ContainsFunc(row, beats) && slices.ContainsFunc(row, differs) {
				text = "**" + text + "**"
			}
			if text += " (" + number(spread, 2) + ")"; j > 0 {
				text += [...]string{" +", " =", " -"}[s.outcome]
			}
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}
	if st.meanRanks == nil {
		return rows
	}
	outcomes, ranks := []string{"Wins/ties/losses", ""}, []string{"Mean rank"}
	for j, counts := range st.outcomes {
		if ranks = append(ranks, fmt.Sprintf("%.2f", st.meanRanks[j])); j > 0 {
			outcomes = append(outcomes, fmt.Sprintf("%d/%d/%d", counts[win], counts[tie], counts[loss]))
		}
	}
	return append(rows, outcomes, ranks)
}

func number(x float64, digits int) string {
	if math.IsInf(x, 0) {
		return "inf"
	}
	return fmt.Sprint(table.ToDigits(x, digits)) // so that 100 is not 1e+02
}

var markup = regexp.MustCompile("[\\\\`*_~$&|<>\\[\\]]")

// escape keeps a user's name from being read as Markdown or HTML.
func escape(name string) string { return markup.ReplaceAllString(table.OneLine(name), `\$0`) }

// writeAligned writes a Markdown table that also reads well as plain text.
func writeAligned(text *strings.Builder, rows [][]string) {
	widths, rule := make([]int, len(rows[0])), make([]string, len(rows[0]))
	for j := range widths {
		for _, row := range rows {
			widths[j] = max(widths[j], runewidth.StringWidth(row[j]))
		}
		rule[j] = strings.Repeat("-", widths[j])
	}
	for _, row := range slices.Insert(rows, 1, rule) {
		for j, content := range row {
			fmt.Fprintf(text, "| %s ", runewidth.FillRight(content, widths[j]))
		}
		text.WriteString("|\n")
	}
}
