package eamodel

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/moea"
)

// A replay keeps each result in the Store as it arrives. eaopt cannot start in the middle, so a GA is resumed by running it again from the
// same seed, with the stored results in place of the calls. If it then takes another way, it is given the rest of them at once.
type replay struct {
	run   *run
	store moea.Store
	seed  int64

	mu sync.Mutex
	// stored holds the results of earlier runs that this one has not met yet.
	stored   map[key]moea.Solution
	repeated map[key]bool // the designs whose stored results are found again
	found    *moea.Definition
	nextID   int
	departed bool // whether a design has been new to the store
	defined  bool
	waiting  []moea.Solution // failures that came before the problem had a shape
}

const seedFormat = "eaopt seed %d"

// The extra outputs that describe a genome without variables, and any genome that its evaluation changed. That is null if JSON cannot hold it.
const keyName, genomeName, leftName = "key", "genome_json", "evaluated_json"

// openReplay keeps the seed that the store has, or else this one.
func openReplay(store moea.Store, seed int64, l *ledger) (*replay, error) {
	solutions, checkpoint, err := store.Load()
	if err != nil {
		return nil, err
	}
	j := &replay{store: store, seed: seed, stored: map[key]moea.Solution{}, repeated: map[key]bool{}, found: checkpoint.Definition, nextID: 1}
	_, _ = fmt.Sscanf(string(checkpoint.State), seedFormat, &j.seed) // another driver's state names none
	for _, s := range solutions {
		var k key
		var text string
		if j.nextID = s.ID + 1; l.space != nil && l.problem.Check(s.X) == nil {
			k = l.keyAt(s.X)
		} else if json.Unmarshal(s.Extra[keyName], &text) != nil || hex.DecodedLen(len(text)) != len(k) {
			return nil, fmt.Errorf("evaluation %d in the Store is not one of this GA's designs; give it another", s.ID)
		} else if _, err := hex.Decode(k[:], []byte(text)); err != nil {
			return nil, err
		}
		j.stored[k] = s
	}
	return j, nil
}

// definition has a stand-in for a genome without variables: the start of its key.
func (j *replay) definition(problem moea.Problem) moea.Definition {
	if len(problem.Variables) == 0 {
		problem.Variables = []moea.Variable{moea.Int("genome", 0, 1<<31-1)}
	}
	return moea.Definition{Problem: problem, Seed: j.run.options.Seed}
}

// check refuses a store that holds another problem's results.
func (j *replay) check(problem moea.Problem) error {
	if j.found == nil {
		return nil
	}
	return j.found.Check(j.definition(problem))
}

// recall gives a design its stored result, if there is one. A nil replay has none.
func (j *replay) recall(d *design) bool {
	if j == nil {
		return false
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	s, found := j.stored[d.key]
	if delete(j.stored, d.key); !found {
		j.departed = true
		return false
	}
	if text, changed := s.Extra[leftName]; changed {
		left := j.decode(text)
		if left == nil {
			j.repeated[d.key] = true // only a call can change the genome again
			return false
		}
		d.left = left
	}
	d.report = moea.Report{Outcome: moea.Outcome{F: s.F, G: s.G, Partial: s.Partial, Log: s.Log}, Duration: s.Duration}
	if s.Status == moea.TimedOut {
		d.report.Err = fmt.Errorf("%s%.0w", s.Error, context.DeadlineExceeded)
	} else if s.Status != moea.OK {
		d.report.Err = errors.New(s.Error)
	}
	j.run.problemFor(d.report.Outcome)
	d.done.Store(true)
	return true
}

func (j *replay) record(d *design, operator string) error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.repeated[d.key] {
		return nil
	}
	s := d.solution(j.nextID, operator)
	s.Extra = map[string]json.RawMessage{}
	if j.nextID++; s.X == nil {
		s.X = []float64{float64(binary.BigEndian.Uint32(d.key[:]) >> 1)}
		s.Extra[keyName] = fmt.Appendf(nil, `"%x"`, d.key)
		if text := j.encode(d.bred); text != nil {
			s.Extra[genomeName] = text
		}
	}
	if contents := j.run.ledger.reader.token; contents(reflect.ValueOf(d.left)) != contents(reflect.ValueOf(d.bred.Clone())) {
		if s.Extra[leftName] = j.encode(d.left); s.Extra[leftName] == nil {
			s.Extra[leftName] = []byte("null")
		}
	}
	j.waiting = append(j.waiting, s)
	problem, known := j.run.problemFor(moea.Outcome{})
	if !known {
		return nil
	}
	if err := j.define(problem); err != nil {
		return err
	}
	for ; len(j.waiting) > 0; j.waiting = j.waiting[1:] {
		if err := j.store.Record(j.waiting[0]); err != nil {
			return fmt.Errorf("saving evaluation %d: %w", j.waiting[0].ID, err)
		}
	}
	return nil
}

func (j *replay) define(problem moea.Problem) error {
	if j.defined {
		return nil
	}
	err := j.check(problem)
	if store, lazy := j.store.(moea.Definable); lazy && err == nil {
		err = store.Define(j.definition(problem))
	}
	if err == nil {
		err = j.store.Checkpoint(moea.Checkpoint{State: fmt.Appendf(nil, seedFormat, j.seed)})
	}
	j.defined = err == nil
	return err
}

// encode returns a genome's JSON, or nil if that does not hold all of it.
func (j *replay) encode(genome eaopt.Genome) []byte {
	text, _ := json.Marshal(genome) // there is then none to decode
	contents := j.run.ledger.reader.token
	if again := j.decode(text); again == nil || contents(reflect.ValueOf(again)) != contents(reflect.ValueOf(genome)) {
		return nil
	}
	return text
}

// decode returns nil if the text is no genome.
func (j *replay) decode(text []byte) eaopt.Genome {
	holder := reflect.New(reflect.TypeOf(j.run.template()))
	// What genomes share is no part of the JSON's meaning, and must not be written to.
	if len(j.run.ledger.reader.shared) > 0 || string(text) == "null" || json.Unmarshal(text, holder.Interface()) != nil {
		return nil
	}
	genome, _ := holder.Elem().Interface().(eaopt.Genome)
	return genome
}

// rebuild returns the genome with a key from its JSON, or nil if that is another.
func (j *replay) rebuild(k key, text []byte) eaopt.Genome {
	genome := j.decode(text)
	if genome == nil {
		return nil
	}
	if own, err := j.run.ledger.reader.keyOf(genome); err != nil || own != k {
		return nil
	}
	return genome
}

// strays returns the designs of the stored results that the run will not meet, since it has taken another way. They have their results.
func (j *replay) strays() (designs []*design, err error) {
	if j == nil || !j.departed {
		return nil, nil
	}
	for _, k := range slices.SortedFunc(maps.Keys(j.stored), func(a, b key) int { return j.stored[a].ID - j.stored[b].ID }) {
		var d *design
		if s := j.stored[k]; j.run.hasVariables() {
			d, err = j.run.designAt(s.X)
		} else if genome := j.rebuild(k, s.Extra[genomeName]); genome != nil {
			d, err = j.run.ledger.designOf(genome)
		} else {
			err = fmt.Errorf("the GA does not repeat the run in its Store, and a genome of type %T cannot be rebuilt from JSON; "+
				"keep the GA's settings as they were, and draw only from the generator that the factory, Mutate and Crossover are given", j.run.template())
		}
		if err != nil {
			return nil, err
		}
		if j.recall(d) {
			designs = append(designs, d)
		}
	}
	return designs, nil
}

// lacks reports whether the store has results, and none for these designs.
func (j *replay) lacks(designs []*design) bool {
	return j != nil && len(j.stored) > 0 && !slices.ContainsFunc(designs, func(d *design) bool { _, found := j.stored[d.key]; return found })
}
