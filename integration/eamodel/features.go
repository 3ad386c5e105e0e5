package eamodel

import (
	"math"
	"math/rand"
	"reflect"
	"slices"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen/internal/lists"
)

// A Featured genome describes itself to the surrogate, which then reads nothing else. That suits a tree or a graph, whose
// genes say little one by one. Similar designs should have similar features, and each feature should keep its place.
type Featured interface {
	Features() []float64
}

// A kind is a family of features. The surrogate learns how much each kind matters.
type kind int

const (
	plain kind = iota
	// The rest describe a permutation: which item stands where, which comes before which, and which are neighbours.
	position
	precedence
	adjacency
	kinds
)

// A feature that a design does not list is 0.
type feature struct {
	id    uint64
	kind  kind
	value float64
}

// A describer turns genomes into features.
type describer struct {
	reader
	// items holds, by its path, the sorted tokens of each list that is a permutation.
	items map[uint64][]uint64
}

// newDescriber takes a list for a permutation if it holds the same distinct items in all the first genomes and their mutants, in more than one order.
func newDescriber(r reader, first []eaopt.Genome) describer {
	sample, rng := slices.Clone(first), rand.New(rand.NewSource(1)) // a generator of its own leaves the run as it is
	for k := range max(len(first), fewestLines) {
		if mutant := first[k%len(first)].Clone(); returns(func() { mutant.Mutate(rng) }) {
			sample = append(sample, mutant)
		}
	}
	orders := map[uint64][][]uint64{}
	for _, genome := range sample {
		w := walk{reader: r, onList: func(path uint64, list reflect.Value) bool {
			orders[path] = append(orders[path], r.tokens(list))
			return false
		}}
		w.visit(1, reflect.ValueOf(genome))
	}
	d := describer{r, map[uint64][]uint64{}}
	for path, all := range orders {
		items := slices.Compact(slices.Sorted(slices.Values(all[0])))
		other := func(order []uint64) bool { return !slices.Equal(slices.Sorted(slices.Values(order)), items) }
		if len(items) > 2 && !slices.ContainsFunc(all, other) && slices.ContainsFunc(all, func(order []uint64) bool { return !slices.Equal(order, all[0]) }) {
			d.items[path] = items
		}
	}
	return d
}

func (r reader) tokens(list reflect.Value) []uint64 {
	tokens := make([]uint64, list.Len())
	for i := range tokens {
		tokens[i] = r.token(list.Index(i))
	}
	return tokens
}

func (d describer) featuresOf(genome eaopt.Genome) (features []feature) {
	if own, is := genome.(Featured); is {
		for j, value := range own.Features() {
			features = append(features, feature{uint64(j), plain, value})
		}
		return lists.Keep(features, func(f feature) bool { return math.Abs(f.value) <= math.MaxFloat32 })
	}
	w := walk{reader: d.reader, onList: func(path uint64, list reflect.Value) bool {
		items, permuted := d.items[path]
		if permuted {
			features = appendOrder(features, path, items, d.tokens(list))
		}
		return permuted
	}}
	w.visit(1, reflect.ValueOf(genome))
	for _, g := range w.genes {
		if math.Abs(g.value) <= math.MaxFloat32 {
			features = append(features, feature{g.path, plain, g.value})
		} else {
			features = append(features, feature{step(g.path, g.bits), plain, 1})
		}
	}
	return features
}

// mostPairs bounds the pairs of items whose precedence is read. Beyond it, each item is compared with only some of the others.
const mostPairs = 800

func appendOrder(features []feature, path uint64, items, order []uint64) []feature {
	add := func(k kind, a, b uint64) {
		features = append(features, feature{step(step(step(path, uint64(k)), a), b), k, 1})
	}
	places := make([]int, len(items))
	for i, token := range order {
		next := order[(i+1)%len(order)] // as on a tour; where the ends do not meet, that is only one feature too many
		add(position, token, uint64(i))
		add(adjacency, min(token, next), max(token, next))
		if item, known := slices.BinarySearch(items, token); known {
			places[item] = i
		}
	}
	n := len(items)
	for gap := 1; gap <= min(n/2, max(mostPairs/n, 1)); gap++ {
		for a := range n {
			if b := (a + gap) % n; places[a] < places[b] && (2*gap < n || a < b) {
				add(precedence, uint64(a), uint64(b))
			}
		}
	}
	return features
}

// mostColumns bounds the columns of one kind. Further features share them, which blurs a distance only a little.
const mostColumns = 1024

// leastReach lets the range grow a little with each batch.
const leastReach = 0.1

// A table gives a column to each feature in which some designs differ, and scales it to their range.
type table struct {
	columns map[uint64]int
	// ends holds where the columns of each kind end.
	ends       [kinds]int
	low, width []float64
	// reach is how far beyond its range a column may go, as a share of that.
	reach []float64
}

func newTable(designs [][]feature) *table {
	type tally struct {
		feature
		count  int
		varies bool
	}
	var order []*tally
	tallies := map[uint64]*tally{}
	for _, features := range designs {
		for _, f := range features {
			if tallies[f.id] == nil {
				tallies[f.id] = &tally{feature: f}
				order = append(order, tallies[f.id])
			}
			t := tallies[f.id]
			t.count, t.varies = t.count+1, t.varies || f.value != t.value
		}
	}
	t, start := &table{columns: map[uint64]int{}}, 0
	for k := range kinds {
		own := lists.Keep(order, func(t *tally) bool { return t.kind == k && (t.varies || t.count < len(designs) && t.value != 0) })
		for j, f := range own {
			t.columns[f.id] = start + j%mostColumns
		}
		start += min(len(own), mostColumns)
		t.ends[k] = start
	}
	t.low, t.width = make([]float64, start), slices.Repeat([]float64{1}, start)
	rows := lists.Map(designs, t.row)
	for j := range start {
		values := slices.Compact(slices.Sorted(slices.Values(column(rows, j))))
		t.low[j], t.width[j] = values[0], max(values[len(values)-1]-values[0], math.SmallestNonzeroFloat32)
		t.reach = append(t.reach, leastReach+1/float64(max(len(values)-1, 1))) // a count must be able to take its next value
	}
	return t
}

func (t *table) row(features []feature) []float64 {
	row := make([]float64, len(t.low))
	for _, f := range features {
		if j, known := t.columns[f.id]; known {
			row[j] += f.value
		}
	}
	for j := range row {
		row[j] = (row[j] - t.low[j]) / t.width[j]
	}
	return row
}

// near reports whether a row is within reach of the evaluated ones. Nothing bounds a genome, and doubt alone would lead the search ever further out.
func (t *table) near(row []float64) bool {
	for j, v := range row {
		if v < -t.reach[j] || v > 1+t.reach[j] {
			return false
		}
	}
	return true
}
