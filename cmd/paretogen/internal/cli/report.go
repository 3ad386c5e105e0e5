package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/explorer"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/picture"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse/answer"
)

const defaultReported = 400

type reportFlags struct {
	out    string
	n      int
	source pageSource
}

func reportCommand(c *console) *cobra.Command {
	f := reportFlags{source: pageSource{console: c}}
	cmd := &cobra.Command{
		Use:   "report RUN --out FILE",
		Short: "Write the explorer as one offline file, or the front as a picture",
		Long: `Write the explorer as one HTML file to pass on. Its sliders, limits, pins and downloads work
with no server. If FILE ends in .png or .svg, draw the front instead, with the curves,
the cases and the gain on the baseline of a balanced design.`,
		Example: "  paretogen report study.db --out report.html\n  paretogen report study.db --out front.png",
		Args:    oneArgument("a run file"),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "the `FILE` to write, ending in .html, .png or .svg")
	cmd.Flags().IntVarP(&f.n, "number", "n", defaultReported, "put `N` predicted designs in an HTML report")
	f.source.addTo(cmd, "the `STUDY` whose plugins --model may name")
	return cmd
}

func (f *reportFlags) run(ctx context.Context, c *console, path string) error {
	if f.n < 0 || f.n > answer.MaxDensify {
		return fmt.Errorf("-n is %d; give a number from 0 to %d", f.n, answer.MaxDensify)
	}
	if out, err := os.Stat(f.out); err == nil {
		if run, err := os.Stat(path); err == nil && os.SameFile(out, run) {
			return fmt.Errorf("--out is the run file %s itself; choose another name", path)
		}
	}
	// The whole is made first, so that a failure leaves an earlier report as it was.
	var content bytes.Buffer
	if err := f.write(ctx, &content, path); err != nil {
		return err
	}
	if err := os.WriteFile(f.out, content.Bytes(), 0o666); err != nil {
		return err
	}
	c.note("Wrote %s.", f.out)
	return nil
}

func (f *reportFlags) write(ctx context.Context, w io.Writer, path string) error {
	extension := strings.ToLower(filepath.Ext(f.out))
	if format, found := map[string]picture.Format{".png": picture.PNG, ".svg": picture.SVG}[extension]; found {
		archive, seed, err := readRun(path)
		if err != nil {
			return err
		}
		return picture.Write(ctx, w, paretogen.NewResult(archive, seed), format)
	}
	if extension != ".html" && extension != ".htm" {
		return fmt.Errorf("--out is %q; give a file that ends in .html, .png or .svg, such as report.html", f.out)
	}
	defer f.source.close()
	inUse := runfile.InUse(path)
	run, err := f.source.load(ctx, path)
	if err != nil {
		return err
	}
	return explorer.WriteReport(ctx, w, run, inUse, f.n)
}
