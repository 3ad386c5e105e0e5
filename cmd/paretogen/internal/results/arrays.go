package results

import (
	"maps"
	"slices"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Reshape gives a sheet the columns that Match looks for, in whatever way it spells the problem's arrays. It may add to the sheet's notes.
func Reshape(s *sheet.Sheet, problem moea.Problem, ignore ...string) error {
	applyUnits(s, problem)
	var variables, outputs []sheet.Shape
	others := problem.ObjectiveNames()
	for _, v := range problem.Variables {
		switch last := len(variables) - 1; {
		case v.Array == "":
			others = append(others, v.Name)
		case last >= 0 && variables[last].Name == v.Array:
			variables[last].Size++
		default:
			variables = append(variables, sheet.Shape{Name: v.Array, Size: 1})
		}
	}
	for _, c := range problem.Constraints {
		if size := problem.Size(c.Name); size == 1 || problem.Formula(c.Name) != nil {
			others = append(others, c.Name)
		} else {
			outputs = append(outputs, sheet.Shape{Name: c.Name, Size: size})
		}
	}
	if err := s.Reshape(variables, outputs, others); err != nil {
		return err
	}
	if err := spellCases(s, problem); err != nil {
		return err
	}
	taken, err := s.Find(append(Names(problem), ignore...)...)
	if err == nil {
		s.JoinRest(taken, func(name string, lossless bool) bool {
			return lossless || named(ignore, name) || problem.Formula(name) != nil
		})
	}
	return err
}

// reshapeInferred makes variables of the lists that the hints call so, or that an export has among its own, and returns the array of each.
// It joins the numbered columns that are to be ignored, and an export's further outputs.
func reshapeInferred(s *sheet.Sheet, hints *Hints) (arrayOf map[string]string, _ error) {
	goals, err := s.Find(moea.Problem{Objectives: hints.Objectives}.ObjectiveNames()...)
	if err != nil {
		return nil, err
	}
	firstOutput := -1
	if isExport(s) && len(goals) > 0 {
		firstOutput = slices.Min(goals)
	}
	var variables []sheet.Shape
	arrayOf = map[string]string{}
	hints.Kinds = maps.Clone(hints.Kinds)
	for j, name := range s.Columns {
		typed := named(slices.Concat(hints.Kinds[moea.Continuous], hints.Kinds[moea.Integer]), name)
		if !typed && j >= firstOutput || named(hints.Ignore, name) || !s.HasLists(j) {
			continue
		}
		variables = append(variables, sheet.Shape{Name: name, Size: s.ListLength(j)})
		elements := make([]string, s.ListLength(j))
		for k := range elements {
			elements[k] = table.Element(name, k)
			arrayOf[elements[k]] = name
		}
		for kind, names := range hints.Kinds {
			if named(names, name) {
				hints.Kinds[kind] = append(lists.Keep(names, func(other string) bool { return !named([]string{name}, other) }), elements...)
			}
		}
	}
	if err := s.Reshape(variables, nil, nil); err != nil {
		return nil, err
	}
	taken, err := s.Find(slices.Concat(Names(moea.Problem{Objectives: hints.Objectives, Constraints: hints.Constraints}), hints.Ignore)...)
	if err == nil {
		s.JoinRest(taken, func(name string, lossless bool) bool {
			return named(hints.Ignore, name) || lossless && firstOutput >= 0 && slices.Index(s.Columns, table.Element(name, 0)) > firstOutput
		})
	}
	return arrayOf, err
}

func named(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return sheet.Fold(other) == sheet.Fold(name) })
}

// arrays returns by name the outputs that have several numbers in row i.
func (l *Layout) arrays(i int) (arrays map[string][]float64) {
	for _, j := range l.g {
		if values := l.sheet.Values(i, j); values != nil {
			if arrays == nil {
				arrays = map[string][]float64{}
			}
			arrays[l.Columns[j].Name] = values
		}
	}
	return arrays
}

// keepPartial gives a failure what row i has measured, if anything.
func (l *Layout) keepPartial(i int, s *moea.Solution) {
	if values, arrays := l.measurements(i), l.arrays(i); len(values)+len(arrays) > 0 {
		s.Partial, s.Arrays = values, arrays
		maps.DeleteFunc(s.Arrays, func(_ string, values []float64) bool { return moea.CheckArray(values) != nil })
	}
}

// sameResults compares all that two outcomes hold.
func sameResults(a, b moea.Outcome) bool {
	return slices.Equal(a.F, b.F) && slices.Equal(a.G, b.G) && maps.EqualFunc(a.Arrays, b.Arrays, slices.Equal)
}
