package inverse

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
)

type savedGroup struct {
	Shape     kernelShape `json:"shape"`
	Length    float64     `json:"length"`
	Noise     float64     `json:"noise"`
	Variables []int       `json:"variables"`
}

// Save implements SavedModel.
func (m *GP) Save() (json.RawMessage, error) {
	return json.Marshal(lists.Map(m.groups, func(g gpGroup) savedGroup { return savedGroup{g.shape, g.length, g.noise, g.variables} }))
}

// Restore implements SavedModel.
func (m *GP) Restore(ctx context.Context, data Dataset, saved json.RawMessage) error {
	var stored []savedGroup
	if err := json.Unmarshal(saved, &stored); err != nil {
		return err
	}
	return m.fitGroups(ctx, data, func(_, _ linalg.Matrix, varying []int) (groups []gpGroup, _ error) {
		for _, g := range stored {
			if slices.ContainsFunc(g.Variables, func(j int) bool { return !slices.Contains(varying, j) }) {
				return nil, errors.New("the model does not fit the data")
			}
			groups = append(groups, gpGroup{gpSetting: gpSetting{gpKernel{g.Shape, g.Length}, g.Noise}, variables: g.Variables})
		}
		return groups, nil
	})
}

func (m *rbf) Save() (json.RawMessage, error) { return m.network.Save() }

func (m *rbf) Restore(ctx context.Context, data Dataset, saved json.RawMessage) error {
	return m.network.Restore(ctx, data, saved)
}

// Save implements SavedModel. The fit is a formula, so there is nothing to keep.
func (m *Linear) Save() (json.RawMessage, error) { return json.RawMessage("null"), nil }

// Restore implements SavedModel.
func (m *Linear) Restore(ctx context.Context, data Dataset, _ json.RawMessage) error {
	return m.Fit(ctx, data)
}
