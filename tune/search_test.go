package tune_test

import (
	"errors"
	"math"
	"path/filepath"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/tune"
)

type pump struct {
	Size   int     `tune:"values=1|2|5|10"`
	Drive  string  `tune:"fixed|variable"`
	Speed  float64 `tune:"0.5..1" when:"Drive=variable"`
	Demand float64 `tune:"1..4" given:""`
}

type duty struct {
	Flow  float64 `tune:"output"`
	Spare float64 `tune:"target=0.5"`
}

func TestAskTellAndReopen(t *testing.T) {
	study := tune.Study[pump, duty]{
		Current:  pump{10, "fixed", 1, 2},
		Formulas: map[string]func(pump, duty) float64{"Spare": func(p pump, d duty) float64 { return d.Flow - p.Demand }},
	}
	path := filepath.Join(t.TempDir(), "pump.db")
	store := runfile.At(path)
	search, err := study.Start(paretogen.Options{Budget: 40, Seed: 2, Store: store})
	for round := 0; err == nil && round < 5; round++ {
		var trials []tune.Trial[pump]
		if trials, err = search.Ask(t.Context(), 8); len(trials) != 8 || round == 0 && trials[0].Settings != study.Current {
			t.Fatalf("round %d: %+v, %v", round, trials, err)
		}
		for _, trial := range trials {
			err = errors.Join(err, search.Tell(trial.ID, duty{Flow: float64(trial.Settings.Size) * trial.Settings.Speed}, nil))
		}
	}
	if err = errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
	q := paretogen.Query{Given: map[string]float64{"Demand": 3.3}}
	live, err := search.Result().Query(t.Context(), q)
	if s := live.Settings; err != nil || s.Demand != 3.3 || math.Abs(float64(s.Size)*s.Speed-3.8) > 0.2 {
		t.Errorf("got %+v, %v", live, err)
	}
	reopened, err := study.Reopen(runfile.At(path))
	if err != nil {
		t.Fatal(err)
	}
	if later, err := reopened.Query(t.Context(), q); err != nil || later != live {
		t.Errorf("reopened, it answers %+v, %v", later, err)
	}
	q.AtLeast = map[string]float64{"Flow": 50}
	if _, err := reopened.Query(t.Context(), q); !errors.Is(err, paretogen.ErrUnmet) {
		t.Errorf("an impossible limit gave %v", err)
	}
	if _, err := study.Reopen(runfile.At(path + "x")); err == nil {
		t.Error("a missing file was reopened")
	}
}
