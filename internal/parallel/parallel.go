// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do(0) to do(n-1) on up to GOMAXPROCS goroutines and returns the error
// of the lowest index, so that the outcome does not depend on the thread count.
func For(n int, do func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			errs[i] = do(i)
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Chunks is For for n small jobs, which it hands out in runs.
func Chunks(n int, work func(from, to int)) {
	const chunk = 48
	_ = For((n+chunk-1)/chunk, func(k int) error {
		work(k*chunk, min((k+1)*chunk, n))
		return nil
	})
}
