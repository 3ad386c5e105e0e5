// Command supplychain is a simulator for paretogen. It reads one plan per line of
// standard input, as a JSON object, and answers each with one line of results.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/paretogen/paretogen/examples/supplychain/planner"
)

func main() {
	instance := flag.Int("instance", 1, "the supply chain to simulate: 1, 2 or 3")
	seed := flag.Uint64("seed", 1, "the seed of the customers' demands")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "supplychain: unexpected argument %q; choose a chain with -instance, and send plans to standard input\n", flag.Arg(0))
		os.Exit(2)
	}
	if err := serve(os.Stdin, os.Stdout, *instance, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "supplychain:", err)
		os.Exit(1)
	}
}

// serve answers lines until the input ends. A bad plan fails that evaluation only.
func serve(in io.Reader, out io.Writer, instance int, seed uint64) error {
	chain, err := planner.Instance(instance)
	if err != nil {
		return err
	}
	simulator, err := planner.New(chain, seed)
	if err != nil {
		return err
	}
	lines, replies := bufio.NewScanner(in), json.NewEncoder(out)
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		reply, err := answer(lines.Bytes(), chain, simulator)
		if err != nil {
			reply = map[string]string{"error": err.Error()}
		}
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
	return lines.Err()
}

// answer simulates the plan on a line. With the conditions demand and transport_cost, it also gives the cost of a unit.
func answer(line []byte, chain planner.Chain, simulator *planner.Simulator) (_ any, err error) {
	var values map[string]any
	if err := json.Unmarshal(line, &values); err != nil {
		return nil, fmt.Errorf("the line is not a JSON object: %w", err)
	}
	number := func(name string) float64 {
		x, ok := values[name].(float64)
		if !ok && err == nil {
			err = fmt.Errorf("%s is missing or not a number", name)
		}
		return x
	}
	plan := planner.Plan{Shares: make([][]float64, len(chain.Customers))}
	for f := range chain.Factories {
		for c := range chain.Customers {
			plan.Shares[c] = append(plan.Shares[c], number(planner.ShareName(c, f)))
		}
		plan.MinBatch = append(plan.MinBatch, number(planner.MinBatchName(f)))
	}
	if _, conditions := values["demand"]; !conditions && err == nil {
		return simulator.Run(plan)
	}
	demand, transportCost := number("demand"), number("transport_cost")
	if err == nil && !(demand > 0 && demand <= 100) {
		err = fmt.Errorf("demand is %v; give a factor above 0 and up to 100", demand)
	}
	if err != nil {
		return nil, err
	}
	result, err := simulator.Scaled(demand).Run(plan)
	// A unit costs 1 to make, and empty room in a batch costs half as much.
	return map[string]float64{"time": result.Time, "cost": 1 + result.Unused/2 + transportCost*result.Travel}, err
}
