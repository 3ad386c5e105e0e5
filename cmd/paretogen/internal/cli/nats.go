package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/cluster"
	"github.com/paretogen/paretogen/integration/runfile"
)

// natsFlags say how to reach a NATS server. Secrets come from files or the
// environment, since other users of a machine can read a command line.
type natsFlags struct {
	url, queue                 string
	creds, nkey, ca, cert, key string
	lease                      time.Duration // only a run has it
}

func (f *natsFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("nats", "share evaluations through the NATS server at `URL`", func(url string) error {
		if f.url = url; url == "" {
			return errors.New("give a URL such as nats://head:4222")
		}
		return nil
	})
	flags.StringVar(&f.queue, "queue", "", "use the queue `NAME`, to share a NATS server with other runs")
	flags.StringVar(&f.creds, "creds", "", "NATS credentials `FILE` (default: $NATS_CREDS)")
	flags.StringVar(&f.nkey, "nkey", "", "NATS NKey seed `FILE` (default: $NATS_NKEY)")
	flags.StringVar(&f.ca, "tlsca", "", "`FILE` of the authority that signed the NATS server's certificate (default: $NATS_CA)")
	flags.StringVar(&f.cert, "tlscert", "", "client certificate `FILE` for NATS (default: $NATS_CERT)")
	flags.StringVar(&f.key, "tlskey", "", "key `FILE` of the client certificate (default: $NATS_KEY)")
}

// check refuses flags that would do nothing, lest a run meant for a cluster start on one machine.
func (f *natsFlags) check() error {
	if f.url == "" && *f != (natsFlags{lease: cluster.DefaultLease}) {
		return errors.New("--queue, --lease, --creds, --nkey and the --tls flags need --nats URL")
	}
	return nil
}

// config leaves the simulator's data files to be compared with each result, since only a call shows which of them it writes.
func (f *natsFlags) config(s *study.Study, simulator fingerprint.Fingerprint) (cluster.Config, error) {
	config := cluster.Config{URL: f.url, Queue: f.queue, Problem: s.Problem, Seed: s.Options.Seed, Simulator: fmt.Sprint(simulator.Settings, simulator.Patterns), Files: simulator.Code}
	add := func(option nats.Option) { config.Options = append(config.Options, option) }
	if user := os.Getenv("NATS_USER"); user != "" {
		add(nats.UserInfo(user, os.Getenv("NATS_PASSWORD")))
	}
	if token := os.Getenv("NATS_TOKEN"); token != "" {
		add(nats.Token(token))
	}
	if creds := cmp.Or(f.creds, os.Getenv("NATS_CREDS")); creds != "" {
		add(nats.UserCredentials(creds))
	}
	if seed := cmp.Or(f.nkey, os.Getenv("NATS_NKEY")); seed != "" {
		option, err := nats.NkeyOptionFromSeed(seed)
		if err != nil {
			return config, fmt.Errorf("the NKey file %s: %w", seed, err)
		}
		add(option)
	}
	if ca := cmp.Or(f.ca, os.Getenv("NATS_CA")); ca != "" {
		add(nats.RootCAs(ca))
	}
	switch cert, key := cmp.Or(f.cert, os.Getenv("NATS_CERT")), cmp.Or(f.key, os.Getenv("NATS_KEY")); {
	case cert != "" && key != "":
		add(nats.ClientCert(cert, key))
	case cert != "" || key != "":
		return config, errors.New("a client certificate needs both --tlscert and --tlskey")
	}
	return config, nil
}

func (f *natsFlags) coordinator(ctx context.Context, p *progress, s *study.Study, watch *fingerprint.Watch, store *runfile.File, run runfile.Run) (*cluster.Coordinator, error) {
	config, err := f.config(s, watch.Fingerprint())
	if err != nil {
		return nil, err
	}
	id, err := store.ID()
	if err != nil {
		return nil, err
	}
	coordinator, err := cluster.NewCoordinator(ctx, config, cluster.CoordinatorOptions{
		Run: id, Lease: f.lease, Notify: p.notify, Accept: fingerprint.Acceptor(store, run, lacksSimulator(s, watch)),
	})
	if err == nil {
		p.note("Waiting for `paretogen worker` to take jobs, %d at a time. Set evaluate.workers to the slots of all workers together.", max(s.Options.Workers, 1))
	}
	return coordinator, err
}
