package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/paretogen/paretogen/moea"
)

const (
	// Off a terminal, a line is written at each tenth of the budget but no sooner
	// than minLineGap after the last, and in any case after maxLineGap.
	minLineGap = time.Second
	maxLineGap = time.Minute
	// failuresAnnounced is how many failures are shown as they happen.
	failuresAnnounced = 3
)

// A tally counts simulator calls.
type tally struct{ calls, failures int }

func tallyOf(solutions []moea.Solution) tally {
	var t tally
	for _, s := range solutions {
		t.add(s)
	}
	return t
}

func (t *tally) add(s moea.Solution) {
	if s.Operator != moea.ImportedOperator {
		t.calls++
	}
	if s.Status != moea.OK {
		t.failures++
	}
}

// A progress shows how far a run is: as a bar on a terminal, and otherwise as occasional lines.
type progress struct {
	budget  int
	before  tally
	started time.Time
	bars    *mpb.Progress // nil off a terminal
	bar     *mpb.Bar

	writing sync.Mutex
	out     io.Writer

	counting sync.Mutex // the bar reads now from its own goroutine
	now      tally

	lineAt    time.Time
	lineCalls int
}

func startProgress(w io.Writer, before tally, budget int) *progress {
	p := &progress{budget: budget, before: before, now: before, out: w, started: time.Now(), lineAt: time.Now(), lineCalls: before.calls}
	if terminalWidth(w) > 0 && before.calls < budget {
		p.bars = mpb.New(mpb.WithOutput(w))
		p.bar = p.bars.AddBar(int64(budget), mpb.BarWidth(30),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return p.status() })))
		p.bar.SetCurrent(int64(before.calls))
	}
	return p
}

func (p *progress) observe(event moea.Event) {
	p.counting.Lock()
	p.now.add(event.Solution)
	now := p.now
	p.counting.Unlock()

	if s := event.Solution; s.Status != moea.OK && now.failures-p.before.failures <= failuresAnnounced {
		p.note("Evaluation %d %s", s.ID, describeFailure(s))
	}
	if p.bar != nil {
		p.bar.SetCurrent(int64(now.calls))
		return
	}
	gap, newTenth := time.Since(p.lineAt), 10*now.calls/p.budget > 10*p.lineCalls/p.budget
	if gap >= maxLineGap || newTenth && gap >= minLineGap || now.calls == p.budget {
		p.lineAt, p.lineCalls = time.Now(), now.calls
		p.note("%s", p.status())
	}
}

func (p *progress) status() string {
	p.counting.Lock()
	now := p.now
	p.counting.Unlock()

	text := fmt.Sprintf("%d/%d evaluations", now.calls, p.budget)
	if now.failures > 0 {
		text += fmt.Sprintf(", %d failed", now.failures)
	}
	elapsed := time.Since(p.started)
	text += fmt.Sprintf(", %v", elapsed.Round(time.Second))
	if done, left := now.calls-p.before.calls, p.budget-now.calls; done > 0 && left > 0 {
		text += fmt.Sprintf(", about %v left", (elapsed / time.Duration(done) * time.Duration(left)).Round(time.Second))
	}
	return text
}

// note writes a line, above the bar if there is one. It is safe for concurrent use.
func (p *progress) note(format string, args ...any) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.bars != nil {
		say(p.bars, format, args...)
	} else {
		say(p.out, format, args...)
	}
}

// stop leaves the bar as it stands.
func (p *progress) stop() {
	if p.bars != nil {
		p.bar.Abort(false)
		p.bars.Wait()
	}
}
