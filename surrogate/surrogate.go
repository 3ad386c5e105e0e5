package surrogate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/moea"
)

// Options configures a fit. Its zero value suits an archive of any size.
type Options struct {
	// Model learns each output. nil means GP.
	Model Model
	Seed  uint64
	// Rows bounds the designs that one model learns from. 0 means 400.
	Rows int
	// Focus, if set, holds the points near which predictions matter, as in a search. One model then learns the designs
	// that tell most there, and formulas get few draws. Without it, every design counts, by a model for each part of a long table.
	Focus []*moea.Point
	// Warm is the State of an earlier fit to the same run.
	Warm State
	// Past holds the results of related problems, in the terms of this one, as inverse.Borrow gives them. Each output builds on them if that predicts it better.
	Past []*moea.Archive
	// Light leaves out the model of the objectives' distance from the ideal point, which costs as much as another output.
	Light bool
}

const (
	// defaultRows keeps a cold fit, whose cost is its cube, within a second.
	defaultRows = 400
	// Formulas get fewDraws draws in a search and in a descent. Otherwise that doubles with each measured output that they read, up to mostDraws.
	fewDraws, mostDraws = 16, 4096
)

// A Surrogate predicts the outputs of a problem's designs. It is safe for concurrent use.
type Surrogate struct {
	problem  moea.Problem
	space    *moea.Space
	layout   layout
	screened fenced
	designs  []*design
	byKey    map[moea.DesignKey]*design
	training []*moea.Point

	// Those of the sample serve every design, unless there are cells.
	fits
	cells *partition
	// withPending, if set, take their place in predictions. They have also learned what is expected of the pending designs.
	withPending fits
	success     *success

	derivation      *derivation
	draws, fewDraws *Draws
	arrayDraws      int
	curveAllowance  float64
	distance        *distance
	state           State
	// sources holds the surrogates that some of its models may build on.
	sources []source
	// staged is nil unless the problem has cases or levels. It then does the work.
	staged *staged
	seed   uint64
}

// fits holds the models that have learned the same designs.
type fits struct {
	// models holds one for each of the modelledNames.
	models []*fittedModel
	arrays arrayModels
}

// Fit learns from an archive that has a successful evaluation. Its cost is linear in the archive's size.
// With cases or levels it learns from all calls, and speaks of designs, as moea.Archive.Designs does.
func Fit(ctx context.Context, archive *moea.Archive, options Options) (*Surrogate, error) {
	if archive.Staged() {
		return fitStaged(ctx, archive.Source(), options)
	}
	var past State
	sources, err := fitPast(ctx, options, &past)
	if err != nil {
		return nil, err
	}
	s, err := fitCalls(ctx, archive, options, sources)
	if err == nil {
		s.state.Past = past.Past
	}
	return s, err
}

// fitCalls takes each evaluation as it is, and may build on some sources.
func fitCalls(ctx context.Context, archive *moea.Archive, options Options, sources []source) (*Surrogate, error) {
	s := &Surrogate{
		sources:    sources,
		problem:    archive.Problem(),
		space:      archive.Space(),
		screened:   newFences(archive),
		derivation: newDerivation(archive.Problem()),
		seed:       options.Seed,
	}
	if len(s.screened.Sound) == 0 {
		return nil, errors.New("there is no successful evaluation to learn from")
	}
	if options.Model == nil {
		options.Model = GP{}
	}
	options.Rows = cmp.Or(options.Rows, defaultRows)
	s.newDraws(options)
	if options.Focus == nil {
		s.curveAllowance = answerAllowance
	}
	points := slices.Concat(s.screened.Sound, s.screened.partial(archive))
	s.layout = newLayout(s.space, points)
	s.designs, s.byKey = mergeRepeats(points)
	sample := s.chooseSample(options)
	if options.Focus == nil && len(sample) < len(s.designs) {
		s.cells = newPartition(s.designs, s.layout, options.Rows)
	}

	names := modelledNames(s.problem)
	warm := options.Warm
	s.models = make([]*fittedModel, len(names))
	s.state = State{Outputs: make([][]byte, len(names)), Ratios: make([]bool, len(names)), Rejected: make([][]int, len(names)), Tuned: archive.Len()}
	settled := warm.settled(archive.Len(), options.Rows)
	if settled {
		s.state.Tuned = warm.Tuned
	} else {
		warm.Relevance = nil
	}
	if _, grouped := options.Model.(GroupedGP); grouped {
		warm.Relevance = slices.Repeat([]float64{1}, s.space.FeatureCount()) // they are too many to be weighed one by one
	}
	err := parallel.For(len(names)+2, func(i int) (err error) {
		switch i - len(names) {
		case 0:
			s.arrays, err = s.fitArrays(ctx, s.arrayNames(options.Focus != nil), sample, warm.Arrays, settled)
			return err
		case 1:
			s.success, err = fitSuccess(ctx, archive, s.training, s.screened.Penalties, warm.Relevance)
			return err
		}
		o := s.newOutput(names[i], options)
		s.state.Ratios[i] = o.scale.knee > 0
		var start []byte
		if len(warm.Outputs) == len(names) && len(warm.Ratios) == len(names) && warm.Ratios[i] == s.state.Ratios[i] {
			start = warm.Outputs[i]
		}
		rows := o.rowsOf(sample, s.layout)
		if start != nil && warm.Tuned == archive.Len() && len(warm.Rejected) == len(names) {
			s.models[i], err = o.fitWithout(ctx, rows, warm.Rejected[i], start, true) // the same fit again
		} else {
			s.models[i], err = o.fit(ctx, rows, start, settled && start != nil)
		}
		if err != nil {
			return fmt.Errorf("the model of %s: %w", o.name, err)
		}
		s.state.Outputs[i] = s.models[i].settings
		s.state.Rejected[i] = s.models[i].rejected
		return nil
	})
	if err == nil && s.arrays != nil {
		s.state.Arrays = s.arrays.settings()
		err = parallel.For(len(names), func(i int) error {
			s.models[i] = s.throughArrays(s.models[i], s.arrays)
			return nil
		})
	}
	if err == nil && len(sources) > 0 {
		s.state.Lifts = make([][][]byte, len(names))
		if len(warm.Lifts) != len(names) {
			warm.Lifts = s.state.Lifts
		}
		err = parallel.For(len(names), func(i int) (err error) {
			s.models[i], s.state.Lifts[i], err = lifted(ctx, s.models[i], sources, warm.Lifts[i], settled)
			return err
		})
	}
	s.state.Distance = warm.Distance
	if err == nil && !options.Light {
		err = s.fitDistance(ctx, options, archive.Len(), settled)
	}
	if err != nil {
		return nil, err
	}
	s.state.Relevance = s.success.relevance
	return s, nil
}

func (s *Surrogate) newDraws(options Options) {
	count, few := 1, 1
	if inputs := len(s.derivation.inputs); inputs > 0 {
		count = min(4*fewDraws<<min(inputs, 8), mostDraws)
		few = fewDraws
	}
	if len(s.derivation.formulas) > 0 && options.Focus != nil {
		count = fewDraws
	}
	s.arrayDraws = fewDraws
	if options.Focus == nil {
		s.arrayDraws = answerDraws
	}
	rng := moea.NewRNG(options.Seed, 1)
	s.fewDraws = NewDraws(few, len(s.derivation.origin), rng)
	s.draws = NewDraws(count, len(s.derivation.origin), rng)
}

// State returns the settings, for the next fit to start from.
func (s *Surrogate) State() State { return s.state }

// Screened returns the archive's points as the models take them. Besides the penalties of Screen, it sets apart bad outliers that the front has no use for.
func (s *Surrogate) Screened() Screened { return s.screened.Screened }

// Training returns a point for each design that the settings were tuned on, in order of ID.
func (s *Surrogate) Training() []*moea.Point { return s.training }

// Repeated reports whether some design has been evaluated twice, which shows which outputs are noisy.
func (s *Surrogate) Repeated() bool {
	if s.staged != nil {
		return slices.ContainsFunc(s.staged.levels, func(level *Surrogate) bool { return level != nil && level.Repeated() })
	}
	return slices.ContainsFunc(s.designs, func(d *design) bool { return len(d.points) > 1 })
}
