package plugins_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/problems"
	"github.com/paretogen/paretogen/plugins"
)

type table = [][]float64

// The test binary doubles as every plugin, and as a host to be killed.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "play" {
		play(os.Args[2], os.Args[3:])
		return
	}
	// Under the race detector, each process would wait a second before it exits.
	must(os.Setenv("GORACE", "atexit_sleep_ms=0"))
	m.Run()
}

func command(role ...string) []string {
	self, err := os.Executable()
	must(err)
	return append([]string{self, "play"}, role...)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func play(role string, args []string) {
	switch role {
	case "builtin":
		must(plugins.Serve(inverse.Builtin()[args[0]]))
	case "faulty":
		must(plugins.Serve(func() inverse.Model { return &faulty{fault: args[0], once: len(args) > 1} }))
	case "gated":
		must(step(context.Background(), "start"))
		must(plugins.Serve(func() inverse.Model { return &gated{heeds: args[0] == "heeds"} }))
	case "chatty":
		fmt.Print("hello\nloading...")
		play("faulty", []string{"prints"})
	case "say":
		fmt.Println(strings.ReplaceAll(args[0], "$DIR", os.Getenv("PLUGIN_UNIX_SOCKET_DIR")))
		time.Sleep(time.Hour)
	case "quit":
		fmt.Fprintln(os.Stderr, "no licence")
		os.Exit(3)
	case "parent":
		child := exec.Command(os.Args[0], "play", "say", "")
		must(child.Start())
		info, err := os.Stat(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"))
		must(err)
		fmt.Println(os.Getpid(), child.Process.Pid, info.Mode())
		play("faulty", args)
	case "host":
		p, err := plugins.Start(context.Background(), plugins.Config{Command: command("parent", "hangs"), Log: func(line string) { fmt.Println(line) }})
		must(err)
		m := p.NewModel()
		must(m.Fit(context.Background(), random(5, 3)))
		_, err = m.Predict(context.Background(), table{{0.5, 0.5}})
		must(err)
	}
}

// A faulty model is invgp with a fault in Predict: always, or once in its folder.
type faulty struct {
	inverse.GP
	fault string
	once  bool
}

func (m *faulty) Predict(ctx context.Context, w table) (table, error) {
	x, err := m.GP.Predict(ctx, w)
	if m.once && os.Mkdir("struck", 0o700) != nil {
		return x, err
	}
	switch m.fault {
	case "crashes":
		os.Exit(3)
	case "hangs":
		time.Sleep(time.Hour)
	case "NaN":
		x[0][0] = math.NaN()
	case "few rows":
		x = x[1:]
	case "short row":
		x[0] = x[0][1:]
	case "too high":
		x[0][0] = 1.5
	case "too low":
		x[0][0] = -0.5
	case "refuses":
		return nil, errors.New("not today")
	case "panics":
		panic("oh dear")
	case "prints":
		fmt.Print(strings.Repeat("predicting\n", 20_000), "done\n")
	}
	return x, err
}

func start(t testing.TB, config plugins.Config) *plugins.Plugin {
	t.Helper()
	if config.Name = "mine"; config.Dir == "" {
		config.Dir = t.TempDir()
	}
	p, err := plugins.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func random(rows, width int) inverse.Dataset {
	data, rng := inverse.Dataset{Seed: math.MaxUint64, Quick: true, Noise: 0.25, Refined: true}, moea.NewRNG(uint64(rows), 0)
	for range rows {
		w, x := rng.Float64(), make([]float64, width)
		for j := range x {
			x[j] = (2 + math.Sin(7*w+float64(j)) + rng.Float64()/100) / 4
		}
		data.W, data.X = append(data.W, []float64{w, 1 - w}), append(data.X, x)
	}
	return data
}

func fit(t *testing.T, m inverse.Model, data inverse.Dataset) inverse.Model {
	t.Helper()
	if err := m.Fit(t.Context(), data); err != nil {
		t.Fatal(err)
	}
	return m
}

func predict(t *testing.T, m inverse.Model) table {
	t.Helper()
	x, err := m.Predict(t.Context(), random(4, 1).W)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// run optimises a small problem with SBX and a model, and screens nothing, so every proposal shows.
func run(t *testing.T, newModel func() inverse.Model) *paretogen.Result {
	t.Helper()
	problem, err := problems.New("zdt1", problems.Size{Variables: 4})
	must(err)
	result, err := paretogen.Optimize(t.Context(), problem.Problem, problem, paretogen.Options{
		Budget: 50, Seed: 1, Initial: 10,
		Algorithm: paretogen.Algorithm{Operators: []string{"sbx", "mine"}, NoScreen: true, Models: inverse.Catalog{"mine": newModel}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := len(result.Archive.Points()); got != 50 {
		t.Fatalf("the run has %d results, want 50", got)
	}
	return result
}

// history returns each design in full, with the operator that made it.
func history(result *paretogen.Result) string {
	var text strings.Builder
	for _, s := range result.Archive.Solutions() {
		fmt.Fprintln(&text, s.Operator, s.X)
	}
	return text.String()
}

func wantText(t *testing.T, got any, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(fmt.Sprint(got), phrase) {
			t.Errorf("no %q in: %v", phrase, got)
		}
	}
}

// python returns the command that runs a script with the SDK, or skips the test if
// the packages are missing. An interpreter named by PARETOGEN_PYTHON must have them.
func python(t *testing.T, args ...string) []string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Python plugins need Unix sockets")
	}
	launcher, err := filepath.Abs("../examples/plugin-python/python.sh")
	must(err)
	if out, err := exec.Command("sh", launcher, "-c", "").CombinedOutput(); err != nil {
		if os.Getenv("PARETOGEN_PYTHON") != "" {
			t.Fatalf("%s", out)
		}
		t.Skipf("%s", out)
	}
	return append([]string{"sh", launcher}, args...)
}
