package eamodel

import "github.com/paretogen/paretogen/moea"

// weights merges the islands' histories of the priors' weights, as far as all of
// them go. Each entry has the mean of their weights and the sum of their evaluations.
func (r *run) weights() []moea.Weight {
	var merged []moea.Weight
	for i, is := range r.islands {
		own := is.priorWeights()
		if i == 0 || len(own) < len(merged) {
			merged = append(merged, make([]moea.Weight, len(own))...)[:len(own)]
		}
		for k := range merged {
			merged[k].Prior = own[k].Prior
			merged[k].Evaluations += own[k].Evaluations
			merged[k].Value += own[k].Value / float64(len(r.islands))
		}
	}
	return merged
}

// priorWeights returns those of the island's first engine, which saw the priors tried.
func (is *island) priorWeights() []moea.Weight {
	if is.weights != nil || is.engine == nil {
		return is.weights
	}
	return is.engine.Weights()
}
