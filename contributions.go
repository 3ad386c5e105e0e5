package paretogen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/operators/priors"
)

// A Contribution is what one operator gave a run. A design counts for the
// operator that made it, and not for those that made its parents.
type Contribution struct {
	Operator string
	// Evaluations counts its designs, failures included, and Front those of them on the front.
	Evaluations, Front int
}

// Contributions returns an entry for each operator that made a design, with the most front members first.
func (r *Result) Contributions() []Contribution {
	var all []Contribution
	place := map[string]int{}
	for _, s := range r.Archive.Records() {
		if _, seen := place[s.Operator]; !seen {
			place[s.Operator], all = len(all), append(all, Contribution{Operator: s.Operator})
		}
		all[place[s.Operator]].Evaluations++
	}
	for _, s := range r.Front() {
		all[place[s.Operator]].Front++
	}
	slices.SortStableFunc(all, func(a, b Contribution) int { return cmp.Or(b.Front-a.Front, b.Evaluations-a.Evaluations) })
	return all
}

// An Influence sums up what came of a prior or a past run.
type Influence struct {
	Name string
	// Evaluations counts the designs drawn from it, and Front those of them on the front.
	Evaluations, Front int
	// Weighed is false if the run ended before the first weighing.
	Weighed bool
	// Peak and Last are its highest and latest weight: the share of the leading designs that it
	// explained best. Even good advice fades, once the search knows better, so Peak says whether it helped.
	Peak, Last float64
}

// Influences returns an entry for each prior and past run that was weighed or drawn from, the highest Peak first.
func (r *Result) Influences() []Influence {
	var all []Influence
	named := func(name string) *Influence {
		at := slices.IndexFunc(all, func(i Influence) bool { return i.Name == name })
		if at < 0 {
			at, all = len(all), append(all, Influence{Name: name})
		}
		return &all[at]
	}
	for _, w := range r.Weights {
		i := named(w.Prior)
		i.Weighed, i.Peak, i.Last = true, max(i.Peak, w.Value), w.Value
	}
	for _, c := range r.Contributions() {
		if name, found := strings.CutPrefix(c.Operator, priors.Operator+":"); found {
			i := named(name)
			i.Evaluations, i.Front = c.Evaluations, c.Front
		}
	}
	slices.SortStableFunc(all, func(a, b Influence) int { return cmp.Compare(b.Peak, a.Peak) })
	return all
}
