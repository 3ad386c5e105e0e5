package screen

import (
	"math"
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// A ledger records what the evaluated offspring of each source have lately gained. The genetic search is source 0, and the models follow.
type ledger struct {
	Gains, Calls []float64
	// EndCalls counts the latest probes past the front's ends, and EndHits those that extended it.
	EndCalls, EndHits float64
	// Owed is the part of a call that each source's share has earned it and that it has not had.
	Owed []float64
	// Entries holds the offspring that are being evaluated.
	Entries []entry
}

type entry struct {
	X      []float64
	Source int
}

// pastAnEnd is the Source of such a probe.
const pastAnEnd = -1

const (
	// recall is the weight that past results keep with each new one.
	recall = 0.98
	// Whatever they gain, the genetic search and the models get these shares of the calls, so that either can come
	// back. The models' is the larger, since the set that they follow moves only where it is evaluated.
	leastGenetic, leastLearned = 0.15, 0.5
	// evenShare of the models' calls is shared evenly among them.
	evenShare = 0.3
	// A source starts as if it had made so many offspring that gained as much as any.
	assumedCalls = 3
	// A probe past an end hits if it leads the front by endHit. Those are few, so endRecall is shorter.
	endHit, endRecall = 0.01, 0.95
)

// settle credits each result with its lead over the front that was there before.
func (l *ledger) settle(v view, sources int) {
	if len(l.Gains) != sources {
		*l = ledger{Gains: make([]float64, sources), Calls: make([]float64, sources), Owed: make([]float64, sources)}
	}
	var waiting []entry
	before := lists.Map(moea.Objectives(v.before), v.Scale.All)
	for _, e := range l.Entries {
		result, found := v.Archive.Find(e.X)
		if !found {
			if v.Known(v.Space.Encode(e.X)) {
				waiting = append(waiting, e)
			}
			continue
		}
		lead := 0.0
		if at := slices.IndexFunc(v.front, func(p *moea.Point) bool { return p.ID == result.ID }); at >= 0 {
			z := v.Scale.All(v.front[at].F)
			lead = 1
			for h, other := range before {
				if v.before[h].Cell == v.front[at].Cell {
					lead = min(lead, slices.Max(linalg.Sub(other, z)))
				}
			}
		}
		if e.Source == pastAnEnd {
			if l.EndCalls, l.EndHits = endRecall*l.EndCalls+1, endRecall*l.EndHits; lead > endHit {
				l.EndHits++
			}
			continue
		}
		for k := range l.Gains {
			l.Gains[k], l.Calls[k] = recall*l.Gains[k], recall*l.Calls[k]
		}
		l.Calls[e.Source]++
		l.Gains[e.Source] += math.Sqrt(max(lead, 0)) // so that one large gain does not decide
	}
	l.Entries = waiting
}

// shares returns each source's share of the calls, by the square of what a call of it has gained.
func (l *ledger) shares(genetic bool) []float64 {
	var gains, calls float64
	for k := range l.Gains {
		gains, calls = gains+l.Gains[k], calls+l.Calls[k]
	}
	rate := func(gain, made float64) float64 {
		each := (gain + assumedCalls*(gains+1e-12)/(calls+1)) / (made + assumedCalls)
		return each * each
	}
	shares, total := make([]float64, len(l.Gains)), 0.0
	if own, others := rate(l.Gains[0], l.Calls[0]), rate(gains-l.Gains[0], calls-l.Calls[0]); len(shares) == 1 {
		shares[0] = 1
	} else if genetic {
		shares[0] = min(max(own/(own+others), leastGenetic), 1-leastLearned)
	}
	for k := 1; k < len(shares); k++ {
		shares[k] = rate(l.Gains[k], l.Calls[k])
		total += shares[k]
	}
	for k := 1; k < len(shares); k++ {
		shares[k] = (1 - shares[0]) * ((1-evenShare)*shares[k]/total + evenShare/float64(len(shares)-1))
	}
	return shares
}

// allot shares n calls among the sources. What rounding withholds is owed, so the shares hold for small batches too.
func (l *ledger) allot(n int, genetic bool) []int {
	counts := make([]int, len(l.Owed))
	linalg.Axpy(float64(n), l.shares(genetic), l.Owed)
	for range n {
		k := slices.Index(l.Owed, slices.Max(l.Owed))
		counts[k]++
		l.Owed[k]--
	}
	return counts
}

// endFactor multiplies the share of the probes past the ends. It is 1 if a quarter of them hit, and at most 2.
func (l *ledger) endFactor() float64 { return min(4*(l.EndHits+0.5)/(l.EndCalls+2), 2) }
