package operators

import (
	"context"
	"fmt"

	"github.com/paretogen/paretogen/moea"
)

// Mix shares the offspring evenly among operators. One that fails sits out the
// rest of the generation, with a note; if none is left, SBX takes over. So a
// model that cannot be fitted never ends a run.
type Mix []moea.Operator

// Prepare implements moea.Operator.
func (mix Mix) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	fallback, err := SBX{}.Prepare(ctx, g)
	if err != nil {
		return nil, err
	}
	var breeders []moea.Breeder
	for _, operator := range mix {
		breeder, err := operator.Prepare(ctx, g)
		if err != nil {
			noteFallback(g, err)
		} else if breeder != nil {
			breeders = append(breeders, breeder)
		}
	}
	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		var candidates []moea.Candidate
		// A random order shares out the remainder, and lets a batch cut short hold some of each.
		g.RNG.Shuffle(len(breeders), func(i, j int) { breeders[i], breeders[j] = breeders[j], breeders[i] })
		for at := 0; at < len(breeders); {
			bred, err := breeders[at](ctx, parents, max(n-len(candidates), 0)/(len(breeders)-at))
			if err != nil {
				noteFallback(g, err)
				breeders = append(breeders[:at], breeders[at+1:]...)
				continue
			}
			candidates = append(candidates, bred...)
			at++
		}
		if len(candidates) < n {
			bred, err := fallback(ctx, parents, n-len(candidates))
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, bred...)
		}
		return candidates, ctx.Err()
	}, ctx.Err()
}

func noteFallback(g *moea.Generation, err error) {
	g.Note(fmt.Sprintf("fell back to genetic variation: %v", err))
}
