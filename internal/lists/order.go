package lists

import "slices"

// Order returns the positions below n, each after those that it needs. Negative needs are ignored.
// If there is no such order, it returns a cycle, which ends where it starts.
func Order(n int, needs func(i int) []int) (order, cycle []int) {
	done := make([]bool, n)
	var path []int
	var visit func(i int) bool
	visit = func(i int) bool {
		if i < 0 || done[i] {
			return true
		}
		if at := slices.Index(path, i); at >= 0 {
			cycle = slices.Concat(path[at:], []int{i})
			return false
		}
		path = append(path, i)
		for _, next := range needs(i) {
			if !visit(next) {
				return false
			}
		}
		path, order, done[i] = path[:len(path)-1], append(order, i), true
		return true
	}
	for i := range n {
		if !visit(i) {
			return nil, cycle
		}
	}
	return order, nil
}
