// Command studies repeats published experiments on inverse models and priors, and
// prints the results as Markdown. The flags of each study default to its paper's sizes.
//
//	go run ./examples/studies walkpull -seeds 3
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A study declares its flags, and returns the function that runs it.
type study func(flags *flag.FlagSet) func(ctx context.Context, out io.Writer) error

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "studies:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	studies := map[string]study{
		"supplychain": supplyChainStudy, "networks": networksStudy, "transfer": transferStudy,
		"autoencoder": autoencoderStudy, "walkpull": walkPullStudy, "learners": learnersStudy, "rfiea": rfieaStudy,
	}
	if len(args) == 0 || studies[args[0]] == nil {
		return fmt.Errorf("name a study first: %s; add -h for its flags", strings.Join(slices.Sorted(maps.Keys(studies)), ", "))
	}
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	start := studies[args[0]](flags)
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; separate the items of a list with commas", flags.Arg(0))
	}
	fmt.Fprintf(out, "\n# %s\n", strings.Join(args, " "))
	return start(ctx, out)
}

// count declares a flag for a positive number.
func count(flags *flag.FlagSet, name string, value int, usage string) *int {
	flags.Func(name, fmt.Sprintf("%s (default %d)", usage, value), func(text string) (err error) {
		value, err = positive(text)
		return err
	})
	return &value
}

// list declares a flag for items between commas, whose default is text.
func list[T any](flags *flag.FlagSet, name, text, usage string, parse func(string) (T, error)) *[]T {
	var items []T
	set := func(text string) error {
		items = nil
		for word := range strings.SplitSeq(text, ",") {
			item, err := parse(strings.TrimSpace(word))
			if err != nil {
				return err
			}
			items = append(items, item)
		}
		return nil
	}
	if err := set(text); err != nil {
		panic(err)
	}
	flags.Func(name, fmt.Sprintf("%s (default %s)", usage, text), set)
	return &items
}

func positive(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("give a whole number from 1 up")
	}
	return n, nil
}

func oneOf(known ...string) func(string) (string, error) {
	return func(word string) (string, error) {
		if !slices.Contains(known, word) {
			return "", fmt.Errorf("choose from %s", strings.Join(known, ", "))
		}
		return word, nil
	}
}

// heading starts a Markdown table.
func heading(out io.Writer, title string, columns ...string) {
	fmt.Fprintf(out, "\n%s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func row(out io.Writer, cells ...string) { fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | ")) }

// A tally gathers each measure's value for every seed.
type tally map[string][]float64

func (t tally) add(measure string, value float64) { t[measure] = append(t[measure], value) }

func (t tally) median(measure string) float64 {
	values := slices.Sorted(slices.Values(t[measure]))
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// text returns the median to three digits, or a dash if nothing was measured.
func (t tally) text(measure string) string {
	if len(t[measure]) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3g", t.median(measure))
}

// gain returns how far one median lies above another, as a share of that.
func (t tally) gain(from, to string) float64 { return t.median(to)/t.median(from) - 1 }

// change shows two medians and the gain.
func (t tally) change(from, to string) string {
	return fmt.Sprintf("%s → %s (%+.0f%%)", t.text(from), t.text(to), 100*t.gain(from, to))
}
