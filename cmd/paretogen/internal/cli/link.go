package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/link"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
)

func linkCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "link",
		Short: "Serve the Python package, over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return link.Serve(cmd.Context(), os.Stdin, c.stdout, func(ctx context.Context, s *study.Study, runPath string, note func(string, ...any)) (func(), error) {
				running, err := c.prepare(ctx, s, runPath, note)
				if err != nil {
					return nil, err
				}
				return running.close, nil
			})
		},
	}
}
