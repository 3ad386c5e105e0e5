package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// watchSignals closes drain at the first Ctrl-C or SIGTERM and cancels the
// context at the second. A third ends the process in the usual way.
func watchSignals(parent context.Context, note func(format string, args ...any)) (ctx context.Context, drain <-chan struct{}, stop func()) {
	ctx, cancel := context.WithCancel(parent)
	draining := make(chan struct{})
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	signalled := func() bool {
		select {
		case <-signals:
			return true
		case <-ctx.Done():
			return false
		}
	}
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer signal.Stop(signals)
		if signalled() {
			close(draining)
			note("Stopping when the running evaluations finish. Ctrl-C again abandons them.")
		}
		if signalled() {
			cancel()
			note("Stopping now. The run takes up the abandoned evaluations again.")
		}
	})
	return ctx, draining, func() {
		cancel()
		watcher.Wait()
	}
}
