package cluster

import (
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/moea"
)

// replicatedSite returns one of three servers on loopback, whose queue has a replica on each.
func replicatedSite(t *testing.T) (*site, *link) {
	const servers = 3
	var ports []int
	for range servers {
		free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		must(t, err)
		ports = append(ports, free.Addr().(*net.TCPAddr).Port)
		must(t, free.Close())
	}
	var s *site
	for i, port := range ports {
		s = newSite(t, server.Options{
			ServerName: fmt.Sprint("server", i),
			Cluster:    server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port},
			Routes:     server.RoutesFromStr(fmt.Sprintf("nats://127.0.0.1:%d", ports[(i+1)%servers])),
		})
	}
	var l *link
	eventually(t, "a leader", func() bool {
		if s.server.JetStreamIsCurrent() {
			l, _ = connect(s.Config) // the next look tries again
		}
		return l != nil
	})
	t.Cleanup(l.conn.Close)
	c := &Coordinator{link: l}
	eventually(t, "the queue", func() bool { return c.createQueue(t.Context()) == nil })
	for _, kind := range []string{jobSubject, resultSubject} {
		eventually(t, "replicas", func() bool {
			shelf, err := l.shelf(t.Context(), kind)
			if err != nil {
				return false
			}
			info := shelf.stream.CachedInfo()
			if info.Config.Replicas != servers {
				info.Config.Replicas = servers
				_, _ = l.js.UpdateStream(t.Context(), info.Config) // the next look tells
				return false
			}
			others := info.Cluster.Replicas
			return len(others) == servers-1 && others[0].Current && others[1].Current
		})
	}
	return s, l
}

func TestReplicatedQueue(t *testing.T) {
	t.Parallel()
	s, l := replicatedSite(t)

	t.Run("one of many rivals for a key gets it, and none fails", func(t *testing.T) {
		results, err := l.shelf(t.Context(), resultSubject)
		must(t, err)
		for key := range 20 {
			var rivals sync.WaitGroup
			var winners atomic.Int64
			for range 8 {
				rivals.Go(func() {
					if added, err := results.put(t.Context(), fmt.Sprint(key), nil); err != nil {
						t.Error(err)
					} else if added {
						winners.Add(1)
					}
				})
			}
			if rivals.Wait(); winners.Load() != 1 {
				t.Errorf("key %d went to %d rivals", key, winners.Load())
			}
		}
	})

	t.Run("a run makes each call once", func(t *testing.T) {
		const budget = 40
		var calls atomic.Int64
		coordinator := s.coordinator("run", 3*time.Second)
		drain := make(chan struct{})
		wait := s.work(evaluatorFunc(func(_ context.Context, trial moea.Trial) (moea.Outcome, error) {
			calls.Add(1)
			return outcomeOf(trial), nil
		}), WorkerOptions{Slots: 4, Drain: drain})
		result, err := paretogen.Optimize(t.Context(), s.Problem, coordinator, paretogen.Options{Budget: budget, Workers: 4, Algorithm: paretogen.Algorithm{NoScreen: true}})
		must(t, err)
		close(drain)
		must(t, wait())
		if got := len(result.Archive.Points()); got != budget || calls.Load() != budget {
			t.Errorf("%d results of %d calls, want %d", got, calls.Load(), budget)
		}
	})
}
