package paretogen

import (
	"context"
	"maps"
	"slices"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/operators"
)

// catalogue returns every operator that can be named.
func (a Algorithm) catalogue(sbxIndex float64) map[string]moea.Operator {
	known := map[string]moea.Operator{"sbx": operators.SBX{Index: sbxIndex}, "de": operators.DE{}, "mutation": operators.Mutation{}, "jump": operators.Jump{}}
	control := operators.NearestDesign()
	known[control.Name] = control
	models := inverse.Builtin()
	maps.Copy(models, a.Models)
	for name, model := range models {
		known[name] = operators.Inverse{Name: name, New: model}
	}
	for name, operator := range a.Custom {
		known[name] = custom{operator}
		if learns(operator) {
			known[name] = operator // it changes no parent
		}
	}
	return known
}

// ownNames lists the caller's own operators and models.
func (a Algorithm) ownNames() []string {
	return append(slices.Sorted(maps.Keys(a.Custom)), a.Models.Names()...)
}

func (a Algorithm) operatorNames() []string {
	if len(a.Operators) > 0 {
		return a.Operators
	}
	names := []string{"sbx", "de", "jump", "invgp", "dae", "walkpull"}
	for _, name := range a.ownNames() {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// learns reports whether an operator fits a model.
func learns(operator moea.Operator) bool {
	_, isModel := operator.(operators.Inverse)
	return isModel
}

// FollowsWorkers reports whether the number of workers sets the default sizes of the batch and the first sample.
func (a Algorithm) FollowsWorkers() bool { return !a.named() && !a.textbook() }

// textbook reports whether the algorithm fits no model. An operator that it does not have yet may be one.
func (a Algorithm) textbook() bool {
	known := a.catalogue(0)
	return a.NoScreen && !slices.ContainsFunc(a.operatorNames(), func(name string) bool { return known[name] == nil || learns(known[name]) })
}

// custom hands the caller's operator copies of the parents, so that changing one
// in place, the natural way to write a mutation, cannot corrupt the archive.
type custom struct{ moea.Operator }

func (c custom) Prepare(ctx context.Context, g *moea.Generation) (moea.Breeder, error) {
	own := *g
	own.Population = copyMembers(g.Population)
	breeder, err := c.Operator.Prepare(ctx, &own)
	if err != nil || breeder == nil {
		return nil, err
	}
	return func(ctx context.Context, parents []moea.Member, n int) ([]moea.Candidate, error) {
		candidates, err := breeder(ctx, copyMembers(parents), n)
		for i := range candidates {
			candidates[i].U = slices.Clone(candidates[i].U)
		}
		return candidates, err
	}, nil
}

func copyMembers(members []moea.Member) []moea.Member {
	copies := slices.Clone(members)
	for i, member := range copies {
		p := *member.Point
		p.U, p.F, p.G = slices.Clone(p.U), slices.Clone(p.F), slices.Clone(p.G)
		copies[i].Point = &p
	}
	return copies
}
