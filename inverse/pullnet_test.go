package inverse_test

import (
	"fmt"
	"testing"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/indicator"
	"github.com/paretogen/paretogen/moea/problems"
)

// The closed form minimises the network's loss, so it bounds what more training could gain.
func TestPullNetworkNearsTheOptimalPull(t *testing.T) {
	names, rows := []string{"lz5"}, 30
	if *full {
		names, rows = []string{"lz1", "lz2", "lz5", "lz6"}, 100
	}
	for _, name := range names {
		k := newNetTask(t, name, problems.Size{}, 0)
		k.train(k.ParetoSet(rows, 1), 1, !*full)
		var origins, walks [][]float64
		rng := moea.NewRNG(7, 0)
		for i := range 2000 {
			origin := k.data.X[i%rows]
			origins, walks = append(origins, origin), append(walks, nil)
			for _, v := range origin {
				walks[i] = append(walks[i], v+0.1*rng.NormFloat64())
			}
		}
		miss := func(model string) float64 {
			m := inverse.Builtin()[model]().(inverse.PullingModel)
			score := k.score(m)
			pulled, err := m.Pull(t.Context(), walks)
			if err != nil {
				t.Fatal(err)
			}
			miss := indicator.RMSE(pulled, origins)
			t.Logf("%s %s: walks end %.4f from their origins; RMSE_x %.3f, RMSE_f %.3f", name, model, miss, score.x, score.f)
			return miss
		}
		if network, optimal := miss("walkpull-net"), miss("walkpull"); !(network < 1.25*optimal) {
			t.Errorf("%s: the network misses by %.2f times what the closed form does", name, network/optimal)
		}
	}
}

// The limits are the better of the direct pull and the projection in Tan (2024), Table 7.3.
func TestWalkPullBeatsThePublishedErrors(t *testing.T) {
	for i, published := range []float64{0.039, 0.363, 0.376, 0.147, 0.013, 0.716, 0.040, 0.038, 0.312} {
		k := newNetTask(t, fmt.Sprint("lz", i+1), problems.Size{}, 0)
		k.train(k.ParetoSet(100, 1), 1, false)
		direct, nearest := k.score(inverse.Builtin()["walkpull"]()), k.score(inverse.Builtin()["walkpull-npp"]())
		t.Logf("lz%d: RMSE_x %.3f and %.3f, RMSE_f %.3f and %.3f", i+1, direct.x, nearest.x, direct.f, nearest.f)
		if best := min(direct.x, nearest.x); !(best < published) {
			t.Errorf("lz%d: RMSE_x is %.3f, and the published one %v", i+1, best, published)
		}
	}
}
