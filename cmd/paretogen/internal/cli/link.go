package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/link"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/explain"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

func linkCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "link",
		Short: "Serve the Python package, over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return link.Serve(cmd.Context(), os.Stdin, c.stdout, link.Commands{
				Prepare: func(ctx context.Context, s *study.Study, o fingerprint.Opening) (runfile.Run, func(), error) {
					run, running, err := prepare(ctx, s, o)
					if err != nil {
						return run, nil, err
					}
					return run, running.close, nil
				},
				Explain: func(w io.Writer, archive *moea.Archive, report *explain.Report) error {
					return writeExplanation(&console{stdout: w, stderr: w}, archive, report)
				},
			})
		},
	}
}
