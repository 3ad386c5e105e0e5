// Package planner simulates a supply chain in which customers' orders are split
// among factories that produce in batches. Waiting for a fuller batch wastes less
// capacity but delivers later.
//
// The setting is that of Tan's thesis, Inverse Machine Learning for
// Multi-criteria Decision Making (2024), section 4.2. The dynamics are a reconstruction.
package planner

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A Customer orders a normally distributed quantity each step, cut off at zero.
type Customer struct {
	MeanDemand, DemandSD float64
}

// A Factory makes one batch at a time.
type Factory struct {
	BatchTime int     // in steps, however full the batch
	Capacity  float64 // the largest batch
}

// A Chain describes a supply chain of any size and how long to simulate it.
type Chain struct {
	Customers []Customer
	Factories []Factory
	// Transport[c][f] is the time to customer c from factory f, in steps.
	Transport           [][]float64
	Steps, Replications int
}

// Instance returns the thesis's chain number 1, 2 or 3. Each customer's nearest
// factory suits its demand well in the first, less well in the second and badly in the third.
func Instance(number int) (Chain, error) {
	factories := [][]Factory{
		{{4, 480}, {3, 216}, {2, 96}},
		{{3, 240}, {3, 240}, {3, 240}},
		{{2, 96}, {3, 216}, {4, 480}},
	}
	if number < 1 || number > len(factories) {
		return Chain{}, fmt.Errorf("there is no instance %d; choose 1, 2 or 3", number)
	}
	return Chain{
		Customers: []Customer{{100, 80}, {60, 48}, {40, 32}},
		Factories: factories[number-1],
		Transport: [][]float64{{1, 2, 3}, {2, 1, 2}, {3, 2, 1}},
		Steps:     20, Replications: 20,
	}, nil
}

func (c Chain) check() error {
	if min(len(c.Customers), len(c.Factories), c.Steps, c.Replications) < 1 {
		return errors.New("a chain needs at least one customer, factory, step and replication")
	}
	if len(c.Transport) != len(c.Customers) {
		return fmt.Errorf("there are %d rows of transport times for %d customers", len(c.Transport), len(c.Customers))
	}
	for i, customer := range c.Customers {
		if len(c.Transport[i]) != len(c.Factories) || slices.ContainsFunc(c.Transport[i], notAmount) {
			return fmt.Errorf("customer %d has the transport times %v; give %d, none negative", i+1, c.Transport[i], len(c.Factories))
		}
		if notAmount(customer.MeanDemand) || notAmount(customer.DemandSD) {
			return fmt.Errorf("customer %d has the demand %+v; give finite numbers, none negative", i+1, customer)
		}
	}
	for i, factory := range c.Factories {
		if factory.BatchTime < 1 || notAmount(factory.Capacity) || factory.Capacity == 0 {
			return fmt.Errorf("factory %d is %+v; give a positive time and capacity", i+1, factory)
		}
	}
	return nil
}

func notAmount(x float64) bool { return !(x >= 0) || math.IsInf(x, 1) }

// A Plan is one way to run a chain. All its values lie in [0, 1].
type Plan struct {
	// Shares[c][f] weighs factory f in the split of customer c's orders. Only the
	// ratios within a row count, and a row of zeros splits evenly.
	Shares [][]float64
	// MinBatch[f] is the share of its capacity that factory f waits for before it starts.
	MinBatch []float64
}

// ShareName names Shares[c][f] in studies and errors, counting from 1.
func ShareName(c, f int) string { return fmt.Sprintf("c%d_to_f%d", c+1, f+1) }

// MinBatchName names MinBatch[f] in studies and errors, counting from 1.
func MinBatchName(f int) string { return fmt.Sprintf("min_batch_f%d", f+1) }

func (p Plan) check(c Chain) error {
	wrongLength := func(row []float64) bool { return len(row) != len(c.Factories) }
	if len(p.Shares) != len(c.Customers) || slices.ContainsFunc(p.Shares, wrongLength) || wrongLength(p.MinBatch) {
		return fmt.Errorf("the plan does not fit a chain of %d customers and %d factories", len(c.Customers), len(c.Factories))
	}
	outside := func(x float64) bool { return !(x >= 0 && x <= 1) }
	for i, row := range p.Shares {
		if f := slices.IndexFunc(row, outside); f >= 0 {
			return fmt.Errorf("%s is %v; give a number from 0 to 1", ShareName(i, f), row[f])
		}
	}
	if f := slices.IndexFunc(p.MinBatch, outside); f >= 0 {
		return fmt.Errorf("%s is %v; give a number from 0 to 1", MinBatchName(f), p.MinBatch[f])
	}
	return nil
}

// A Result holds the two objectives, as means over the replications.
type Result struct {
	// Time is the mean number of steps from a unit's order to its delivery.
	Time float64 `json:"time"`
	// Unused is the empty share of the batches started while orders were coming
	// in, or 1 if there were none.
	Unused float64 `json:"unused"`
	// Travel is the part of Time that is spent in transport.
	Travel float64 `json:"-"`
}

// A Simulator tries plans against one fixed draw of demands, so that the same
// plan always gets the same result. It is safe for concurrent use.
type Simulator struct {
	chain   Chain
	demands [][][]float64 // by replication, step and customer
}

// New draws the demands of a chain, which must not be modified afterwards.
func New(chain Chain, seed uint64) (*Simulator, error) {
	if err := chain.check(); err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	s := &Simulator{chain: chain, demands: make([][][]float64, chain.Replications)}
	for r := range s.demands {
		for range chain.Steps {
			orders := make([]float64, len(chain.Customers))
			for c, customer := range chain.Customers {
				orders[c] = max(customer.MeanDemand+customer.DemandSD*rng.NormFloat64(), 0)
			}
			s.demands[r] = append(s.demands[r], orders)
		}
	}
	return s, nil
}

// Scaled returns a simulator in which every order is larger by a factor.
func (s *Simulator) Scaled(factor float64) *Simulator {
	scaled := &Simulator{chain: s.chain, demands: make([][][]float64, len(s.demands))}
	for r, steps := range s.demands {
		for _, orders := range steps {
			orders = slices.Clone(orders)
			for c := range orders {
				orders[c] *= factor
			}
			scaled.demands[r] = append(scaled.demands[r], orders)
		}
	}
	return scaled
}

// Run simulates a plan.
func (s *Simulator) Run(plan Plan) (Result, error) {
	if err := plan.check(s.chain); err != nil {
		return Result{}, err
	}
	shares := make([][]float64, len(plan.Shares))
	for c, row := range plan.Shares {
		shares[c] = normalize(row)
	}
	var sum Result
	for _, demand := range s.demands {
		var t tally
		for f := range s.chain.Factories {
			s.runFactory(&t, f, shares, plan.MinBatch[f], demand)
		}
		if t.ordered > 0 {
			sum.Time += t.unitSteps / t.ordered
			sum.Travel += t.travelled / t.ordered
		}
		sum.Unused++
		if t.offered > 0 {
			sum.Unused -= t.used / t.offered
		}
	}
	n := float64(len(s.demands))
	return Result{Time: sum.Time / n, Unused: sum.Unused / n, Travel: sum.Travel / n}, nil
}

func normalize(weights []float64) []float64 {
	sum := 0.0
	for _, w := range weights {
		sum += w
	}
	shares := slices.Repeat([]float64{1 / float64(len(weights))}, len(weights))
	if sum > 1e-12 {
		for i, w := range weights {
			shares[i] = w / sum
		}
	}
	return shares
}

// A tally adds up one replication.
type tally struct {
	ordered, unitSteps float64 // units, and the steps they spent waiting, being made and travelling
	travelled          float64 // the last of those
	used, offered      float64 // the batches' contents and capacities
}

// runFactory follows one factory through a replication. When the orders end it
// works off its backlog, so that units never delivered cannot flatter the time.
func (s *Simulator) runFactory(t *tally, f int, shares [][]float64, minBatch float64, demand [][]float64) {
	const dust = 1e-9 // quantities this small are rounding errors
	factory := s.chain.Factories[f]
	backlog, freeAt := 0.0, 0
	for step := 0; step < len(demand) || backlog > dust; step++ {
		open := step < len(demand)
		if open {
			for c, ordered := range demand[step] {
				units := shares[c][f] * ordered
				backlog += units
				t.ordered += units
				t.travelled += units * s.chain.Transport[c][f]
				t.unitSteps += units * (float64(factory.BatchTime) + s.chain.Transport[c][f])
			}
		}
		if step >= freeAt && backlog > dust && (!open || backlog >= minBatch*factory.Capacity-dust) {
			batch := min(backlog, factory.Capacity)
			backlog, freeAt = backlog-batch, step+factory.BatchTime
			if open {
				t.used, t.offered = t.used+batch, t.offered+factory.Capacity
			}
		}
		t.unitSteps += backlog
	}
}
