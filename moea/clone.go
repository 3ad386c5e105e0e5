package moea

import "slices"

// Whatever crosses between the caller and the archive is copied, so that neither can change the other's.

func cloneTrials(trials []Trial) []Trial {
	for i := range trials {
		trials[i] = trials[i].Clone()
	}
	return trials
}

func (p Problem) clone() Problem {
	p.Variables = slices.Clone(p.Variables)
	p.Objectives = slices.Clone(p.Objectives)
	p.Constraints = slices.Clone(p.Constraints)
	p.Rules = slices.Clone(p.Rules)
	p.Mixtures = slices.Clone(p.Mixtures)
	p.Formulas = slices.Clone(p.Formulas)
	for i := range p.Variables {
		p.Variables[i].Choices, p.Variables[i].Values = slices.Clone(p.Variables[i].Choices), slices.Clone(p.Variables[i].Values)
	}
	return p
}
