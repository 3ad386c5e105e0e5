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

// A journal keeps each result in the Store as it arrives. eaopt cannot start in the middle, so a GA is resumed by running it again from the
// same seed, with the stored results in place of the calls. If it then takes another way, it is given the rest of them at once.
type journal struct {
	run   *run
	store moea.Store
	seed  int64

	mu sync.Mutex
	// stored holds the results of earlier runs that this one has not met yet.
	stored   map[key]moea.Solution
	found    *moea.Definition
	nextID   int
	departed bool // whether a design has been new to the store
	defined  bool
	waiting  []moea.Solution // failures that came before the problem had a shape
}

const seedFormat = "eaopt seed %d"

// The extra outputs that describe a genome without variables.
const keyName, genomeName = "key", "genome_json"

// openJournal keeps the seed that the store has, or else this one.
func openJournal(store moea.Store, seed int64, l *ledger) (*journal, error) {
	solutions, checkpoint, err := store.Load()
	if err != nil {
		return nil, err
	}
	j := &journal{store: store, seed: seed, stored: map[key]moea.Solution{}, found: checkpoint.Definition, nextID: 1}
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
func (j *journal) definition(problem moea.Problem) moea.Definition {
	if len(problem.Variables) == 0 {
		problem.Variables = []moea.Variable{moea.Int("genome", 0, 1<<31-1)}
	}
	return moea.Definition{Problem: problem, Seed: j.run.options.Seed}
}

// check refuses a store that holds another problem's results.
func (j *journal) check(problem moea.Problem) error {
	if j.found == nil {
		return nil
	}
	return j.found.Check(j.definition(problem))
}

// recall gives a design its stored result, if there is one. A nil journal has none.
func (j *journal) recall(d *design) bool {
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

func (j *journal) record(d *design, operator string) error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	s := d.solution(j.nextID, operator)
	if j.nextID++; s.X == nil {
		s.X = []float64{float64(binary.BigEndian.Uint32(d.key[:]) >> 1)}
		s.Extra = map[string]json.RawMessage{keyName: fmt.Appendf(nil, `"%x"`, d.key)}
		if text, err := json.Marshal(d.genome); err == nil && j.rebuild(d.key, text) != nil {
			s.Extra[genomeName] = text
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

func (j *journal) define(problem moea.Problem) error {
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

// rebuild returns the genome with a key from its JSON, or nil if that does not hold all of it.
func (j *journal) rebuild(k key, text []byte) eaopt.Genome {
	template := j.run.template()
	holder := reflect.New(reflect.TypeOf(template))
	// What genomes share is no part of the JSON's meaning, and must not be written to.
	if len(j.run.ledger.reader.shared) > 0 || json.Unmarshal(text, holder.Interface()) != nil {
		return nil
	}
	genome, _ := holder.Elem().Interface().(eaopt.Genome)
	if own, err := j.run.ledger.reader.keyOf(genome); err != nil || own != k {
		return nil
	}
	return genome
}

// strays returns the designs of the stored results that the run will not meet, since it has taken another way. They have their results.
func (j *journal) strays() (designs []*design, err error) {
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
		d.once.Do(func() { j.recall(d) })
		designs = append(designs, d)
	}
	return designs, nil
}

// lacks reports whether the store has results, and none for these designs.
func (j *journal) lacks(designs []*design) bool {
	return j != nil && len(j.stored) > 0 && !slices.ContainsFunc(designs, func(d *design) bool { _, found := j.stored[d.key]; return found })
}
