package simulator

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/paretogen/paretogen/moea"
)

const (
	maxLine    = 16 << 20  // bytes in a line of standard output: room for several arrays of moea.MaxSize
	maxLog     = 16 << 10  // bytes of log kept for an evaluation
	maxStderr  = 256 << 10 // bytes of standard error that are searched for the error above a backtrace
	maxMessage = 1 << 10   // bytes of the simulator's words quoted in an error

	maxContradictions = 1 << 10 // that are remembered of one process
)

// An output sorts what a process prints into an answer and a log, in bounded memory.
type output struct {
	problem    moea.Problem
	persistent bool
	keys       [][]byte // the ways in which an objective starts a member of an object

	// Each of these holds a token after its event.
	answered, garbled, overflowed, strayed chan struct{}

	mu          sync.Mutex
	partial     []byte // the unfinished line
	log, stderr tail
	answer      *answer
	hint        string // why a line that looked like an answer was none
	suspect     bool   // hint is about a garbled answer, which no mere progress line displaces
	spread      bool   // inside an object that is spread over lines
	overflow    bool
	// texts is nil, unless patterns are to read standard output and standard error, which are then all log.
	texts *[2]tail

	// From a persistent process's answer until its next design, further answers are surplus.
	current int // the evaluation that it was last given
	settled *answer
	surplus surplus
	// given holds the answers that echoed their ID, by which a late one is known. It is nil unless IDs are sent.
	given map[int]verdict
}

func newOutput(problem moea.Problem, persistent bool) *output {
	o := &output{
		problem: problem, persistent: persistent,
		log: tail{limit: maxLog}, stderr: tail{limit: maxStderr},
		answered: make(chan struct{}, 1), garbled: make(chan struct{}, 1), overflowed: make(chan struct{}, 1),
		strayed: make(chan struct{}, 1),
	}
	for _, name := range marks(problem) {
		o.keys = append(o.keys, []byte(`"`+name+`"`), []byte(`'`+name+`'`))
	}
	return o
}

func (o *output) writeStderr(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.log.add(data)
	if o.stderr.add(data); o.texts != nil {
		o.texts[1].add(data)
	}
}

func (o *output) writeStdout(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.texts != nil {
		o.log.add(data)
		o.texts[0].add(data)
		return
	}
	for len(data) > 0 && !o.overflow {
		// A carriage return also ends a line, since progress bars print no other.
		end := bytes.IndexAny(data, "\r\n")
		if end < 0 {
			end = len(data)
		}
		o.partial = append(o.partial, data[:end]...)
		switch {
		case len(o.partial) > maxLine:
			o.overflow = true
			notify(o.overflowed)
		case end < len(data):
			o.endLine()
			end++
		case o.persistent:
			// An answer with no newline would otherwise leave both sides waiting.
			if line := trim(o.partial); bytes.HasPrefix(line, []byte("{")) && bytes.HasSuffix(line, []byte("}")) {
				if _, err := parseObject(line); err == nil {
					o.endLine()
				}
			}
		}
		data = data[end:]
	}
}

// finish takes in a last line that has no newline.
func (o *output) finish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.overflow {
		o.endLine()
	}
}

func trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

func (o *output) endLine() {
	if line := trim(o.partial); len(line) > 0 && !o.accept(line) {
		o.log.addLine(o.partial)
	}
	o.partial = o.partial[:0]
}

// accept reports whether the line has become the answer.
func (o *output) accept(line []byte) bool {
	if line[0] != '{' {
		o.inspect(line, nil)
		return false
	}
	line = bytes.ToValidUTF8(line, []byte("\ufffd")) // a copy, which the answer may keep
	object, err := parseObject(line)
	if err != nil {
		o.inspect(line, err)
		return false
	}
	o.spread = false
	a := readAnswer(o.problem, object)
	switch {
	case a == nil:
		o.inspectObject(object)
		return false
	case o.isSurplus(a):
		return false
	case o.answer != nil && o.answer.reported:
		return false // numbers printed after an error are not to be trusted
	case o.answer != nil:
		o.log.addLine(excerpt(o.answer.line))
		a.displaced = o.answer.displaced
		if o.answer.err == nil && a.contradicts(o.answer.verdict()) {
			a.displaced = o.answer.line
		}
	}
	a.line, o.answer = line, a
	if o.persistent {
		o.settle(a)
	}
	return true
}

// inspect notes a line that is no JSON object but seems meant as an answer.
func (o *output) inspect(line []byte, syntax error) {
	o.spread = o.spread || string(line) == "{" || syntax != nil && line[len(line)-1] == ','
	spread := o.spread
	if line[len(line)-1] == '}' && (len(line) > 1 || o.partial[0] == '}') { // an indented brace closes an inner object
		o.spread = false
	}
	if !slices.ContainsFunc(o.keys, func(key []byte) bool { return bytes.Contains(line, key) }) &&
		(!spread || !bytes.HasPrefix(line, []byte(`"error"`))) {
		return
	}
	switch shown := clip(string(line), 200); {
	case spread:
		o.garble("the simulator printed JSON over several lines; print each answer on one line, without indentation")
	case syntax != nil:
		o.garble(fmt.Sprintf("the simulator's line %s is not valid JSON: %v", shown, syntax))
	case !o.suspect && bytes.ContainsRune(line, '{'):
		o.hint = fmt.Sprintf("the line %s was taken as log, since an answer is a JSON object alone on its line", shown)
	}
}

// inspectObject notes an object that names no objective.
func (o *output) inspectObject(object fields) {
	wanted, misspelt := marks(o.problem), false
	for _, mark := range wanted {
		for name := range object {
			misspelt = misspelt || strings.EqualFold(strings.TrimSpace(name), mark)
		}
	}
	hint := fmt.Sprintf("the simulator's last JSON line lacks %s; it gave %s", quoteAll(wanted), object.names())
	if misspelt {
		o.garble(hint)
	} else if !o.suspect {
		o.hint = hint
	}
}

func (o *output) garble(hint string) {
	o.hint, o.suspect = hint, true
	notify(o.garbled)
}

// listen starts a persistent process's next design, unless it has contradicted an earlier answer.
func (o *output) listen(id int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.overflow {
		o.endLine()
	}
	if len(o.surplus.contradicted) > 0 {
		return false
	}
	o.current, o.settled, o.hint, o.suspect, o.spread = id, nil, "", false, false
	o.surplus.results = 0
	select {
	case <-o.garbled:
	default:
	}
	return true
}

// take returns what has been printed since it was last called.
func (o *output) take() report {
	o.mu.Lock()
	defer o.mu.Unlock()
	r := report{answer: o.answer, log: o.log.take(), stderr: o.stderr.take(), hint: o.hint, overflow: o.overflow}
	o.answer = nil
	return r
}

func notify(event chan struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}

// A tail keeps the last bytes that were added to it.
type tail struct {
	limit int
	data  []byte
}

func (t *tail) add(data []byte) {
	t.data = append(t.data, data[max(0, len(data)-t.limit):]...)
	if len(t.data) > 2*t.limit {
		t.data = append(t.data[:0], t.data[len(t.data)-t.limit:]...)
	}
}

func (t *tail) addLine(line []byte) {
	t.add(line)
	t.add([]byte{'\n'})
}

func (t *tail) take() string {
	text := strings.ToValidUTF8(string(t.data[max(0, len(t.data)-t.limit):]), "?")
	t.data = t.data[:0]
	return text
}
