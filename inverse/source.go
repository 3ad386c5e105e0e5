package inverse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/pareto"
)

// maxSourceRows bounds the cost of transfer, which is cubic in a source's rows.
const maxSourceRows = 500

// quickSourceRows bounds a source in a quick fit.
const quickSourceRows = 50

// NewSourceTask returns the front of a related problem in the terms of the target:
// at most 500 well-spaced feasible designs.
//
// Objectives, variables and choices are matched by name: exactly if possible, and else
// whatever the letter case. The source must have each of the target's objectives, with the
// same goal. Its other objectives and its fixed variables are left out.
func NewSourceTask(name string, target moea.Problem, source *moea.Archive) (SourceTask, error) {
	if err := target.Validate(); err != nil {
		return SourceTask{}, err
	}
	target, source = target.OfDesigns(), source.Designs()
	front, err := sourceFront(target, source)
	if err != nil {
		return SourceTask{}, fmt.Errorf("cannot transfer from %s: %w", name, err)
	}
	projection := NewProjection(moea.Objectives(front))
	front = lists.Pick(front, pareto.Spread(moea.Objectives(front), maxSourceRows))
	from, to := source.Space(), moea.NewSpace(target)
	data := NewDataset(from, projection, front, 0)
	task := SourceTask{Name: name, W: data.W, F: moea.Objectives(front), X: data.X, Columns: slices.Repeat([]int{-1}, from.FeatureCount())}

	variables := source.Problem().Variables
	for j, i := range matchNames(target.VariableNames(), source.Problem().VariableNames()) {
		if i < 0 || to.Levels(j) == 1 || from.Levels(i) == 1 || to.Ordered(j) != from.Ordered(i) {
			continue
		}
		column := from.Column(i)
		if !to.Ordered(j) {
			for choice, own := range matchNames(target.Variables[j].Choices, variables[i].Choices) {
				if own >= 0 {
					task.Columns[column+own] = to.Column(j) + choice
				}
			}
			continue
		}
		scaled := make([]float64, len(front))
		for h, p := range front {
			solution, _ := source.Solution(p.ID)
			scaled[h] = target.Variables[j].Place(solution.X[i])
		}
		if CheckRows([][]float64{scaled}, 1, len(scaled)) != nil {
			continue // the target's log scale has no place for these values
		}
		task.Columns[column] = to.Column(j)
		for h, v := range scaled {
			task.X[h][column] = v
		}
	}
	return task, nil
}

// sourceFront returns the source's feasible points that are non-dominated and distinct in the target's objectives.
func sourceFront(target moea.Problem, source *moea.Archive) ([]*moea.Point, error) {
	own := source.Problem().Objectives
	order := matchNames(target.ObjectiveNames(), source.Problem().ObjectiveNames())
	for k, i := range order {
		wanted := target.Objectives[k]
		if i < 0 {
			return nil, fmt.Errorf("it has no objective %q, only %s; objectives are matched by name", wanted.Name, strings.Join(source.Problem().ObjectiveNames(), ", "))
		}
		if own[i].Targeted != wanted.Targeted {
			return nil, fmt.Errorf("objective %q has a target in only one of the two", wanted.Name)
		}
		if own[i].Maximize != wanted.Maximize {
			goal := map[bool]string{false: "minimised", true: "maximised"}
			return nil, fmt.Errorf("objective %q is %s there but %s here", wanted.Name, goal[own[i].Maximize], goal[wanted.Maximize])
		}
	}
	var feasible []*moea.Point
	for _, p := range source.Points() {
		if p.Violation == 0 {
			feasible = append(feasible, &moea.Point{ID: p.ID, U: p.U, F: lists.Pick(p.F, order)})
		}
	}
	if len(feasible) == 0 {
		return nil, errors.New("it has no feasible evaluation")
	}
	front := moea.Best(feasible)
	slices.SortStableFunc(front, func(p, q *moea.Point) int { return slices.Compare(p.F, q.F) })
	return slices.CompactFunc(front, func(p, q *moea.Point) bool { return slices.Equal(p.F, q.F) }), nil
}

// matchNames returns the position in offered of each wanted name, or -1. Names
// that differ only in case or outer spaces match if neither has another candidate.
func matchNames(wanted, offered []string) []int {
	matches := slices.Repeat([]int{-1}, len(wanted))
	loose := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	for _, key := range []func(string) string{loose, func(name string) string { return name }} {
		positions := func(names []string) map[string][]int {
			at := map[string][]int{}
			for i, name := range names {
				at[key(name)] = append(at[key(name)], i)
			}
			return at
		}
		candidates := positions(offered)
		for name, at := range positions(wanted) {
			if len(at) == 1 && len(candidates[name]) == 1 {
				matches[at[0]] = candidates[name][0]
			}
		}
	}
	return matches
}

// Validate returns an error unless the task is a table of finite numbers that fits the
// data: as many objectives, and no column matched twice or to one that the data lacks.
// The data must be valid.
func (s SourceTask) Validate(data Dataset) error {
	err := Dataset{W: s.W, X: s.X}.Validate()
	switch {
	case err != nil:
		return fmt.Errorf("source %s: %w", s.Name, err)
	case len(s.W[0]) != len(data.W[0]):
		return fmt.Errorf("source %s has %d objectives instead of %d", s.Name, len(s.W[0]), len(data.W[0]))
	case len(s.Columns) != len(s.X[0]):
		return fmt.Errorf("source %s has %d columns, but matches for %d", s.Name, len(s.X[0]), len(s.Columns))
	}
	for i, j := range s.Columns {
		if j < -1 || j >= len(data.X[0]) || j >= 0 && slices.Contains(s.Columns[:i], j) {
			return fmt.Errorf("source %s: its column %d cannot match column %d of %d", s.Name, i, j, len(data.X[0]))
		}
	}
	return nil
}

// thinned returns as many well-spaced rows as a fit can afford, without their F.
func (s SourceTask) thinned(quick bool) SourceTask {
	limit := maxSourceRows
	if quick {
		limit = quickSourceRows
	}
	if s.F = nil; len(s.W) > limit {
		kept := pareto.Spread(s.W, limit)
		s.W, s.X = lists.Pick(s.W, kept), lists.Pick(s.X, kept)
	}
	return s
}

// GiveSources sets the sources of a model that can learn from them, placed for the data that it is about to be fitted to.
func GiveSources(ctx context.Context, model Model, sources []SourceTask, projection Projection, points []*moea.Point, data Dataset) error {
	learner, can := As[TransferModel](model)
	if !can || len(sources) == 0 {
		return nil
	}
	placed, err := placeSources(ctx, sources, projection, points, data)
	if err != nil {
		return err
	}
	return learner.SetSources(ctx, placed)
}
