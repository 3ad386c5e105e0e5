package eamodel

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"sync"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/moea"
)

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

// identify returns a genome's key, and its values if the problem has variables.
func (l *ledger) identify(genome eaopt.Genome) (k key, x []float64, err error) {
	if l.space == nil {
		if _, vector := genome.(vectored); vector {
			return k, nil, fmt.Errorf("genome type %T is a vector, but the problem has no variables; list them with their bounds, or remove its method Vector", genome)
		}
		k, err = l.reader.keyOf(genome)
		return k, nil, err
	}
	if x, err = vectorOf(genome); err == nil {
		err = l.problem.Check(x)
	}
	if err != nil {
		return k, nil, err
	}
	return l.keyAt(x), x, nil
}

// allows reports whether a genome may be in a population. With variables, it must keep within their bounds.
func (l *ledger) allows(genome eaopt.Genome) bool {
	if l.space == nil {
		return true
	}
	_, _, err := l.identify(genome)
	return err == nil
}

// designOf returns a genome's design, which it adds if it is new.
func (l *ledger) designOf(genome eaopt.Genome) (*design, error) {
	own := genome.Clone()
	k, x, err := l.identify(own)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.designs[k] == nil {
		l.designs[k] = &design{bred: own, left: own, key: k, x: x}
	}
	return l.designs[k], nil
}

// find returns a genome's design, or nil if it is new.
func (l *ledger) find(genome eaopt.Genome) *design {
	k, _, err := l.identify(genome.Clone())
	if err != nil {
		return nil
	}
	return l.at(k)
}

// alias lets a design be found by its genome as the evaluation left it, which is what populations hold. It is for use between generations.
func (l *ledger) alias(d *design) {
	if k, _, err := l.identify(d.left.Clone()); err == nil && (l.designs[k] == nil || !l.designs[k].done.Load()) {
		l.designs[k] = d
	}
}

// keep drops all other designs. It is for use between generations.
func (l *ledger) keep(kept map[*design]bool) {
	maps.DeleteFunc(l.designs, func(_ key, d *design) bool { return !kept[d] })
}

func (l *ledger) keyAt(x []float64) key {
	return sha256.Sum256(fmt.Append(nil, moea.KeyOf(l.space.Encode(x))))
}

// at returns nil for a key that is new.
func (l *ledger) at(k key) *design {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.designs[k]
}
