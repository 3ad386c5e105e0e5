package operators

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

// A Source is an operator in a Mix.
type Source struct {
	// Name labels its offspring, unless the operator labels them "Name:detail".
	Name     string
	Operator moea.Operator
}

func (s Source) made(label string) bool {
	rest, found := strings.CutPrefix(label, s.Name)
	return found && (rest == "" || rest[0] == ':')
}

// named returns the operator. A model must know its label, by which it follows its offspring.
func (s Source) named() moea.Operator {
	if model, learns := s.Operator.(Inverse); learns {
		model.Name = s.Name
		return model
	}
	return s.Operator
}

// Mix shares the offspring among operators by how far their earlier offspring
// advanced the population's first front, for what they were asked to breed.
//
// An operator that fails, panics or breeds nonsense sits out the rest of the
// generation, with a note, and SBX makes up any shortfall. So a model that
// cannot be fitted never ends a run.
type Mix []Source

// Prepare implements moea.Operator.
func (mix Mix) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	fallback, err := SBX{}.Prepare(ctx, g)
	if err != nil {
		return nil, err
	}
	shares, breeders := mix.shares(g), make([]moea.Breeder, len(mix))
	for i, source := range mix {
		if shares[i] > 0 && !attempt(g, source, func() (err error) {
			breeders[i], err = source.named().Prepare(ctx, g)
			return err
		}) || breeders[i] == nil {
			shares[i] = 0
		}
	}
	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		var candidates []moea.Candidate
		for i, count := range lists.Apportion(shares, n, g.RNG.Float64()) {
			if count > 0 && !attempt(g, mix[i], func() error {
				bred, err := breeders[i](ctx, parents, count)
				if err == nil {
					err = mix[i].label(bred, g.Space.Dim())
				}
				if err == nil && count == n {
					candidates = slices.Clip(bred) // the only source needs no copy
				} else if err == nil {
					candidates = append(slices.Grow(candidates, max(n-len(candidates), 0)), bred...)
				}
				return err
			}) {
				shares[i] = 0
			}
		}
		if len(candidates) < n {
			bred, err := fallback(ctx, parents, n-len(candidates))
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, bred...)
		}
		if len(mix) > 1 {
			// A batch that the budget cuts short should still hold some of each.
			lists.Shuffle(candidates, g.RNG)
		}
		return candidates, ctx.Err()
	}, ctx.Err()
}

// label checks a source's candidates and gives them its name.
func (s Source) label(candidates []moea.Candidate, variables int) error {
	for i, c := range candidates {
		// A finite sum shows, far sooner than CheckRows does, that every value is finite.
		if len(c.U) != variables || !(math.Abs(floats.Sum(c.U)) <= math.MaxFloat64) {
			if err := inverse.CheckRows([][]float64{c.U}, 1, variables); err != nil {
				return err
			}
		}
		if !s.made(c.Operator) {
			candidates[i].Operator = s.Name
		}
	}
	return nil
}

// attempt reports whether a source's work succeeded, and notes why if not.
func attempt(g *moea.Generation, source Source, work func() error) (succeeded bool) {
	defer func() {
		if cause := recover(); cause != nil {
			noteFallback(g, fmt.Errorf("operator %s panicked: %v", source.Name, cause))
		}
	}()
	err := work()
	if err != nil {
		noteFallback(g, fmt.Errorf("operator %s: %w", source.Name, err))
	}
	return err == nil
}

func noteFallback(g *moea.Generation, err error) {
	g.Note(fmt.Sprintf("fell back to genetic variation: %v", err))
}
