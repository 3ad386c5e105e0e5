package surrogate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
)

// One model cannot learn a long table, since its cost is the cube of the rows. So the designs are split
// in two, again and again, into cells that overlap. A cell gets its own models when it is first asked,
// with settings that were tuned on a sample or on one cell. Every row then counts where it lies, at a bounded cost.

const (
	// spill is the share of a cell that each half takes, so that a design near the cut has rows on both sides.
	spill = 0.6
	// mostFitted bounds the cells that keep their models, which take some megabytes each.
	mostFitted = 48
)

// A cell is a part of the designs.
type cell struct {
	designs []*design
	rows    [][]float64

	split sync.Once
	// A row belongs to the first half if its value in column is at most cut. A leaf has no halves.
	column int
	cut    float64
	halves [2]*cell
}

// A partition holds the cells, and the models of those that were last asked. It is safe for concurrent use.
type partition struct {
	root *cell
	size int // the most designs in a leaf

	mutex  sync.Mutex
	fitted map[*cell]func() fits
	order  []*cell

	// fine holds each output's settings for the detail that only shows within a cell.
	tune sync.Once
	fine [][]byte
}

func newPartition(designs []*design, l layout, size int) *partition {
	rows := lists.Map(designs, func(d *design) []float64 { return l.row(d.first()) })
	return &partition{root: &cell{designs: designs, rows: rows}, size: size, fitted: map[*cell]func() fits{}}
}

// leaf returns the cell that a row belongs to.
func (p *partition) leaf(x []float64) *cell {
	c := p.root
	for len(c.designs) > p.size {
		c.split.Do(c.halve)
		if x[c.column] <= c.cut {
			c = c.halves[0]
		} else {
			c = c.halves[1]
		}
	}
	return c
}

// halve cuts the cell across the column that varies most. Designs that tie with the median go to a half that has room, and otherwise to both.
func (c *cell) halve() {
	n := len(c.rows)
	c.column = lists.Lowest(len(c.rows[0]), 1, func(j int) float64 {
		var sum, squares float64
		for _, x := range c.rows {
			sum += x[j]
			squares += x[j] * x[j]
		}
		return sum*sum/float64(n) - squares
	})[0]
	order := make([]int, n)
	for h := range order {
		order[h] = h
	}
	at := func(h int) float64 { return c.rows[h][c.column] }
	slices.SortStableFunc(order, func(g, h int) int { return cmp.Compare(at(g), at(h)) })

	// The cut lies between two different values, as near to the middle as may be.
	lower := lists.Lowest(n-1, 1, func(k int) float64 {
		if at(order[k]) == at(order[k+1]) {
			return float64(n)
		}
		return float64(max(k+1-n/2, n/2-k-1))
	})[0] + 1
	c.cut = (at(order[lower-1]) + at(order[lower])) / 2
	share := int(spill * float64(n))
	for k, half := range [2][]int{order[:max(lower, share)], order[min(lower, n-share):]} {
		half = slices.Sorted(slices.Values(half))
		c.halves[k] = &cell{designs: lists.Pick(c.designs, half), rows: lists.Pick(c.rows, half)}
	}
}

// models returns those of a leaf, which fit makes if they are not at hand.
func (p *partition) models(c *cell, fit func(*cell) fits) fits {
	p.mutex.Lock()
	models := p.fitted[c]
	if models == nil {
		models = sync.OnceValue(func() fits { return fit(c) })
		p.fitted[c] = models
		p.order = append(p.order, c)
	}
	if len(p.order) > mostFitted {
		delete(p.fitted, p.order[0])
		p.order = p.order[1:]
	}
	p.mutex.Unlock()
	return models()
}

// fitsAt returns the models for a row.
func (s *Surrogate) fitsAt(x []float64) fits {
	if s.withPending.models != nil {
		return s.withPending
	}
	if s.cells == nil {
		return s.fits
	}
	return s.cells.models(s.cells.leaf(x), s.fitCell)
}

func (s *Surrogate) modelsAt(x []float64) []*fittedModel { return s.fitsAt(x).models }

// fitCell keeps the sample's model of an output for which the cell has too few rows, or none can be fitted.
func (s *Surrogate) fitCell(c *cell) fits {
	s.cells.tune.Do(s.tuneFine)
	models := slices.Clone(s.models)
	arrays, err := s.fitArrays(context.Background(), s.arrayNames(false), c.designs, s.state.Arrays, true)
	if err != nil {
		arrays = nil
	}
	for i, sample := range s.models {
		rows := sample.rowsOf(c.designs, s.layout)
		least := math.Inf(1)
		for _, settings := range [][]byte{sample.settings, s.cells.fine[i]} {
			if 2*len(rows) < len(c.designs) || settings == nil && least < math.Inf(1) {
				break
			}
			if local, err := sample.fit(context.Background(), rows, settings, true); err == nil && local.heldOutError() < least {
				least = local.heldOutError()
				models[i] = s.throughArrays(local, arrays)
			}
		}
	}
	if arrays == nil {
		arrays = s.arrays
	}
	return fits{models, arrays}
}

// tuneFine tunes settings on the first design's cell, if that is much denser than the sample, which takes fine detail for noise.
func (s *Surrogate) tuneFine() {
	const denser = 8
	s.cells.fine = make([][]byte, len(s.models))
	if len(s.designs) < denser*s.cells.size {
		return
	}
	c := s.cells.leaf(s.cells.root.rows[0])
	_ = parallel.For(len(s.models), func(i int) error {
		if rows := s.models[i].rowsOf(c.designs, s.layout); len(rows) > 0 {
			if e, err := s.models[i].learn(context.Background(), rows, nil, false); err == nil {
				s.cells.fine[i] = e.settings
			}
		}
		return nil
	})
}
