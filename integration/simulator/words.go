package simulator

import (
	"regexp"
	"slices"
	"strings"
)

// A solver's last words are seldom its error, since most runtimes follow that with a backtrace.
var (
	// frameLine matches the lines of a backtrace in Java, Node.js, Go, Rust, Julia, gfortran, Intel Fortran and gdb's style, and what they print around one.
	frameLine = regexp.MustCompile(`^(\s+at \S|\s*\.\.\. \d+ more$|\s*#\d+\s+(0x|\S+::)|\s+\d+: \S+(::|$)|\s*\[\d+\] \S|\s+@ \S|\t\S+\.(go|s):\d+|` +
		`goroutine \d+ .*\[.*\]:$|created by \S|(?i:.*\b(backtrace|stacktrace)( for this error)?:)$|note: .*RUST_BACKTRACE|Node\.js v\d|exit status \d+$|` +
		`Image\s+PC\s+Routine|\S+\s+[0-9A-F]{16}\s|During handling of the above|The above exception was)`)
	goSource = regexp.MustCompile(`^\t\S+\.(go|s):\d+`)
	// errorLine matches the start of an error's message.
	errorLine = regexp.MustCompile(`^[\s*!>%-]*((?i:(error|fatal|panic)\b)|Exception in thread|Caused by:|Program received signal|terminate called|forrtl: )|` +
		`^[\w.]*(Error|Exception)(:|$)|\b(ERROR|FATAL)\b|(?i:runtime error:|: (fatal )?error:)|\bAssertion .* failed|\bpanicked at `)
	// residualLine matches a measurement that has the name of an error.
	residualLine = regexp.MustCompile(`(?i)\berror( \w+)?\s*(=|:?\s*[-+]?\d*\.\d)`)
	// relayLine matches the error with which a wrapper only passes on that of its solver.
	relayLine = regexp.MustCompile(`^\S*CalledProcessError: `)
)

// words are what a solver printed, without backtraces.
type words struct {
	// lines has an empty one where a paragraph ends.
	lines []string
	// fault is the line on which its last error starts, or -1.
	fault int
}

func wordsOf(text string) words {
	w := words{fault: -1}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	traceback := false // Python's frames are indented, and its error follows them
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		raised := traceback && line != "" && line[0] != ' '
		traceback = traceback && !raised || strings.HasPrefix(line, "Traceback (most recent call last)")
		if traceback || frameLine.MatchString(line) || i+1 < len(lines) && goSource.MatchString(lines[i+1]) {
			line = ""
		}
		isError := raised || errorLine.MatchString(line) && !residualLine.MatchString(line)
		if isError && line != "" && (w.fault < 0 || !relayLine.MatchString(line)) {
			w.fault = len(w.lines)
		}
		w.lines = append(w.lines, strings.TrimSpace(line))
	}
	return w
}

// linesQuoted bounds the solver's lines in a message.
const linesQuoted = 5

// message returns the solver's error on one line, or "" if it shows none.
func (w words) message() string {
	if w.fault < 0 {
		return ""
	}
	return clip(strings.Join(w.paragraph(), " "), maxMessage)
}

func (w words) paragraph() []string {
	lines := w.lines[w.fault:min(w.fault+linesQuoted, len(w.lines))]
	if end := slices.Index(lines, ""); end >= 0 {
		return lines[:end]
	}
	return lines
}

// String returns the error and then the very last line, in case the error was not the fatal one. Without an error it returns the last few lines.
func (w words) String() string {
	if w.fault < 0 {
		return lastOf(w.lines, linesQuoted)
	}
	return strings.TrimSpace(w.message() + "\n" + lastOf(w.lines[w.fault+len(w.paragraph()):], 1))
}

// ending is String for a report, whose earlier paragraphs are results.
func (w words) ending() string {
	text := strings.TrimSpace(strings.Join(w.lines, "\n"))
	last := wordsOf(text[strings.LastIndex("\n\n"+text, "\n\n"):])
	if last.fault < 0 && w.fault >= 0 {
		return w.String()
	}
	return last.String()
}

func lastOf(lines []string, count int) string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" })
	text := strings.Join(lines[max(0, len(lines)-count):], "\n")
	return strings.ToValidUTF8(text[max(0, len(text)-maxMessage):], "")
}
