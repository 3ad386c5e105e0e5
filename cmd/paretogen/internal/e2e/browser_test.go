package e2e

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// startChromium returns a browser that lasts as long as the test, or skips the test.
func startChromium(t *testing.T) context.Context {
	named := os.Getenv("PARETOGEN_CHROMIUM")
	path, err := exec.LookPath(cmp.Or(named, "chromium"))
	if err != nil && named == "" {
		t.Skip("chromium is not on the PATH; install it, or set PARETOGEN_CHROMIUM to it or to Chrome")
	}
	must(err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute))
	for _, flag := range []string{"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	must(chromedp.Do(ctx))
	return ctx
}

// explore starts the explorer for as long as the test lasts, and returns the address that it prints.
func (f folder) explore(args ...string) string {
	_, address := f.startExplorer(args...)
	return address
}

func (f folder) startExplorer(args ...string) (*os.Process, string) {
	cmd := exec.CommandContext(f.Context(), binary, append([]string{"explore"}, args...)...)
	cmd.Dir, cmd.Stderr = f.dir, f.Output()
	stdout, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	f.Cleanup(func() { _ = cmd.Wait() }) // it has been killed
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		f.Fatalf("the explorer printed no address: %v", err)
	}
	return cmd.Process, strings.TrimSpace(address)
}

// report writes a report, and returns its address.
func (f folder) report(args ...string) string {
	f.succeeds(append([]string{"report", "--out", "report.html"}, args...)...)
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(f.dir, "report.html")), "/")
}

// A tab is a page in the browser. Its test fails if the page throws, or asks another site for anything.
type tab struct {
	folder
	ctx context.Context
}

func (f folder) open(chromium context.Context, address string) tab {
	var mutex sync.Mutex
	var faults []string
	own := regexp.MustCompile(`^(data:|blob:|` + regexp.QuoteMeta(strings.Split(address, "?")[0]) + `)`)
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithListener(func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		if e, ok := event.(*runtime.EventExceptionThrown); ok {
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		}
		if e, ok := event.(*network.EventRequestWillBeSent); ok && !own.MatchString(e.Request.URL) {
			faults = append(faults, "a request for "+e.Request.URL)
		}
	}))
	f.Cleanup(func() {
		closeTab()
		mutex.Lock()
		defer mutex.Unlock()
		for _, fault := range faults {
			f.Errorf("in the page: %.500s", fault)
		}
	})
	p := tab{f, ctx}
	p.do(chromedp.EmulateViewport(1300, 1100), chromedp.Navigate(address))
	p.until(`!document.getElementById("page").hidden`)
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func evaluate[T any](p tab, script string, args ...any) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...)))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return value
}

func (p tab) until(condition string) {
	p.Helper()
	p.await(condition, func() bool {
		time.Sleep(10 * time.Millisecond)
		return evaluate[bool](p, "%s", condition)
	})
}

// text returns what the user can read in an element.
func (p tab) text(selector string) string {
	p.Helper()
	return evaluate[string](p, `(e => e.checkVisibility() ? e.innerText : "")(document.querySelector(%q))`, selector)
}

func (p tab) untilText(selector, phrase string) {
	p.Helper()
	p.until(fmt.Sprintf(`(e => e.checkVisibility() && e.innerText.includes(%q))(document.querySelector(%q))`, phrase, selector))
}

// press moves the focus to a control, types, and waits for any answer.
func (p tab) press(selector, keys string) {
	p.Helper()
	if !evaluate[bool](p, `(e => (e.focus(), e.select?.(), document.activeElement === e))(document.querySelector(%q))`, selector) {
		p.Fatalf("the keyboard cannot reach %s", selector)
	}
	p.do(chromedp.KeyEvent(keys))
	p.settle()
}

func (p tab) settle() { p.until(`document.getElementById("choice").ariaBusy !== "true"`) }

// slideToPrediction lowers the first objective until the answer is a predicted design, since an evaluated one cannot be verified.
func (p tab) slideToPrediction() {
	p.Helper()
	for range 10 {
		p.press("#slider-0", kb.PageDown)
		if strings.Contains(p.text("#source"), "Predicted") {
			return
		}
	}
	p.Fatal("the slider gives only evaluated designs")
}

// place returns the point that lies the given shares across and down the chart.
func (p tab) place(across, down float64) (x, y float64) {
	box := evaluate[[]float64](p, `(scrollTo(0, 0), (b => [b.x, b.y, b.width, b.height])(document.getElementById("chart").getBoundingClientRect()))`)
	return box[0] + across*box[2], box[1] + down*box[3]
}

// download presses a button, and returns the file that the browser saves.
func (p tab) download(button, name string) string {
	p.Helper()
	dir := p.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir})
	must(err)
	time.Sleep(120 * time.Millisecond) // Chromium silently drops downloads beyond ten a second
	p.press(button, "\r")
	var content []byte
	p.await(name, func() bool {
		content, _ = os.ReadFile(filepath.Join(dir, name))
		return len(content) > 0
	})
	return string(content)
}

// choice returns the chosen design, as the CSV button gives it.
func (p tab) choice() record {
	p.Helper()
	return records(p.download("#csv", "design.csv"))[0]
}

// awaited returns the value of a promise.
func awaited[T any](p tab, promise string) T {
	p.Helper()
	evaluate[bool](p, "delete window.outcome; %s.then((value) => (window.outcome = value)); true", promise)
	p.until(`"outcome" in window`)
	return evaluate[T](p, "window.outcome")
}

func (p tab) value(field string) string {
	p.Helper()
	return evaluate[string](p, "document.querySelector(%q).value", field)
}

// centre brings an element into sight, and returns its middle.
func (p tab) centre(selector string) (x, y float64) {
	at := evaluate[[]float64](p, `(e => (e.scrollIntoView({block: "center"}), (b => [b.x + b.width / 2, b.y + b.height / 2])(e.getBoundingClientRect())))(document.querySelector(%q))`, selector)
	return at[0], at[1]
}

func (p tab) reload() {
	p.do(chromedp.Reload())
	p.until(`!document.getElementById("page").hidden`)
}

// swipe moves a finger from a point by some pixels.
func (p tab) swipe(x, y, across, down float64) {
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
		must(err)
	}
	touch(input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: x, Y: y})
	for step := 1.0; step <= 10; step++ {
		touch(input.DispatchTouchEventTypeTouchMove, &input.TouchPoint{X: x + across*step/10, Y: y + down*step/10})
	}
	touch(input.DispatchTouchEventTypeTouchEnd)
}

// variablesOf returns the part of a downloaded design that the user chose.
func variablesOf(r record) []string { return []string{r["x1"], r["x2"], r["x3"], r["x4"], r["x5"]} }
