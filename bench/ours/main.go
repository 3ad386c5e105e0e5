//go:build unix

// Command ours is paretogen's side of bench/compare.py. It reads a job and then
// seeds, as JSON, and answers each seed with the time that the job took.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"syscall"
	"time"
)

// A job names a workload and holds its sizes and data.
type job struct {
	Work                          string
	Budget, Population, Variables int
	X, Y, Queries                 [][]float64
	Loops                         int // how many runs one timing averages
}

// A workload does the timed work, and returns the untimed check of its result.
type workload func(ctx context.Context, seed uint64) (check func() float64, err error)

func main() {
	if err := serve(context.Background(), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, in *json.Decoder, out *json.Encoder) error {
	j := job{Loops: 1}
	if err := in.Decode(&j); err != nil {
		return err
	}
	run, err := j.prepare(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", j.Work, err)
	}
	for reply := any("ready"); ; {
		if err := out.Encode(reply); err != nil {
			return err
		}
		var seed uint64
		if err := in.Decode(&seed); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if reply, err = measure(ctx, run, seed, j.Loops); err != nil {
			return fmt.Errorf("%s: %w", j.Work, err)
		}
	}
}

func measure(ctx context.Context, run workload, seed uint64, loops int) (sample map[string]float64, err error) {
	runtime.GC()
	var check func() float64
	start, used := time.Now(), cpuTime()
	for range loops {
		if check, err = run(ctx, seed); err != nil {
			return nil, err
		}
	}
	wall, cpu := time.Since(start), cpuTime()-used
	return map[string]float64{"wall": wall.Seconds() / float64(loops), "cpu": cpu.Seconds() / float64(loops), "check": check()}, nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
