package surrogate

// A State passes a fit's settings on to the next. encoding/gob and encoding/json can save it.
type State struct {
	// Outputs holds the settings of each number's model.
	Outputs [][]byte `json:"outputs"`
	// Ratios says which outputs went by ratios, since the settings of one scale do not suit the other.
	Ratios []bool `json:"ratios"`
	// Rejected holds for each output the IDs of the wild measurements that were left out.
	Rejected [][]int `json:"rejected,omitempty"`
	// Arrays holds the settings of each array's model, by name.
	Arrays map[string][]byte `json:"arrays,omitempty"`
	// Lifts holds for each number the settings of its difference from each source. Levels and Past hold the states of those.
	Lifts  [][][]byte `json:"lifts,omitempty"`
	Levels []State    `json:"levels,omitempty"`
	Past   []State    `json:"past,omitempty"`
	// Relevance is that of each feature to failure.
	Relevance []float64 `json:"relevance"`
	// Tuned is the number of evaluations when the settings last moved.
	Tuned int `json:"tuned"`
	// Distance is that of the model of the objectives' distance from the ideal point.
	Distance distanceState `json:"distance"`
}

// settled reports whether so few evaluations are new that the settings are not worth moving. They matter most, and cost least, while there are few rows.
func (state State) settled(evaluations, rows int) bool {
	const leastGrowth, mostGrowth, fewRows = 0.05, 0.15, 100
	growth := min(leastGrowth*max(float64(state.Tuned)/fewRows, 1), mostGrowth)
	// In a long run, the training set is renewed without growing.
	return float64(evaluations-state.Tuned) < growth*float64(min(state.Tuned, 4*rows))
}
