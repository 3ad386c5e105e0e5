package moea

import (
	"bytes"
	"context"
	"encoding/gob"
	"math/rand/v2"
	"slices"
)

// A Member is a point in a population.
type Member struct {
	*Point
	// Rank is 0 on the population's first front, 1 on the next, and so on.
	Rank int
	// Crowding is large where a front is sparse. A Selection that has no use for it leaves it 0.
	Crowding float64
}

// PointsIn returns the members' points.
func PointsIn(members []Member) []*Point {
	points := make([]*Point, len(members))
	for i, member := range members {
		points[i] = member.Point
	}
	return points
}

// A Selection decides which points survive and which of them breed.
type Selection interface {
	// Survive returns the best n candidates (all, if there are fewer), lowest rank first.
	Survive(candidates []*Point, n int, rng *rand.Rand, memory Memory) []Member
	// Mate draws one parent from a population that Survive returned.
	Mate(population []Member, rng *rand.Rand) *Point
}

// A Candidate is a proposed design.
type Candidate struct {
	// U is a place in the unit box; the engine moves it to the nearest valid design.
	U []float64
	// Operator names the source of the design.
	Operator string
	// Stage is the case and the level to call it in, if the problem has any. nil leaves that to the engine.
	Stage *Stage
}

// An Operator is the engine's reproduction hook: a source of offspring.
//
// For a run to be repeatable and resumable, an operator draws only from g.RNG
// and keeps whatever must outlast a generation in g.Memory.
type Operator interface {
	// Prepare learns whatever the operator needs from a generation, once, and
	// returns the function that breeds in that generation.
	Prepare(ctx context.Context, g *Generation) (Breeder, error)
}

// A Breeder returns about n candidates, in newly allocated slices or from
// [Generation.Offspring]. It may be called several times in a generation, and with
// parents whose values are only predicted. The engine discards designs that it already has.
type Breeder func(ctx context.Context, parents []Member, n int) ([]Candidate, error)

// OperatorFunc makes an Operator of a function that needs no preparation.
type OperatorFunc func(g *Generation, parents []Member, n int) ([]Candidate, error)

// Prepare binds the function to a generation.
func (fn OperatorFunc) Prepare(_ context.Context, g *Generation) (Breeder, error) {
	return func(_ context.Context, parents []Member, n int) ([]Candidate, error) { return fn(g, parents, n) }, nil
}

// A Generation is what an operator may know when a batch is bred.
type Generation struct {
	// Index counts the batches before this one.
	Index int
	// With cases or levels, Archive holds the [Archive.Sketches], and everything here is of designs.
	Archive *Archive
	Space   *Space
	// Population holds at least two members, lowest rank first.
	Population []Member
	// Fresh holds the successful evaluations since the previous batch was bred.
	Fresh []*Point
	// Scale says which objectives the search covers by ratios. Its zero value is for none.
	Scale Scale
	// Given holds the conditions that the caller has set for this batch. The engine puts them into every candidate.
	Given Given
	// Selection is the run's own, for mating.
	Selection Selection
	RNG       *rand.Rand
	Memory    Memory

	engine  *Engine
	batch   *batch    // nil unless it is being bred
	weights *[]Weight // shared with copies of the generation
}

// Known reports whether the snapped place u is evaluated or about to be.
// Under noise, a design that succeeded may be proposed again, and is not known.
func (g *Generation) Known(u []float64) bool {
	if g.Archive.source != nil {
		return g.settled(u)
	}
	return g.engine.spent(KeyOf(u), "")
}

// Pending returns the places of the designs that are handed out and have no result yet.
func (g *Generation) Pending() (places [][]float64) {
	for _, trial := range trialsOf(g.engine.pending.plans) {
		places = append(places, g.Space.Encode(trial.X[:g.Space.Dim()]))
	}
	return places
}

// Weigh adds to the run's history how much a prior is believed now.
func (g *Generation) Weigh(prior string, value float64) {
	*g.weights = append(*g.weights, Weight{Evaluations: len(g.Archive.Source().solutions), Prior: prior, Value: value})
}

// Note reports something that the user should hear of, such as a model that
// could not be fitted. Equal messages are counted.
func (g *Generation) Note(message string) {
	notes := &g.engine.state.Notes
	at := slices.IndexFunc(*notes, func(n Note) bool { return n.Message == message })
	if at < 0 {
		if len(*notes) == maxNotes {
			return
		}
		at = len(*notes)
		*notes = append(*notes, Note{Message: message})
	}
	(*notes)[at].Count++
}

// maxNotes bounds the distinct messages of a run, which are saved with every batch.
const maxNotes = 50

// A Note is a message from the search, and how often it was raised.
type Note struct {
	Message string
	Count   int
}

// Memory keeps small values from one generation to the next, under a key of
// their owner's choice. It is saved with each checkpoint, and may be lost.
type Memory map[string][]byte

// Load fills the zero value that into points to, and reports whether the key held one.
func (m Memory) Load(key string, into any) bool {
	data, found := m[key]
	return found && gob.NewDecoder(bytes.NewReader(data)).Decode(into) == nil
}

// Save keeps a value. It panics if encoding/gob cannot encode the value's type.
func (m Memory) Save(key string, value any) { m[key] = encode(value) }

func encode(value any) []byte {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		panic(err)
	}
	return data.Bytes()
}
