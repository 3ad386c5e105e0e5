package moea

import (
	"slices"
	"testing"
)

func TestOffspringOfOneGenerationShareNoMemory(t *testing.T) {
	space := NewSpace(Problem{Variables: []Variable{Real("a", 0, 1), Int("b", -3, 9), Choice("c", "x", "y")}})
	for _, e := range []*Engine{nil, {offspring: newCandidateBuffer(8, space.Dim())}, {offspring: newCandidateBuffer(8, 2)}} {
		g := &Generation{Space: space, engine: e}
		var lists [][]Candidate
		for _, n := range []int{3, 0, 4, 5, 1, 1} {
			lists = append(lists, g.Offspring(n, "test"))
		}
		all := slices.Concat(lists...)
		for i, c := range all {
			copy(c.U, slices.Repeat([]float64{float64(i)}, space.Dim()))
		}
		for i, c := range all {
			if !slices.Equal(c.U, slices.Repeat([]float64{float64(i)}, space.Dim())) || cap(c.U) != len(c.U) || c.Operator != "test" {
				t.Errorf("candidate %d is %v", i, c)
			}
		}
		if len(all) != 14 || slices.ContainsFunc(lists, func(list []Candidate) bool { return cap(list) != len(list) }) {
			t.Errorf("the lists hold %d candidates, or an append to one could reach another", len(all))
		}
	}
}
