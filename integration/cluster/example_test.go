package cluster_test

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/cluster"
	"github.com/paretogen/paretogen/moea"
)

func Example() {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	// The server is usually a program of its own: nats-server -js.
	dir, err := os.MkdirTemp("", "nats")
	check(err)
	defer os.RemoveAll(dir)
	broker, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: dir, NoSigs: true})
	check(err)
	broker.Start()
	defer broker.Shutdown()
	broker.ReadyForConnections(time.Minute)

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	config := cluster.Config{URL: broker.ClientURL(), Problem: moea.Problem{
		Variables:  []moea.Variable{moea.Real("x", 0, 1)},
		Objectives: []moea.Objective{moea.Minimize("cost"), moea.Maximize("yield")},
	}}

	// On each machine that evaluates:
	simulate := moea.Func(func(_ context.Context, x []float64) (f, g []float64, err error) {
		return []float64{x[0] * x[0], x[0]}, nil, nil
	})
	go func() { _ = cluster.Work(ctx, config, simulate, cluster.WorkerOptions{Slots: 4}) }()

	// On the machine that searches:
	coordinator, err := cluster.NewCoordinator(ctx, config, cluster.CoordinatorOptions{})
	check(err)
	defer coordinator.Close()
	result, err := paretogen.Optimize(ctx, config.Problem, coordinator, paretogen.Options{Budget: 16, Workers: 4, Async: true})
	check(err)
	fmt.Println(len(result.Front()), "designs;", result.Stop)
	// Output: 16 designs; the budget is spent
}
