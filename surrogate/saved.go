package surrogate

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/paretogen/paretogen/moea"
)

// Save returns, as JSON, the settings that the fit searched for. The surrogate must be of the default model.
func (s *Surrogate) Save() (json.RawMessage, error) {
	for _, e := range s.calls().models {
		if _, own := e.model.(GP); !own {
			return nil, errors.New("only a surrogate of the default model can be saved as data")
		}
	}
	return json.Marshal(s.state)
}

// Restore returns the surrogate that was fitted to an archive with a seed, and then saved. That takes one factorisation for each model.
func Restore(ctx context.Context, archive *moea.Archive, seed uint64, data json.RawMessage) (*Surrogate, error) {
	var state State
	if err := json.Unmarshal(data, &state); err != nil {
		return nil, err
	}
	return Fit(ctx, archive, Options{Seed: seed, Warm: state})
}
