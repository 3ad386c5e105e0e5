package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/results"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/sheet"
	"github.com/paretogen/paretogen/moea"
)

// tableFlags settle what a user's table may leave open. Every command that reads one has them.
type tableFlags struct{ options sheet.Options }

func (f *tableFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.options.Worksheet, "sheet", "", "read the worksheet `NAME`, if a workbook has several that fit")
	cmd.Flags().Func("decimal", "the table's decimal `MARK`, point or comma, if its numbers leave a doubt", func(text string) error {
		switch strings.ToLower(text) {
		case "point", ".":
			f.options.Decimal = '.'
		case "comma", ",":
			f.options.Decimal = ','
		default:
			return errors.New("give point or comma")
		}
		return nil
	})
}

// read reads a table that should have columns of these names.
func (f tableFlags) read(c *console, path string, names []string) (*sheet.Sheet, error) {
	f.options.Names = names
	s, err := sheet.Read(path, f.options)
	if err == nil {
		noteTable(c, s)
	}
	return s, err
}

// readFor reads a table that should have columns for a problem, however it spells its arrays.
func (f tableFlags) readFor(c *console, path string, problem moea.Problem, ignore ...string) (*sheet.Sheet, error) {
	f.options.Names = results.Names(problem)
	s, err := sheet.Read(path, f.options)
	if err != nil {
		return nil, err
	}
	defer noteTable(c, s)
	return s, results.Reshape(s, problem, splitNames(ignore, s.Columns)...)
}

func noteTable(c *console, s *sheet.Sheet) {
	for _, note := range s.Notes {
		c.note("%s: %s", s.Source, note)
	}
}
