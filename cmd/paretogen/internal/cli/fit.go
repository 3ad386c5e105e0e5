package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
)

func fitCommand(c *console) *cobra.Command {
	var out, model string
	cmd := &cobra.Command{
		Use:   "fit RUN",
		Short: "Save a run's fitted models in a file that answers on its own",
		Long: `Fit a run's models and save them. Query, predict and densify take that file in place of
the run, and give the same answers without fitting. So does the Go package modelfile.`,
		Example: "  paretogen fit study.db --out study.model\n  paretogen query study.model --best mass",
		Args:    oneArgument("a run file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := cmp.Or(out, strings.TrimSuffix(args[0], filepath.Ext(args[0]))+".model")
			archive, run, err := readAnswerable(c, args[0])
			if err != nil {
				return err
			}
			advisor, err := answer.NewAdvisor(cmd.Context(), archive, inverse.AdvisorOptions{Seed: run.Seed, Model: model})
			if err == nil {
				err = modelfile.SaveWithChoices(path, advisor, run.Choices)
			}
			if err != nil {
				return fmt.Errorf("cannot save the models of %s: %w", args[0], err)
			}
			say(c.stdout, "Saved the models of %s in %s.\n%s", counted(archive.Len(), "evaluation"), path, invitation(archive, path))
			return nil
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "write the `FILE` (default: RUN with the extension .model)")
	addModelFlag(cmd, &model)
	return cmd
}

// openSaved is open for a model file.
func (f *adviceFlags) openSaved(ctx context.Context, c *console, path string) (*advice, error) {
	switch {
	case f.verify || f.repeats > 0:
		return nil, errors.New("--verify adds its results to a run, and a model file is none; give the run file")
	case f.model != inverse.Auto || len(f.sources) > 0 || f.study != "":
		return nil, errors.New("a model file holds the models that it answers with; for --model, --transfer-from or --study, give the run file")
	}
	advisor, err := modelfile.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	return &advice{adviceFlags: f, console: c, path: path, archive: advisor.Archive(), saved: advisor}, nil
}
