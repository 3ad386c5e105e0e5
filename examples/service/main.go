// Service tunes a service's settings for latency against cost, starting from today's.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/tune"
)

// Settings is the service's configuration.
type Settings struct {
	Replicas int           `tune:"1..12"`
	Pool     int           `tune:"2..64,log"`
	Linger   time.Duration `tune:"1ms..50ms,log,step=1ms"`
	Codec    string        `tune:"none|gzip|zstd"`
	Cache    bool          `tune:""`
	Region   string
}

// Metrics is what a load test reports.
type Metrics struct {
	Latency time.Duration `tune:"min"`
	Cost    float64       `tune:"min"`
	Load    float64       `tune:"atmost=0.9"`
}

var today = Settings{Replicas: 8, Pool: 8, Linger: 20 * time.Millisecond, Codec: "gzip", Region: "eu-west"}

// loadTest stands in for a real one, with a small queueing model.
func loadTest(_ context.Context, s Settings) (Metrics, error) {
	linger := s.Linger.Seconds() * 1000
	work := 4 + 6/(1+linger/4) + map[string]float64{"gzip": 3, "zstd": 0.8}[s.Codec] // ms for a request
	price := 40.0
	if s.Cache {
		work, price = 0.7*work, 48
	}
	load := 0.3 * work / float64(s.Replicas)
	latency := linger + work*(1+8/float64(s.Pool))/math.Max(1-load, 0.05)
	traffic := map[string]float64{"none": 120, "gzip": 45, "zstd": 40}[s.Codec]
	return Metrics{Latency: time.Duration(latency * float64(time.Millisecond)), Cost: price*float64(s.Replicas) + traffic, Load: load}, nil
}

func run(ctx context.Context, out io.Writer) (tune.Design[Settings, Metrics], error) {
	var none tune.Design[Settings, Metrics]
	result, err := tune.Study[Settings, Metrics]{
		Current: today,
		Measure: loadTest,
		Require: map[string]func(Settings) bool{
			"the database takes 100 connections": func(s Settings) bool { return s.Replicas*s.Pool <= 100 },
		},
	}.Run(ctx, paretogen.Options{Budget: 50, Seed: 1})
	if err != nil {
		return none, err
	}
	now, _ := result.Current()
	fmt.Fprintf(out, "Today:\n  %+v\n  %+v\nThe front:\n", now.Settings, now.Metrics)
	for _, d := range result.Front() {
		fmt.Fprintf(out, "  %8v for %3.0f: %+v\n", d.Metrics.Latency.Round(100*time.Microsecond), d.Metrics.Cost, d.Settings)
	}
	cheapest, err := result.Query(ctx, inverse.Query{Best: "Cost", AtMost: map[string]float64{"Latency": now.Metrics.Latency.Seconds()}})
	if err != nil {
		return none, err
	}
	fmt.Fprintf(out, "The cheapest that is no slower:\n  %+v\n  %+v\n", cheapest.Settings, cheapest.Metrics)
	return cheapest, nil
}

func main() {
	if _, err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}
