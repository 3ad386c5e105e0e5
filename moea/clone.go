package moea

import (
	"maps"
	"slices"
)

// Whatever crosses between the caller and the archive is copied, so that neither can change the other's.

func cloneTrials(trials []Trial) []Trial {
	for i := range trials {
		trials[i] = trials[i].Clone()
	}
	return trials
}

// soundCopies copies the arrays that a store can keep.
func soundCopies(arrays map[string][]float64) (copies map[string][]float64) {
	for name, values := range arrays {
		if CheckArray(values) != nil {
			continue
		}
		if copies == nil {
			copies = map[string][]float64{}
		}
		copies[name] = slices.Clone(values)
	}
	return copies
}

func (p Problem) clone() Problem {
	p.Variables = slices.Clone(p.Variables)
	p.Objectives = slices.Clone(p.Objectives)
	p.Constraints = slices.Clone(p.Constraints)
	p.Rules = slices.Clone(p.Rules)
	p.Mixtures = slices.Clone(p.Mixtures)
	p.Formulas = slices.Clone(p.Formulas)
	p.Data = soundCopies(p.Data)
	p.Baseline, p.Units = maps.Clone(p.Baseline), maps.Clone(p.Units)
	p.Cases = slices.Clone(p.Cases)
	for i := range p.Cases {
		p.Cases[i].Values = maps.Clone(p.Cases[i].Values)
	}
	for i := range p.Variables {
		p.Variables[i].Fidelity = slices.Clone(p.Variables[i].Fidelity)
		p.Variables[i].Choices, p.Variables[i].Values = slices.Clone(p.Variables[i].Choices), slices.Clone(p.Variables[i].Values)
	}
	return p
}
