package moea

import (
	"encoding/json"
	"maps"
	"slices"
)

// Whatever crosses between the caller and the archive is copied, so that neither can change the other's.

func (t Trial) clone() Trial {
	t.X = slices.Clone(t.X)
	return t
}

// lend is clone without an allocation for each design.
func (t Trial) lend(from *slab[float64]) Trial {
	t.X = from.clone(t.X)
	return t
}

func cloneTrials(trials []Trial) []Trial {
	for i := range trials {
		trials[i] = trials[i].clone()
	}
	return trials
}

func (s Solution) clone() Solution {
	s.X, s.F, s.G, s.Extra = slices.Clone(s.X), slices.Clone(s.F), slices.Clone(s.G), cloneExtra(s.Extra)
	s.Partial = maps.Clone(s.Partial)
	if u := s.Uncertainty; u != nil {
		s.Uncertainty = &Uncertainty{FSD: slices.Clone(u.FSD), GSD: slices.Clone(u.GSD), Repeats: u.Repeats}
	}
	return s
}

func cloneExtra(extra map[string]json.RawMessage) map[string]json.RawMessage {
	if extra == nil {
		return nil
	}
	copied := make(map[string]json.RawMessage, len(extra))
	for name, value := range extra {
		copied[name] = slices.Clone(value)
	}
	return copied
}

func (p Problem) clone() Problem {
	p.Variables, p.Objectives, p.Constraints = slices.Clone(p.Variables), slices.Clone(p.Objectives), slices.Clone(p.Constraints)
	p.Rules, p.Mixtures, p.Formulas = slices.Clone(p.Rules), slices.Clone(p.Mixtures), slices.Clone(p.Formulas)
	for i := range p.Variables {
		p.Variables[i].Choices, p.Variables[i].Values = slices.Clone(p.Variables[i].Choices), slices.Clone(p.Variables[i].Values)
	}
	return p
}
