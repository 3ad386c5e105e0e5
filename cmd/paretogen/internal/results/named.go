package results

import "github.com/paretogen/paretogen/moea"

// NamedDesign returns the design that has some values, by name, as a person may have rounded them.
// It lists the variables that need a value and have none.
func NamedDesign(problem moea.Problem, values map[string]float64) (x []float64, lacking []string) {
	x = make([]float64, len(problem.Variables))
	for j, v := range problem.Variables {
		if value, set := values[v.Name]; set {
			x[j] = value
		} else {
			x[j] = v.Min
		}
	}
	for _, v := range problem.Variables {
		if _, set := values[v.Name]; !set && v.Levels() > 1 && !v.Absent(x) {
			lacking = append(lacking, v.Name)
		}
	}
	x, _ = problem.Domain().Unround(problem.Align(x))
	return x, lacking
}
