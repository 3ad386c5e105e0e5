//go:build unix

package simulator_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/paretogen/paretogen/integration/simulator"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/runner"
)

const progress = `out {"f": 99, "g": 99}` + "\n"

// doubted returns the evaluations that the errors put in doubt.
func doubted(errs ...error) (ids []int) {
	for _, err := range errs {
		var doubt *runner.DoubtError
		if joined, many := err.(interface{ Unwrap() []error }); many {
			ids = append(ids, doubted(joined.Unwrap()...)...)
		} else if errors.As(err, &doubt) {
			ids = append(ids, doubt.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// runUntilDoubt evaluates up to n designs and closes. It returns those in doubt, and those left with a wrong verdict.
func runUntilDoubt(t *testing.T, config simulator.Config, n int) (inDoubt, wrong []int) {
	t.Helper()
	config.Persistent = true
	e := open(t, problem, config)
	var stop error
	for id := 1; id <= n && stop == nil; id++ {
		if outcome, err := evaluate(e, trial(id)); errors.Is(err, moea.ErrAbort) {
			stop = err
		} else if err != nil || outcome.F[0] != float64(id) {
			wrong = append(wrong, id)
		}
	}
	inDoubt = doubted(stop, e.Close())
	return inDoubt, slices.DeleteFunc(wrong, func(id int) bool { return slices.Contains(inDoubt, id) })
}

func TestAContradictedAnswerIsTakenBack(t *testing.T) {
	for name, c := range map[string]struct {
		steps []string
		want  []int
	}{
		"at once":           {[]string{"at 2 " + progress, reply}, []int{2}},
		"after much work":   {[]string{"at 3 " + progress, "at 3 " + progress, "at 3 sleep 500", "at 3 " + reply, reply}, []int{3}},
		"the last design":   {[]string{"at 4 " + progress, "sleep 20", reply}, []int{4}},
		"then an exit":      {[]string{"at 2 " + progress, reply, "exit 0"}, []int{2}},
		"then a crash":      {[]string{"at 4 " + progress, reply, "at 4 exit 3"}, []int{4}},
		"by an error":       {[]string{"at 2 " + progress, `at 2 out {"error": "diverged"}` + "\n", "at 1 " + reply}, []int{2}},
		"an incomplete one": {[]string{`at 2 out {"f": 99}` + "\n", reply}, []int{2}},
		"a mere repeat":     {[]string{reply, reply}, nil},
		"a slow exit":       {[]string{reply, "eof", "sleep 60000"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, wrong := runUntilDoubt(t, simulator.Config{Command: command(c.steps...)}, 4); !slices.Equal(got, c.want) || len(wrong) > 0 {
				t.Errorf("%v are in doubt, want %v; %v stay wrong", got, c.want, wrong)
			}
		})
	}
}

func TestAnAnswerIsInDoubtIfTheSimulatorNeverReadsOn(t *testing.T) {
	for _, timeout := range []bool{true, false} {
		e := open(t, problem, simulator.Config{Command: command(progress, "sleep 60000"), Persistent: true})
		if _, err := evaluate(e, trial(1)); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		if timeout {
			ctx, cancel = context.WithTimeout(ctx, 300*time.Millisecond)
		}
		defer cancel()
		if !timeout {
			time.AfterFunc(300*time.Millisecond, cancel)
		}
		_, err := e.Evaluate(ctx, trial(2))
		if got := doubted(err, e.Close()); !slices.Equal(got, []int{1}) || errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%v are in doubt, and the call gave %v", got, err)
		}
	}
}

func TestOneContradictionPutsOtherUnfinishedAnswersInDoubt(t *testing.T) {
	t.Parallel()
	e := open(t, problem, simulator.Config{Dir: t.TempDir(), Persistent: true, Command: command(
		"touch $X", "await 1", "await 2", progress, "at 2 sleep 60000", reply)})
	errs := make(chan error)
	for id := 1; id <= 2; id++ {
		go func() {
			_, err := evaluate(e, trial(id))
			errs <- err
		}()
	}
	if got := doubted(<-errs, <-errs, e.Close()); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("%v are in doubt", got)
	}
}

// Through cat, as through ssh, a design is read before the previous one is finished.
func TestShiftedAnswersOfASimulatorThatReadsAheadAreTakenBack(t *testing.T) {
	// With a pause after each reply, a design is taken on before the next line contradicts that reply.
	const pause = "sleep 50"
	for name, c := range map[string]struct {
		steps   []string
		designs int
	}{
		"quick":                      {[]string{progress, "sleep 30", reply}, 4},
		"slow":                       {[]string{progress, "sleep 2500", reply}, 4},
		"with a repeat at the end":   {[]string{progress, pause, reply, pause}, 3},
		"stopped before it has done": {[]string{progress, pause, "at 3 sleep 60000", reply, pause}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			piped := append([]string{"sh", "-c", `cat | "$@"`, "sh"}, command(c.steps...)...)
			if inDoubt, wrong := runUntilDoubt(t, simulator.Config{Command: piped}, c.designs); len(inDoubt) == 0 || len(wrong) > 0 {
				t.Errorf("%v are in doubt, and %v stay wrong", inDoubt, wrong)
			}
		})
	}
}

func TestAnEchoedIDTiesALateAnswerToItsDesign(t *testing.T) {
	echo := func(f string) string { return fmt.Sprintf(`out {"f": %s, "g": 0, "PARETOGEN_ID": $X}`+"\n", f) }
	for name, c := range map[string]struct {
		steps []string
		want  []int
	}{
		"contradiction": {[]string{"at 2 " + echo("99"), "sleep 50", echo("$X")}, []int{2}},
		"repeat":        {[]string{echo("$X"), "sleep 50", echo("$X")}, nil},
	} {
		piped := append([]string{"sh", "-c", `cat | "$@"`, "sh"}, command(c.steps...)...)
		if got, wrong := runUntilDoubt(t, simulator.Config{Command: piped, SendIDs: true}, 5); !slices.Equal(got, c.want) || len(wrong) > 0 {
			t.Errorf("%s: %v are in doubt, want %v; %v stay wrong", name, got, c.want, wrong)
		}
	}
	e := open(t, problem, simulator.Config{Command: command(echo("1")), Persistent: true, SendIDs: true})
	_, err := evaluate(e, moea.Trial{ID: 1, X: []float64{7}})
	if wantError(t, err, "evaluation 1 has the PARETOGEN_ID 7"); !errors.Is(err, moea.ErrAbort) {
		t.Errorf("got %v", err)
	}
}
