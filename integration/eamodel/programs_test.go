package eamodel_test

import (
	"context"
	"math"
	"math/rand"
	"slices"
	"testing"

	"github.com/MaxHalford/eaopt"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/eamodel"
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

func defaultGA(seed int) *eaopt.GA {
	config := eaopt.NewDefaultGAConfig()
	config.RNG = rand.New(rand.NewSource(int64(seed)))
	ga, err := config.NewGA()
	if err != nil {
		panic(err)
	}
	return ga
}

// counted tells of each of eaopt's evaluations.
type counted struct {
	eaopt.Genome
	tell func(float64)
}

func (c counted) Evaluate() (float64, error) {
	fitness, err := c.Genome.Evaluate()
	c.tell(fitness)
	return fitness, err
}
func (c counted) Crossover(g eaopt.Genome, rng *rand.Rand) {
	c.Genome.Crossover(g.(counted).Genome, rng)
}
func (c counted) Clone() eaopt.Genome { return counted{c.Genome.Clone(), c.tell} }

// saving returns the median fitness after a budget, and how many times that budget plain eaopt needs for its median to be as good, up to 100.
func (p program) saving(ctx context.Context, budget, seeds int) (fitness, ratio float64, err error) {
	var reached []float64
	for seed := range seeds {
		ga := defaultGA(seed)
		if err := eamodel.Minimize(ctx, ga, p.create, paretogen.Options{Budget: budget}); err != nil {
			return 0, 0, err
		}
		reached = append(reached, ga.HallOfFame[0].Fitness)
	}
	fitness = slices.Sorted(slices.Values(reached))[seeds/2]
	needed := make([]int, seeds)
	for seed := range seeds {
		ga, met := defaultGA(seed), false
		ga.NGenerations, ga.EarlyStop = math.MaxInt32, func(*eaopt.GA) bool { return met }
		tell := func(own float64) {
			if !met {
				needed[seed]++
			}
			met = met || own <= fitness || needed[seed] >= 100*budget
		}
		if err := ga.Minimize(func(rng *rand.Rand) eaopt.Genome { return counted{p.create(rng), tell} }); err != nil {
			return 0, 0, err
		}
	}
	return fitness, float64(slices.Sorted(slices.Values(needed))[seeds/2]) / float64(budget), nil
}

// BenchmarkOneLine measures what the changed line saves, over 11 seeds at 300 evaluations.
func BenchmarkOneLine(b *testing.B) {
	for _, p := range programs() {
		b.Run(p.name, func(b *testing.B) {
			for b.Loop() {
				fitness, ratio, err := p.saving(b.Context(), 300, 11)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(fitness, "fitness")
				b.ReportMetric(ratio, "saving")
			}
		})
	}
}
