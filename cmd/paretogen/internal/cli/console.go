package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/suggest"
	"github.com/paretogen/paretogen/moea"
)

// A console takes results on standard output and everything else on standard error.
type console struct{ stdout, stderr io.Writer }

func (c *console) note(format string, args ...any) { say(c.stderr, format, args...) }

// say writes a line of prose. Names and messages come from files and
// simulators, so all prose passes here to lose its control characters.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, table.Printable(fmt.Sprintf(format, args...)))
}

func (c *console) print(t table.Table, f format) error {
	switch f {
	case csvFormat:
		return t.WriteCSV(c.stdout)
	case jsonFormat:
		return t.WriteJSON(c.stdout)
	default:
		return t.WriteText(c.stdout, terminalWidth(c.stdout))
	}
}

// terminalWidth returns 0 unless w is a terminal.
func terminalWidth(w io.Writer) int {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// A format is the value of --format.
type format string

const (
	textFormat format = "table"
	csvFormat  format = "csv"
	jsonFormat format = "json"
)

var formats = []string{string(textFormat), string(csvFormat), string(jsonFormat)}

func (f *format) addTo(cmd *cobra.Command) {
	*f = textFormat
	cmd.Flags().Var(f, "format", "how to print designs")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return strings.Join(formats, "|") }

func (f *format) Set(text string) error {
	if text = strings.ToLower(text); !slices.Contains(formats, text) {
		return errors.New(suggest.Fix(text, formats))
	}
	*f = format(text)
	return nil
}

var shellSafe = regexp.MustCompile(`^[\pL\pN_./:=,+-]+$`)

// commandLine returns a paretogen command that can be pasted into a shell.
func commandLine(args ...string) string {
	line := "paretogen"
	for _, arg := range args {
		switch {
		case shellSafe.MatchString(arg):
			line += " " + arg
		case runtime.GOOS == "windows": // as PowerShell quotes
			line += " '" + strings.ReplaceAll(arg, "'", "''") + "'"
		default:
			line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return line
}

// counted returns "1 design" or "2 designs".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// listed joins the first few items.
func listed(items []string) string {
	const shown = 8
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// quantity spells an output's value with its unit, and with the digits that tell it from others.
func quantity(problem moea.Problem, name string, value float64, others ...float64) string {
	return table.Quantity(problem, name, table.Rounded(value, others...))
}
