package runner

import (
	"context"
	"math"

	"github.com/paretogen/paretogen/moea/record"
)

// leadDecay is how much of the largest recent demand is still expected after one more breeding.
const leadDecay = 0.8

// A feeder breeds in the background of an asynchronous run. While it does, the
// dispatcher may only read the engine, and write to its store.
//
// A design bred early knows fewer results, so the feeder stays only as far ahead
// as it must: with evaluations far slower than breeding, not at all.
type feeder struct {
	bred      chan error        // nil unless a batch is being bred
	meanwhile []record.Solution // stored during this breeding, and not yet in the archive
	lead      float64           // how many workers are expected to fall free during one breeding
	dry       bool              // no new design can be had until another result arrives
	// While reviewing, a suspect streak pauses the feeder, so that it can be tested with no other call in progress.
	reviewing, paused bool
}

// done delivers the end of the breeding in progress. It is nil if there is none.
func (f *feeder) done() <-chan error {
	if f == nil {
		return nil
	}
	return f.bred
}

// feed starts a breeding, or takes the trials of the last one, if the workers
// would otherwise run short. It reports whether there is anything new to act on.
func (d *dispatcher) feed(ctx context.Context) bool {
	f := d.feeder
	if f == nil || f.bred != nil || f.dry || d.unproven(d.running) {
		return false
	}
	state := d.engine.State()
	if state.Allowance <= 0 {
		return false
	}
	if f.reviewing {
		_, f.paused = d.suspicion()
		if f.paused {
			return false
		}
	}
	reserve := min(int(math.Round(2*f.lead)), d.Workers)
	short := d.idle() + reserve - len(d.ready)
	if short <= 0 {
		return false
	}
	if state.Stocked {
		trials, err := d.engine.Ask(ctx, nil)
		d.ready = append(d.ready, trials...)
		d.fail(err)
		return true
	}
	// A batch also replaces what is used while it is bred, so batches grow until breeding keeps up.
	size := short + reserve/2
	bred := make(chan error, 1)
	f.bred = bred
	go func() { bred <- d.engine.Breed(ctx, size) }()
	return false
}

func (d *dispatcher) endBreeding(err error) {
	f := d.feeder
	d.fail(err)
	for i := range f.meanwhile {
		d.fail(d.engine.Admit(&f.meanwhile[i]))
	}
	f.lead = max(float64(len(f.meanwhile)), leadDecay*f.lead)
	f.dry = len(f.meanwhile) == 0 && !d.engine.State().Stocked
	f.bred, f.meanwhile = nil, nil
}
