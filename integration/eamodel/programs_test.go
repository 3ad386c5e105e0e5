package eamodel_test

import (
	"math"
	"math/rand"
	"slices"
	"strings"

	"github.com/MaxHalford/eaopt"
)

// These genomes are as a user of eaopt alone would write them.

// point is a float vector, in a bowl whose axes are coupled.
type point []float64

func (p point) Evaluate() (sum float64, _ error) {
	running := 0.0
	for i, v := range p {
		running += v - 4*math.Sin(float64(2*i+1))
		sum += running * running
	}
	return sum, nil
}
func (p point) Mutate(rng *rand.Rand) { eaopt.MutNormalFloat64(p, 0.8, rng) }
func (p point) Crossover(q eaopt.Genome, rng *rand.Rand) {
	eaopt.CrossUniformFloat64(p, q.(point), rng)
}
func (p point) Clone() eaopt.Genome { return slices.Clone(p) }

// tank is a struct with fields of several types.
type tank struct {
	radius, height float64
	Ribs           int
	Alloy          string
	Lined          bool
}

func (t *tank) Evaluate() (float64, error) {
	cost := 2 * math.Pi * t.radius * (t.radius + t.height) * map[string]float64{"steel": 1, "alu": 1.3, "brass": 1.8}[t.Alloy]
	if !t.Lined {
		cost *= 1.15
	}
	spare, loose := math.Pi*t.radius*t.radius*t.height-60, float64(t.Ribs)-2*t.height
	return cost + spare*spare/20 + loose*loose, nil
}

func (t *tank) Mutate(rng *rand.Rand) {
	t.radius, t.height = min(max(t.radius+0.3*rng.NormFloat64(), 0.5), 5), min(max(t.height+0.5*rng.NormFloat64(), 0.5), 9)
	switch other := newTank(rng).(*tank); rng.Intn(6) {
	case 0:
		t.Alloy = other.Alloy
	case 1:
		t.Lined = !t.Lined
	case 2, 3:
		t.Ribs = max(t.Ribs+rng.Intn(3)-1, 0)
	}
}

func (t *tank) Crossover(g eaopt.Genome, rng *rand.Rand) {
	if u := g.(*tank); rng.Intn(2) == 0 {
		t.radius, t.Alloy, u.radius, u.Alloy = u.radius, u.Alloy, t.radius, t.Alloy
	} else {
		t.Ribs, t.Lined, u.Ribs, u.Lined = u.Ribs, u.Lined, t.Ribs, t.Lined
	}
}
func (t *tank) Clone() eaopt.Genome { return new(*t) }

func newTank(rng *rand.Rand) eaopt.Genome {
	return &tank{0.5 + 4.5*rng.Float64(), 0.5 + 8.5*rng.Float64(), rng.Intn(20), []string{"steel", "alu", "brass"}[rng.Intn(3)], rng.Intn(2) == 0}
}

// sack says which of 40 items are packed. Too much weight is fined.
type sack []bool

func (s sack) Evaluate() (float64, error) {
	var value, weight float64
	for i, packed := range s {
		if packed {
			value, weight = value+float64(1+(i*37+11)%53), weight+float64(1+(i*23+5)%41)
		}
	}
	return -value + 3*max(weight-300, 0), nil
}

func (s sack) Mutate(rng *rand.Rand) {
	i := rng.Intn(len(s))
	s[i] = !s[i]
}

func (s sack) Crossover(g eaopt.Genome, rng *rand.Rand) {
	for i, other := rng.Intn(len(s)), g.(sack); i < len(s); i++ {
		s[i], other[i] = other[i], s[i]
	}
}
func (s sack) Clone() eaopt.Genome { return slices.Clone(s) }

// board gives the row of the queen in each of 20 columns.
type board []int

func (b board) Evaluate() (attacks float64, _ error) {
	for i := range b {
		for j := range i {
			if b[i]-b[j] == i-j || b[j]-b[i] == i-j {
				attacks++
			}
		}
	}
	return attacks, nil
}
func (b board) Mutate(rng *rand.Rand)                    { eaopt.MutPermuteInt(b, 1, rng) }
func (b board) Crossover(g eaopt.Genome, rng *rand.Rand) { eaopt.CrossPMXInt(b, g.(board), rng) }
func (b board) Clone() eaopt.Genome                      { return slices.Clone(b) }

// trip visits 20 cities, by name.
type trip []string

func (t trip) Evaluate() (length float64, _ error) {
	at := func(name string) complex128 {
		return complex(math.Sin(7*float64(name[0])), math.Sin(float64(name[0])*float64(name[0])))
	}
	for i, name := range t {
		leg := at(name) - at(t[(i+1)%len(t)])
		length += math.Hypot(real(leg), imag(leg))
	}
	return length, nil
}

func (t trip) Mutate(rng *rand.Rand) {
	if rng.Intn(2) == 0 {
		eaopt.MutPermuteString(t, 1, rng)
	} else {
		eaopt.MutSpliceString(t, rng)
	}
}
func (t trip) Crossover(g eaopt.Genome, rng *rand.Rand) { eaopt.CrossOXString(t, g.(trip), rng) }
func (t trip) Clone() eaopt.Genome                      { return slices.Clone(t) }

// weights is a float vector with eaopt's stock operators, whose best genes are sin i.
type weights []float64

func (w weights) Evaluate() (sum float64, _ error) {
	for i, v := range w {
		sum += (v - math.Sin(float64(i))) * (v - math.Sin(float64(i)))
	}
	return sum, nil
}
func (w weights) Mutate(rng *rand.Rand) { eaopt.MutNormalFloat64(w, 0.8, rng) }
func (w weights) Crossover(g eaopt.Genome, rng *rand.Rand) {
	eaopt.CrossUniformFloat64(w, g.(weights), rng)
}
func (w weights) Clone() eaopt.Genome { return slices.Clone(w) }

func newWeights(genes uint) factory {
	return func(rng *rand.Rand) eaopt.Genome { return weights(eaopt.InitUnifFloat64(genes, -10, 10, rng)) }
}

// ripples is Rastrigin's function, with its optimum off the centre.
type ripples []float64

func (r ripples) Evaluate() (sum float64, _ error) {
	for i, v := range r {
		v -= 2 * math.Cos(float64(3*i))
		sum += v*v + 10*(1-math.Cos(2*math.Pi*v))
	}
	return sum, nil
}
func (r ripples) Mutate(rng *rand.Rand) { r[rng.Intn(len(r))] += rng.NormFloat64() }
func (r ripples) Crossover(g eaopt.Genome, rng *rand.Rand) {
	eaopt.CrossGNXFloat64(r, g.(ripples), 2, rng)
}
func (r ripples) Clone() eaopt.Genome { return slices.Clone(r) }

// phrase counts the letters in which it differs from a target.
type phrase []string

const target = "the quick brown fox jumps"

var letters = strings.Split("abcdefghijklmnopqrstuvwxyz ", "")

func (p phrase) Evaluate() (wrong float64, _ error) {
	for i, letter := range p {
		if letter[0] != target[i] {
			wrong++
		}
	}
	return wrong, nil
}
func (p phrase) Mutate(rng *rand.Rand) { eaopt.MutUniformString(p, letters, 2, rng) }
func (p phrase) Crossover(g eaopt.Genome, rng *rand.Rand) {
	eaopt.CrossGNXString(p, g.(phrase), 3, rng)
}
func (p phrase) Clone() eaopt.Genome { return slices.Clone(p) }

type program struct {
	name   string
	create factory
}

func programs() []program {
	return []program{
		{"vector", func(rng *rand.Rand) eaopt.Genome { return point(eaopt.InitUnifFloat64(8, -10, 10, rng)) }},
		{"struct", newTank},
		{"knapsack", func(rng *rand.Rand) eaopt.Genome {
			s := make(sack, 40)
			for i := range s {
				s[i] = rng.Intn(2) == 0
			}
			return s
		}},
		{"queens", func(rng *rand.Rand) eaopt.Genome { return board(rng.Perm(20)) }},
		{"tour", func(rng *rand.Rand) eaopt.Genome {
			t := make(trip, 20)
			for i, city := range rng.Perm(len(t)) {
				t[i] = string(rune('a' + city))
			}
			return t
		}},
	}
}

// longPrograms adds some that a surrogate may lead astray.
func longPrograms() []program {
	return append(programs(),
		program{"7 genes", newWeights(7)},
		program{"50 genes", newWeights(50)},
		program{"300 genes", newWeights(300)},
		program{"rugged", func(rng *rand.Rand) eaopt.Genome { return ripples(eaopt.InitUnifFloat64(10, -5, 5, rng)) }},
		program{"string", func(rng *rand.Rand) eaopt.Genome {
			return phrase(eaopt.InitUnifString(uint(len(target)), letters, rng))
		}},
	)
}

func defaultGA(seed int) *eaopt.GA {
	config := eaopt.NewDefaultGAConfig()
	config.RNG = rand.New(rand.NewSource(int64(seed)))
	ga, err := config.NewGA()
	if err != nil {
		panic(err)
	}
	return ga
}
