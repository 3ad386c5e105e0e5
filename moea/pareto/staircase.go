package pareto

import "slices"

// A Staircase is the front of a growing set of points in two objectives, with
// the area it dominates up to the origin. It is the state of a sweep through
// three objectives. The zero value is empty and ready to use.
type Staircase struct {
	// The steps ascend in x and descend in y. They are cut into short runs, so
	// that an insertion moves few of them. Only a lone run may be empty.
	runs [][]step
}

type step struct{ x, y float64 }

const longestRun = 256

// Reset empties the staircase and keeps some of its memory.
func (s *Staircase) Reset() {
	if len(s.runs) > 0 {
		s.runs = append(s.runs[:0], s.runs[0][:0])
	}
}

// Add takes in a point and returns the area that it alone dominates. That area
// has a meaning only while no point has a positive coordinate.
func (s *Staircase) Add(x, y float64) float64 {
	if len(s.runs) == 0 {
		s.runs = append(s.runs, make([]step, 0, 16))
	}
	r, after := s.locate(x)
	run, from := s.runs[r], after
	gain := strip{left: x, bottom: y}
	if after > 0 {
		previous := run[after-1]
		if previous.y <= y {
			return 0
		}
		if gain.top = previous.y; previous.x == x {
			from--
		}
	}
	to := after + gain.pass(run[after:])
	right := 0.0
	if to < len(run) {
		right = run[to].x
	} else {
		right = s.trimAfter(r, &gain)
	}
	run = slices.Replace(run, from, to, step{x, y})
	if s.runs[r] = run; len(run) > longestRun {
		s.runs[r] = run[:len(run)/2]
		s.runs = slices.Insert(s.runs, r+1, slices.Clone(run[len(run)/2:]))
	}
	return gain.area + (right-gain.left)*(gain.top-y)
}

// trimAfter removes the steps that a new point dominates from the runs after r,
// and returns the x of the first one left, or 0.
func (s *Staircase) trimAfter(r int, gain *strip) (right float64) {
	next := r + 1
	for ; next < len(s.runs); next++ {
		s.runs[next] = s.runs[next][gain.pass(s.runs[next]):]
		if len(s.runs[next]) > 0 {
			right = s.runs[next][0].x
			break
		}
	}
	s.runs = slices.Delete(s.runs, r+1, next)
	return right
}

// A strip measures, from left to right, the area between a new point and the old steps.
type strip struct{ left, top, bottom, area float64 }

// pass moves over the leading steps that the new point dominates, and counts them.
func (g *strip) pass(steps []step) int {
	for i, s := range steps {
		if s.y < g.bottom {
			return i
		}
		g.area += (s.x - g.left) * (g.top - g.bottom)
		g.left, g.top = s.x, s.y
	}
	return len(steps)
}

// covers reports whether a step is no worse than (x, y). A point must have been added.
func (s *Staircase) covers(x, y float64) bool {
	r, after := s.locate(x)
	return after > 0 && s.runs[r][after-1].y <= y
}

// locate returns the run in which x belongs, and how many of its steps are not right of x.
func (s *Staircase) locate(x float64) (r, after int) {
	for end := len(s.runs); end-r > 1; {
		if middle := (r + end) / 2; s.runs[middle][0].x <= x {
			r = middle
		} else {
			end = middle
		}
	}
	run := s.runs[r]
	for end := len(run); after < end; {
		if middle := (after + end) / 2; run[middle].x <= x {
			after = middle + 1
		} else {
			end = middle
		}
	}
	return r, after
}
