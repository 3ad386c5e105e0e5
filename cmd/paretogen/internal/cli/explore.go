package cli

import (
	"context"
	"fmt"
	"math"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/explorer"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

func exploreCommand(c *console) *cobra.Command {
	var port int
	source := &pageSource{console: c}
	cmd := &cobra.Command{
		Use:   "explore RUN",
		Short: "See a run's front in a browser, and choose a design",
		Long: `Serve a page that shows a run's front and gives the design for any trade-off. It follows a
run that is still going. Only this computer can reach it, at the address that is printed.

With --study, a Verify button calls the simulator. Ctrl-C stops the explorer.`,
		Example: "  paretogen explore study.db\n  paretogen explore study.db --study study.yaml",
		Args:    oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if port < 0 || port > math.MaxUint16 {
				return fmt.Errorf("--port is %d; give a number up to %d, or 0 for any free port", port, math.MaxUint16)
			}
			defer source.close()
			server, err := explorer.Listen(args[0], port, func() (explorer.Run, error) { return source.load(cmd.Context(), args[0]) })
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), stopSignals()...)
			defer stop()
			c.note("Open this address in a browser. Ctrl-C stops the explorer.")
			say(c.stdout, "%s", server.URL())
			return server.Serve(ctx)
		},
	}
	cmd.Flags().IntVar(&port, "port", 0, "listen on the port `N` (default: any free one)")
	source.addTo(cmd, "the `STUDY` whose simulator the Verify button calls, and whose plugins --model may name")
	return cmd
}

// A pageSource reads a run for the explorer as query does, so that their answers agree.
type pageSource struct {
	flags   adviceFlags
	console *console
	// One plugin, which provides models, serves every reading.
	models     inverse.Catalog
	stopPlugin func()
	// last is the latest reading that the study was sound for.
	last *advice
}

// addTo gives a command those flags of query that bear on the answers.
func (p *pageSource) addTo(cmd *cobra.Command, studyUsage string) {
	var query cobra.Command
	p.flags.addTo(&query)
	for _, name := range []string{"confidence", "model", "transfer-from", "study"} {
		cmd.Flags().AddFlag(query.Flags().Lookup(name))
	}
	cmd.Flags().Lookup("study").Usage = studyUsage
}

func (p *pageSource) load(ctx context.Context, path string) (explorer.Run, error) {
	archive, stored, err := readWholeRun(path)
	run := explorer.Run{Archive: archive, Stored: stored, Confidence: p.flags.confidence}
	if err != nil || len(archive.Points()) == 0 {
		return run, err // there may be nothing to ask yet, but failures are worth seeing
	}
	a, err := p.open(ctx, path)
	if err != nil && p.last == nil {
		return run, err
	} else if err == nil {
		if p.stopPlugin == nil {
			if p.stopPlugin, err = a.startPlugin(ctx); err != nil {
				return run, err
			}
			p.models = a.options.Models
		}
		p.last = a
	}
	// A slip in the study, made since, concerns only Verify, which reads it anew.
	options := p.last.options
	if options.Models, options.Seed = p.models, stored.Seed; !slices.Equal(archive.Problem().Clauses(), p.last.archive.Problem().Clauses()) {
		options.Sources = nil // they are in the terms of the earlier problem
	}
	run.Advise = func(ctx context.Context) (*answer.Advisor, error) { return answer.NewAdvisor(ctx, archive, options) }
	if p.last.bridge != nil && p.last.bridge.study.CanEvaluate() {
		run.Verify = func(ctx context.Context, answer inverse.Answer, overhear func(string)) (moea.Solution, error) {
			a, err := p.open(ctx, path)
			if err != nil {
				return moea.Solution{}, err
			}
			a.overhear = overhear
			checks, err := a.check(ctx, []inverse.Answer{answer})
			if len(checks) == 0 {
				return moea.Solution{}, err
			}
			return checks[0].Actual, err
		}
	}
	return run, nil
}

// open sends what a verification prints to the notes, which leaves standard output to the address.
func (p *pageSource) open(ctx context.Context, path string) (*advice, error) {
	return p.flags.open(ctx, &console{stdout: p.console.stderr, stderr: p.console.stderr}, path)
}

func (p *pageSource) close() {
	if p.stopPlugin != nil {
		p.stopPlugin()
	}
}
