// Package cli is the paretogen command: a file for each subcommand, and the
// console that they print to.
package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/paretogen/paretogen/internal/suggest"
)

const (
	exitFailure     = 1
	exitUnmet       = 3
	exitInterrupted = 130 // as shells report Ctrl-C
)

// Main runs the command line args, which leave out the program's name, and returns the exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	defer surviveClosedPipes()()
	if terminalWidth(stdout) == 0 {
		stdout = pipeWriter{stdout}
	}
	c := &console{stdout: stdout, stderr: stderr}
	root := &cobra.Command{
		Use:   "paretogen",
		Short: "Find the trade-offs of a costly simulation in few calls, then ask for the one you want",
		Example: `  paretogen init bracket
  paretogen run bracket/study.yaml
  paretogen query bracket/study.db --weights mass=2,stiffness=1`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("paretogen {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(initCommand(c), runCommand(c), workerCommand(c), statusCommand(c), logCommand(c), exportCommand(c), queryCommand(c), predictCommand(c), explainCommand(c), densifyCommand(c), fitCommand(c), exploreCommand(c), reportCommand(c), learnCommand(c), suggestCommand(c), tellCommand(c), retractCommand(c), compareCommand(c), pluginCommand(c), linkCommand(c), versionCommand(c))
	addCompletions(root)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.Execute()
	if err == nil {
		return 0
	}
	message := strings.TrimSpace(err.Error())
	if fault, ok := errors.AsType[*fs.PathError](err); ok && fault.Error() == message {
		message = fmt.Sprintf("%s: %v", fault.Path, fault.Err) // without the system call's name
	}
	c.note("paretogen: %s", message)
	if errors.Is(err, errInterrupted) {
		return exitInterrupted
	}
	if _, unmet := errors.AsType[unmetError](err); unmet {
		return exitUnmet
	}
	return exitFailure
}

// An unmetError says that a command did its work, and that some answer is not what was asked for.
type unmetError string

func (e unmetError) Error() string { return string(e) }

func explainFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
		return fmt.Errorf("%w; %s", err, suggest.Fix("--"+unknown.GetSpecifiedName(), known))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s is %q; %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// oneArgument checks that a command is given exactly one argument, which what describes.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return fmt.Errorf("%s needs %s: %s", cmd.Name(), what, cmd.UseLine())
		case len(args) > 1:
			return fmt.Errorf("%s takes only %s, but was given %q; put quotes around anything that holds a space", cmd.Name(), what, args)
		}
		return nil
	}
}

func versionCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(c.stdout, "paretogen", version())
			return err
		},
	}
}

func version() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		release = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
