package eamodel

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/moea"
)

// A design is what all equal genomes of a run share, so that only one is evaluated.
type design struct {
	genome eaopt.Genome // never modified, nor handed out
	key    key
	x      []float64 // nil if the problem has no variables

	once   sync.Once
	done   atomic.Bool // whether report holds a result, be it a failure
	report moea.Report
	abort  error // why the run must end, after an attempt
	// merged changes only between generations, so every island sees the same value.
	merged bool

	described sync.Once
	traits    []feature
}

func (d *design) succeeded() bool { return d.done.Load() && d.report.Err == nil }

func (d *design) features(by describer) []feature {
	d.described.Do(func() { d.traits = by.featuresOf(d.genome) })
	return d.traits
}

// A ledger finds the design of a genome from its content: eaopt's IDs change on
// cloning, and stay the same on mutation. It is safe for concurrent use.
type ledger struct {
	problem moea.Problem
	space   *moea.Space // nil if the problem has no variables
	reader  reader

	mu      sync.Mutex
	designs map[key]*design
}

func newLedger(problem moea.Problem) *ledger {
	l := &ledger{problem: problem, reader: reader{map[reference]uint64{}}, designs: map[key]*design{}}
	if len(problem.Variables) > 0 {
		l.space = moea.NewSpace(problem)
	}
	return l
}

// meet shows the ledger an island's first genomes, before any is looked up.
func (l *ledger) meet(first []eaopt.Genome) {
	l.reader.notice(reflect.ValueOf(first[0]), reflect.ValueOf(first[len(first)-1].Clone()), false, map[reference]bool{})
}

// designOf returns a genome's design, which it adds if it is new.
func (l *ledger) designOf(genome eaopt.Genome) (_ *design, err error) {
	fresh := &design{genome: genome.Clone()}
	if _, vector := genome.(vectored); l.space != nil {
		if fresh.x, err = vectorOf(fresh.genome); err == nil {
			err = l.problem.Check(fresh.x)
		}
		if err == nil {
			fresh.key = l.keyAt(fresh.x)
		}
	} else if vector {
		err = fmt.Errorf("genome type %T is a vector, but the problem has no variables; list them with their bounds, or remove its method Vector", genome)
	} else {
		fresh.key, err = l.reader.keyOf(fresh.genome)
	}
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.designs[fresh.key] == nil {
		l.designs[fresh.key] = fresh
	}
	return l.designs[fresh.key], nil
}

func (l *ledger) keyAt(x []float64) key {
	return sha256.Sum256(fmt.Append(nil, moea.KeyOf(l.space.Encode(x))))
}

// find returns nil for a key that is new.
func (l *ledger) find(k key) *design {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.designs[k]
}
