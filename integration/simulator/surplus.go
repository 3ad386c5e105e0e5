package simulator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/moea"
)

// A surplus is what a persistent process printed beyond one answer for each design.
type surplus struct {
	// contradicted has an evaluation's ID for each answer that contradicted the one taken.
	contradicted []int
	results      int  // how many surplus answers since its last design, repeats included, held results
	identified   bool // the answers echo their IDs
}

// A verdict is as much of an answer as it takes to see whether another contradicts it.
type verdict struct {
	values   []float64      // nil for a failure
	arrays   moea.DesignKey // a hash, since verdicts are kept
	reported bool
}

func (a *answer) verdict() verdict {
	var all []float64
	if a.err == nil {
		for _, name := range slices.Sorted(maps.Keys(a.Arrays)) {
			all = append(all, a.Arrays[name]...)
		}
	}
	return verdict{slices.Concat(a.F, a.G), moea.ExactKey(all), a.reported}
}

// contradicts is false after an error that the simulator reported, since numbers printed then mean nothing.
// It is true for a result after an incomplete answer, which must have been a line of progress.
func (a *answer) contradicts(taken verdict) bool {
	own := a.verdict()
	return !taken.reported && (!slices.Equal(own.values, taken.values) || own.arrays != taken.arrays)
}

// echoedID returns the ID that the answer gives, if the simulator is sent any.
func (o *output) echoedID(a *answer) (id int, echoed bool) {
	number, err := strconv.ParseFloat(strings.Trim(string(a.Extra[idName]), `"`), 64)
	return int(number), o.given != nil && err == nil
}

// isSurplus reports whether the answer is for a design that has one already, and notes a contradiction.
func (o *output) isSurplus(a *answer) bool {
	id, echoed := o.echoedID(a)
	taken, known := o.given[id]
	late := echoed && known && id != o.current
	if !late {
		if o.settled == nil {
			return false
		}
		id, taken = o.current, o.settled.verdict()
	}
	if a.err == nil {
		o.surplus.results++
	}
	if a.contradicts(taken) {
		if o.surplus.contradicted = append(o.surplus.contradicted[max(len(o.surplus.contradicted)-maxContradictions+1, 0):], id); late {
			notify(o.strayed)
		}
	}
	return true
}

// settle takes the answer for the current design.
func (o *output) settle(a *answer) {
	switch id, echoed := o.echoedID(a); {
	case echoed && id == o.current:
		o.given[id], o.surplus.identified = a.verdict(), true
	case echoed:
		a.F, a.G, a.Arrays, a.reported = nil, nil, nil, true
		a.err = fmt.Errorf("%w: the answer to evaluation %d has the %s %d; echo the ID of the input line, or none", moea.ErrAbort, o.current, idName, id)
	}
	o.settled = a
	notify(o.answered)
}

// recorded reports whether a run keeps the answer, as a result or as a failure.
func (a *answer) recorded() bool {
	return !errors.Is(a.err, moea.ErrTransient) && !errors.Is(a.err, moea.ErrAbort)
}

func (o *output) surplusSoFar() surplus {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.surplus
}
