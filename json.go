package paretogen

import (
	"encoding/json"
	"errors"

	"github.com/paretogen/paretogen/moea"
)

type resultJSON struct {
	Archive *moea.Archive
	Stop    moea.StopReason
	Notes   []moea.Note
	Weights []moea.Weight
	// Seed is text, since many readers of JSON would round it.
	Seed uint64 `json:",string"`
}

// MarshalJSON writes the problem, the evaluations and the seed. A result that is read back gives the
// same answers, unless it had models of the caller's own, rules or formulas: see [moea.Problem.UnmarshalJSON].
func (r *Result) MarshalJSON() ([]byte, error) {
	return json.Marshal(resultJSON{r.Archive, r.Stop, r.Notes, r.Weights, r.seed})
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Result) UnmarshalJSON(data []byte) error {
	var in resultJSON
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	if in.Archive == nil {
		return errors.New("the JSON holds no Archive, so it is not that of a result")
	}
	*r = Result{Archive: in.Archive, Stop: in.Stop, Notes: in.Notes, Weights: in.Weights, seed: in.Seed}
	return nil
}
