package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/fingerprint"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/link"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/runfile"
)

func linkCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "link",
		Short: "Serve the Python package, over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return link.Serve(cmd.Context(), os.Stdin, c.stdout, func(ctx context.Context, s *study.Study, o fingerprint.Opening) (runfile.Run, func(), error) {
				run, running, err := prepare(ctx, s, o)
				if err != nil {
					return run, nil, err
				}
				return run, running.close, nil
			})
		},
	}
}
