package plugins

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"sync"
)

const (
	keptLines = 20
	maxLine   = 8 << 10 // bytes, after which a line is broken; a handshake with a certificate fits
	maxQuoted = 500     // bytes of a plugin's words in a message
)

// handshakePattern is not anchored, since earlier output may have left its line unfinished.
var handshakePattern = regexp.MustCompile(`\d\|(\d+)\|(?:unix|tcp)\|.*`)

// An output sorts what a process prints into its handshake and a log, in bounded memory.
type output struct {
	handshake chan string // gets at most one line

	mutex    sync.Mutex
	declared string // the handshake's protocol version
	recent   []string
	log      func(string)
}

func newOutput() *output { return &output{handshake: make(chan string, 1)} }

func (o *output) add(line string, mayBeHandshake bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if mayBeHandshake && o.declared == "" {
		if match := handshakePattern.FindStringSubmatch(line); match != nil {
			o.handshake <- match[0]
			o.declared, line = match[1], strings.TrimSuffix(line, match[0])
		}
	}
	if strings.TrimSpace(line) == "" {
		return
	}
	o.recent = append(o.recent[max(len(o.recent)+1-keptLines, 0):], line)
	if o.log != nil {
		o.log(line)
	}
}

// forward gives log the recent lines and all later ones.
func (o *output) forward(log func(string)) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.log = log; log != nil {
		for _, line := range o.recent {
			log(line)
		}
		o.recent = nil
	}
}

func (o *output) version() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.declared
}

func (o *output) last() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.recent) == 0 {
		return ""
	}
	return clip(o.recent[len(o.recent)-1])
}

// quote returns the recent lines as the end of an error message.
func (o *output) quote() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.recent) == 0 {
		return ""
	}
	text := "\nIts output ends:"
	for _, line := range o.recent {
		text += "\n  | " + clip(line)
	}
	return text
}

func clip(text string) string {
	if len(text) > maxQuoted {
		text = text[:maxQuoted] + "..."
	}
	return strings.ToValidUTF8(text, "?")
}

// A stream cuts one source of output into lines.
type stream struct {
	output   *output
	isStdout bool
	partial  []byte
}

func (o *output) stream(isStdout bool) *stream { return &stream{output: o, isStdout: isStdout} }

func (s *stream) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if s.partial = append(s.partial, piece...); piece[len(piece)-1] == '\n' || len(s.partial) > maxLine {
			s.flush()
		}
	}
	return len(data), nil
}

func (s *stream) flush() {
	s.output.add(strings.TrimRight(string(s.partial), "\r\n"), s.isStdout)
	s.partial = s.partial[:0]
}

// A handshakeReader is the standard output that go-plugin sees: the handshake alone.
type handshakeReader struct {
	line <-chan string
	rest io.Reader
}

func (r *handshakeReader) Read(buffer []byte) (int, error) {
	if r.rest == nil {
		r.rest = strings.NewReader(<-r.line)
	}
	return r.rest.Read(buffer)
}
