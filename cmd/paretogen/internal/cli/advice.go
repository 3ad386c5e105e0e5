package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/internal/parallel"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// adviceFlags are those that query, predict and densify share.
type adviceFlags struct {
	model, study string
	sources      []string
	verify       bool
	byCase       bool
	repeats      int // 0 unless given
	confidence   float64
	format       format
	given        givenFlag
}

func (f *adviceFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.confidence = inverse.DefaultConfidence
	confidenceUsage := fmt.Sprintf("the probability `P` with which an answer meets constraints and limits (default %v)", f.confidence)
	flags.Func("confidence", confidenceUsage, func(text string) (err error) {
		if f.confidence, err = table.ParseNumber(text); err != nil || f.confidence <= 0 || f.confidence >= 1 {
			return errors.New("give a probability between 0 and 1, such as 0.95")
		}
		return nil
	})
	addModelFlag(cmd, &f.model)
	flags.StringArrayVar(&f.sources, "transfer-from", nil, "also learn from the `RUN` of a related problem; may be repeated")
	flags.StringVar(&f.study, "study", "", "the `STUDY` whose simulator --verify calls, and whose plugins --model may name")
	flags.BoolVar(&f.verify, "verify", false, "evaluate the answers, add them to the run, and show predicted against actual")
	flags.Func("repeats", "with --verify on a noisy run, evaluate each answer `N` times (default 1)", func(text string) (err error) {
		if f.repeats, err = strconv.Atoi(text); err != nil || f.repeats < 1 || f.repeats > maxRepeats {
			return fmt.Errorf("give a whole number from 1 to %d", maxRepeats)
		}
		return nil
	})
	flags.BoolVar(&f.byCase, "by-case", false, "print each answer's values in every case")
	f.given.addTo(cmd)
	f.format.addTo(cmd)
}

func addModelFlag(cmd *cobra.Command, model *string) {
	cmd.Flags().StringVar(model, "model", inverse.Auto, "the inverse model's `NAME`: "+strings.Join(modelNames(), ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("model", cobra.FixedCompletions(modelNames(), cobra.ShellCompDirectiveNoFileComp)))
}

func modelNames() []string { return append([]string{inverse.Auto}, inverse.Builtin().Names()...) }

// An advice is a run that is ready to be asked, with everything that the flags name already checked.
type advice struct {
	*adviceFlags
	console *console
	path    string
	archive *moea.Archive // of calls, if the run has cases or levels
	options inverse.AdvisorOptions
	saved   *answer.Advisor // nil unless the path is a model file
	bridge  *bridge         // nil without a study
	// overhear, if set, is told why a verification is waiting.
	overhear func(message string)
	// limits are what --verify holds the answers to: the problem's constraints, and then those that were asked.
	limits []moea.Constraint
	// asked holds the limits and tolerances of the flags.
	asked inverse.Query
	// ownDesigns says that the user gave the designs, so that asking again gives no others.
	ownDesigns bool
	// pluginStudy is the study, if the model is one of its plugins.
	pluginStudy *study.Study
}

// problem returns that of the answers, which are designs.
func (a *advice) problem() moea.Problem { return a.archive.Problem().OfDesigns() }

func (f *adviceFlags) open(ctx context.Context, c *console, path string) (*advice, error) {
	if modelfile.Is(path) {
		return f.openSaved(ctx, c, path)
	}
	if f.verify && f.study == "" {
		return nil, errors.New("--verify needs --study STUDY to say which simulator to call: a run file is data, and holds no command")
	}
	archive, run, err := readAnswerable(c, path)
	if err != nil {
		return nil, err
	}
	if f.repeats > 0 && !f.verify {
		return nil, errors.New("--repeats goes with --verify")
	}
	if f.repeats > 1 && !archive.Problem().Noisy {
		return nil, fmt.Errorf("%s is not noisy, so repeats would give the same values; if it is, put `noisy: true` in its study and run that again", path)
	}
	a := &advice{adviceFlags: f, console: c, path: path, archive: archive, options: inverse.AdvisorOptions{Seed: run.Seed, Model: f.model}}
	for _, sourcePath := range f.sources {
		source, _, err := readRun(sourcePath)
		if err != nil {
			return nil, fmt.Errorf("--transfer-from: %w", err)
		}
		task, err := inverse.NewSourceTask(sourcePath, archive.Problem(), source)
		if err != nil {
			return nil, fmt.Errorf("--transfer-from: %w", err)
		}
		a.options.Sources = append(a.options.Sources, task)
	}
	var s *study.Study
	if f.study != "" {
		if s, err = study.LoadDefinition(f.study); err != nil {
			return nil, err
		}
		if a.bridge, err = newBridge(archive.Problem(), s); err != nil {
			return nil, fmt.Errorf("%s does not fit %s: %w; `learn --study` makes a run that does", f.study, path, err)
		}
		a.options.Round = a.bridge.rounding()
	}
	return a, a.checkModel(s)
}

// give fits the models, asks them, and prints the answers.
func (a *advice) give(ctx context.Context, ask func(context.Context, *answer.Advisor) ([]inverse.Answer, error)) error {
	if err := checkByCase(a.byCase, a.archive, a.path); err != nil {
		return err
	}
	stopPlugin, err := a.startPlugin(ctx)
	if err != nil {
		return err
	}
	defer stopPlugin()
	advisor := a.saved
	if advisor == nil {
		if advisor, err = answer.NewAdvisor(ctx, a.archive, a.options); err != nil {
			return err
		}
	}
	answers, err := ask(ctx, advisor)
	if err != nil {
		return err
	}
	if len(a.sources) > 0 && advisor.Model() != "" {
		a.console.note("Answering with the model %s, given %s.", advisor.Model(), counted(len(a.sources), "related run"))
	}
	defer noteAnswers(a.console, answers)
	if err := a.addDetails(advisor, answers); err != nil {
		return err
	}
	defer a.notePredictedBaseline(answers)
	a.noteUnseen()
	if a.verify && len(answers) > 0 {
		_, err := a.check(ctx, answers)
		return err
	}
	defer a.noteForbidden(answers)
	checks := lists.Map(answers, func(answer inverse.Answer) table.Check { return table.Check{Answer: answer} })
	return a.show(table.Answers(a.problem(), answers, len(a.asked.Tolerance) > 0), a.archive, checks)
}

// addDetails predicts the cases of the answers that came without them, as those of Densify do, and their arrays if those are to be shown.
func (a *advice) addDetails(advisor *answer.Advisor, answers []inverse.Answer) error {
	cases, curves := len(a.archive.Stages().Cases) > 1, a.verify && a.problem().ArrayNames() != nil
	return parallel.For(len(answers), func(i int) error {
		own := &answers[i]
		if (!cases || own.Cases != nil) && (!curves || own.Curves != nil) {
			return nil
		}
		whole, err := advisor.Predict(own.X, inverse.Query{})
		own.Cases, own.Governing, own.Leading = whole.Cases, whole.Governing, whole.Leading
		if curves {
			own.Curves = whole.Curves
			return err
		}
		for c := range own.Cases {
			own.Cases[c].Curves = nil
		}
		return err
	})
}

// casesShown is the most that follow a single answer unless they are asked for.
const casesShown = 12

// show prints the table of some answers, or that of their cases, or for a person who reads a single answer both.
func (a *advice) show(t table.Table, calls *moea.Archive, checks []table.Check) error {
	single := len(checks) == 1 && a.format == textFormat
	if a.byCase && !single {
		return a.console.print(table.ByCase(calls, checks, false).Among(calls, a.limits...), a.format)
	}
	if err := a.console.print(t.Among(calls.Designs(), a.limits...), a.format); err != nil || !single || checks[0].Cases == nil {
		return err
	}
	if cases := len(checks[0].Cases); cases > casesShown && !a.byCase {
		a.console.note("--by-case shows the values in each of the %d cases.", cases)
		return nil
	}
	say(a.console.stdout, "")
	return a.console.print(table.ByCase(calls, checks, true).Among(calls, a.limits...), a.format)
}
