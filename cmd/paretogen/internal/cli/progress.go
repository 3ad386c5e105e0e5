package cli

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/staged"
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
	// barSteps divides a call on the bar, since a coarse one costs a part of it.
	barSteps = 100
)

// A progress shows how far a run is: as a bar on a terminal, and otherwise as occasional lines.
type progress struct {
	overhear func(message string) // if set, is also told of outages and hints
	// levelled says that the budget counts the calls' cost, and not their number.
	levelled bool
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
	lineSpent float64
	announced []string
}

// start begins to show a run that has already made some calls. Notes may come before it.
func (p *progress) start(before status.Tally, budget int) {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.budget, p.before, p.now, p.lineSpent = budget, before, before, p.spent(before)
	p.started, p.lineAt = time.Now(), time.Now()
	if terminalWidth(p.out) > 0 && p.spent(before) < float64(budget) {
		p.bars = mpb.New(mpb.WithOutput(p.out))
		p.bar = p.bars.AddBar(int64(budget)*barSteps, mpb.BarWidth(30),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return p.status() })))
		p.bar.SetCurrent(int64(p.spent(before) * barSteps))
	}
}

// spent returns how much of the budget some calls use.
func (p *progress) spent(t status.Tally) float64 {
	if p.levelled {
		return t.Cost
	}
	return float64(t.Calls)
}

func (p *progress) observe(event moea.Event) {
	p.counting.Lock()
	p.now.Add(event.Solution)
	// The difference is that of failures which have been taken back.
	if p.now.Calls > event.Archive.Calls() {
		p.now = status.TallyOf(event.Archive.Records())
	}
	spent, budget := p.spent(p.now), float64(p.budget)
	p.counting.Unlock()

	if s := event.Solution; s.Status != moea.OK && s.Origin != record.Imported && len(p.announced) < failuresAnnounced {
		if failure := describeFailure(s); !slices.Contains(p.announced, failure) {
			p.announced = append(p.announced, failure)
			if problem := event.Archive.Problem(); problem.Staged() {
				failure = "(" + staged.Name(problem, s.X) + ") " + failure
			}
			p.note("Evaluation %d %s", s.ID, failure)
		}
	}
	if p.bar != nil {
		p.bar.SetCurrent(int64(spent * barSteps))
		return
	}
	gap, newTenth := time.Since(p.lineAt), int(10*spent/budget) > int(10*p.lineSpent/budget)
	if gap >= maxLineGap || newTenth && gap >= minLineGap || spent == budget {
		p.lineAt, p.lineSpent = time.Now(), spent
		p.note("%s", p.status())
	}
}

func (p *progress) status() string {
	p.counting.Lock()
	now := p.now
	p.counting.Unlock()

	text := fmt.Sprintf("%d/%d evaluations", now.Calls, p.budget)
	if p.levelled {
		text = fmt.Sprintf("%s/%d spent on %s", costText(now.Cost), p.budget, counted(now.Calls, "evaluation"))
	}
	if now.Failures > 0 {
		text += fmt.Sprintf(", %d failed", now.Failures)
	}
	elapsed := time.Since(p.started)
	text += fmt.Sprintf(", %v", elapsed.Round(time.Second))
	if done, left := p.spent(now)-p.spent(p.before), float64(p.budget)-p.spent(now); done > 0 && left > 0 {
		text += fmt.Sprintf(", about %v left", time.Duration(float64(elapsed)*left/done).Round(time.Second))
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
