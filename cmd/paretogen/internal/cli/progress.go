package cli

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

const (
	// Off a terminal, a line is written at each tenth of the budget but no sooner
	// than minLineGap after the last, and in any case after maxLineGap.
	minLineGap = time.Second
	maxLineGap = time.Minute
	// failuresAnnounced is how many different failures are shown as they happen.
	failuresAnnounced = 3
)

// A progress shows how far a run is: as a bar on a terminal, and otherwise as occasional lines.
type progress struct {
	overhear func(message string) // if set, is also told of outages and hints
	budget   int
	before   status.Tally
	started  time.Time
	bar      *mpb.Bar // nil off a terminal

	writing sync.Mutex
	out     io.Writer
	bars    *mpb.Progress // nil unless the bar is being drawn

	counting sync.Mutex // the bar reads now from its own goroutine
	now      status.Tally

	lineAt    time.Time
	lineCalls int
	announced []string
}

// start begins to show a run that has already made some calls. Notes may come before it.
func (p *progress) start(before status.Tally, budget int) {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.budget, p.before, p.now, p.lineCalls = budget, before, before, before.Calls
	p.started, p.lineAt = time.Now(), time.Now()
	if terminalWidth(p.out) > 0 && before.Calls < budget {
		p.bars = mpb.New(mpb.WithOutput(p.out))
		p.bar = p.bars.AddBar(int64(budget), mpb.BarWidth(30),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return p.status() })))
		p.bar.SetCurrent(int64(before.Calls))
	}
}

func (p *progress) observe(event moea.Event) {
	p.counting.Lock()
	p.now.Add(event.Solution)
	// The difference is that of failures which have been taken back.
	if taken := p.now.Calls - event.Archive.Calls(); taken > 0 {
		p.now = status.Tally{Calls: p.now.Calls - taken, Failures: max(p.now.Failures-taken, 0)}
	}
	now := p.now
	p.counting.Unlock()

	if s := event.Solution; s.Status != moea.OK && s.Origin != record.Imported && len(p.announced) < failuresAnnounced {
		if failure := describeFailure(s); !slices.Contains(p.announced, failure) {
			p.announced = append(p.announced, failure)
			p.note("Evaluation %d %s", s.ID, failure)
		}
	}
	if p.bar != nil {
		p.bar.SetCurrent(int64(now.Calls))
		return
	}
	gap, newTenth := time.Since(p.lineAt), 10*now.Calls/p.budget > 10*p.lineCalls/p.budget
	if gap >= maxLineGap || newTenth && gap >= minLineGap || now.Calls == p.budget {
		p.lineAt, p.lineCalls = time.Now(), now.Calls
		p.note("%s", p.status())
	}
}

func (p *progress) status() string {
	p.counting.Lock()
	now := p.now
	p.counting.Unlock()

	text := fmt.Sprintf("%d/%d evaluations", now.Calls, p.budget)
	if now.Failures > 0 {
		text += fmt.Sprintf(", %d failed", now.Failures)
	}
	elapsed := time.Since(p.started)
	text += fmt.Sprintf(", %v", elapsed.Round(time.Second))
	if done, left := now.Calls-p.before.Calls, p.budget-now.Calls; done > 0 && left > 0 {
		text += fmt.Sprintf(", about %v left", (elapsed / time.Duration(done) * time.Duration(left)).Round(time.Second))
	}
	return text
}

// note writes a line, above the bar if there is one. It is safe for concurrent use.
func (p *progress) note(format string, args ...any) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.bars == nil {
		say(p.out, format, args...)
		return
	}
	// A terminal that has echoed ^C leaves the cursor past the start of the line.
	fmt.Fprintf(p.bars, "\r%s\n", table.Printable(fmt.Sprintf(format, args...)))
}

func (p *progress) notify(message string) {
	if p.note("%s", message); p.overhear != nil {
		p.overhear(message)
	}
}

// stop leaves the bar as it stands. Later notes go below it.
func (p *progress) stop() {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.bars != nil {
		p.bar.Abort(false)
		p.bars.Wait()
		p.bars = nil
	}
}
