package simulator

import (
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"syscall"
)

// signalWords matches the last words of a runtime that turns such a signal into an ordinary exit
// status: Python on Ctrl-C, and Python's subprocess.run on behalf of its child.
var signalWords = regexp.MustCompile(`(^|\n)(KeyboardInterrupt|\S*CalledProcessError: .* died with <Signals\.SIG(TERM|INT|HUP|KILL|QUIT|USR[12]|XCPU): \d+>\.)\s*$`)

// endedFromOutside reports whether a simulator's exit shows a signal that a person or a
// scheduler sends, as opposed to one that a fault raises, such as SIGSEGV or SIGFPE.
func endedFromOutside(exit error, stderr string) bool {
	var ended *exec.ExitError
	if !errors.As(exit, &ended) {
		return false
	}
	status, _ := ended.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return ShowsInterruption(-int(status.Signal()), "")
	}
	return ShowsInterruption(ended.ExitCode(), stderr)
}

// ShowsInterruption reports whether a process was ended from outside, by its last words and its exit code, which is -n after the signal n.
func ShowsInterruption(code int, words string) bool {
	// A shell passes on its child's signal n as 128+n, and Python's sys.exit(child.returncode) as 256-n.
	// The second is taken for two signals only, since -1 and -2 are everyday exit codes.
	return slices.Contains(outsideSignals(), syscall.Signal(-code)) ||
		slices.Contains(outsideSignals(), syscall.Signal(code-128)) ||
		slices.Contains([]syscall.Signal{syscall.SIGTERM, syscall.SIGKILL}, syscall.Signal(256-code)) ||
		signalWords.MatchString(words)
}
