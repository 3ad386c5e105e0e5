package cli

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// assignment matches the first NAME=VALUE of a list. A value ends at a comma,
// unless only digits follow: that is a decimal comma, which is then refused by name.
var assignment = regexp.MustCompile(`^(.+?)=([^=,]*(?:,\d+)*)(?:,|$)`)

func parseAssignments(lists []string) (map[string]float64, error) {
	return parsePairs(lists, parseNumber)
}

func parseNumber(_, text string) (float64, error) { return table.ParseNumber(text) }

// parsePairs reads lists of NAME=VALUE. A name may hold spaces, commas and equals signs.
func parsePairs[T any](lists []string, parse func(name, text string) (T, error)) (map[string]T, error) {
	if lists == nil {
		return nil, nil
	}
	values := map[string]T{}
	for _, rest := range lists {
		for more := true; more; more = strings.TrimSpace(rest) != "" {
			match := assignment.FindStringSubmatch(rest)
			if match == nil {
				return nil, fmt.Errorf("%q is not NAME=VALUE; write pairs with commas between them, such as mass=2,stiffness=9", rest)
			}
			name := strings.TrimSpace(match[1])
			x, err := parse(name, match[2])
			if err != nil {
				return nil, fmt.Errorf("%s is %q; %w", name, match[2], err)
			}
			if _, repeated := values[name]; repeated {
				return nil, fmt.Errorf("%s is given twice; remove one", name)
			}
			values[name], rest = x, rest[len(match[0]):]
		}
	}
	return values, nil
}

// readWishes returns the objective values in each row of a table, and the columns that it did not use.
func readWishes(s *sheet.Sheet, problem moea.Problem) (wishes []map[string]float64, ignored []string, err error) {
	// Variables and constraints are sought too, so that none is taken for an objective in another case.
	columns, err := s.Find(results.Names(problem)...)
	if err != nil {
		return nil, nil, err
	}
	columns = columns[len(problem.Variables):][:len(problem.Objectives)]
	var missing []string
	for k, o := range problem.Objectives {
		if columns[k] < 0 {
			missing = append(missing, o.Name)
		}
	}
	for j, name := range s.Columns {
		if name != "" && !slices.Contains(columns, j) {
			ignored = append(ignored, name)
		}
	}
	// While an objective lacks a column, a strange name is more likely a slip than a remark.
	if len(missing) > 0 && len(ignored) > 0 {
		stranger := ignored[0]
		if at := slices.IndexFunc(ignored, func(name string) bool { _, near := suggest.Nearest(name, missing); return near }); at >= 0 {
			stranger = ignored[at]
		}
		return nil, nil, fmt.Errorf("%s: the header must name objectives, but column %d is called %.40q; %s",
			s.Source, slices.Index(s.Columns, stranger)+1, stranger, suggest.Fix(stranger, missing))
	}
	for _, j := range columns {
		if err := s.CheckCalculated(j); err != nil {
			return nil, nil, err
		}
	}
	if s.Len() == 0 {
		return nil, nil, fmt.Errorf("%s has only a header; add a row of values for each wish", s.Source)
	}
	for i := range s.Len() {
		if err := s.CheckAligned(i); err != nil {
			return nil, nil, err
		}
		wish := map[string]float64{}
		for k, j := range columns {
			if j < 0 {
				continue
			}
			if wish[problem.Objectives[k].Name], err = s.Number(i, j); err != nil {
				return nil, nil, err
			}
		}
		wishes = append(wishes, wish)
	}
	return wishes, ignored, nil
}

// exampleQuery returns a command that asks for a design in the middle of the
// front. The archive must hold a successful evaluation.
func exampleQuery(archive *moea.Archive, path string) string {
	designs, _ := bestDesigns(archive)
	if given := exampleGiven(archive.Problem()); given != nil || len(designs) == 0 {
		// Which values are within reach depends on the conditions, or is not known yet.
		weights := lists.Map(archive.Problem().ObjectiveNames(), func(name string) string { return name + "=1" })
		return commandLine(slices.Concat([]string{"query", path, "--weights", strings.Join(weights, ",")}, given)...)
	}
	if objectives := archive.Problem().Objectives; len(objectives) == 1 {
		return commandLine("query", path, "--best", objectives[0].Name)
	}
	var pairs []string
	for j, o := range archive.Problem().Objectives {
		byObjective := func(a, b moea.Solution) int { return cmp.Compare(a.F[j], b.F[j]) }
		span := slices.MaxFunc(designs, byObjective).F[j] - slices.MinFunc(designs, byObjective).F[j]
		pairs = append(pairs, o.Name+"="+roughly(designs[len(designs)/2].F[j], span/100))
	}
	return commandLine("query", path, "--near", strings.Join(pairs, ","))
}

// roughly spells x in as few digits as keep it within the tolerance, so that it reads as a wish.
func roughly(x, tolerance float64) string {
	for digits := 3; digits <= 15; digits++ {
		short := table.ToDigits(x, digits)
		if tolerance == 0 || math.Abs(short-x) <= tolerance {
			return strconv.FormatFloat(short, 'g', -1, 64)
		}
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// invitation says what to type after a run.
func invitation(archive *moea.Archive, path string) string {
	ask := "Ask for a trade-off"
	if len(archive.Problem().Objectives) == 1 {
		ask = "Ask for the best design, under any further limits"
	}
	return fmt.Sprintf("\n%s:\n  %s", ask, exampleQuery(archive, path))
}
