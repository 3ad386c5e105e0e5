package modelfile_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// beam has the load as a condition, or else fixed at 2. Its best shape follows the load.
func beam(conditions bool) moea.Problem {
	load := moea.Real("load", 2, 2)
	if conditions {
		load = moea.Condition(moea.Real("load", 1, 3))
	}
	return moea.Problem{
		Variables:  []moea.Variable{moea.Real("size", 1, 4), moea.Real("shape", 0, 1), load},
		Objectives: []moea.Objective{moea.Minimize("mass"), moea.Minimize("sag")},
	}
}

func bend(_ context.Context, x []float64) (f, g []float64, _ error) {
	return []float64{x[0] * x[2], 1/x[0] + (x[1]-x[2]/4)*(x[1]-x[2]/4)}, nil, nil
}

func fitted(problem moea.Problem, simulate moea.Func, budget int) *answer.Advisor {
	result := must(paretogen.Optimize(context.Background(), problem, simulate, paretogen.Options{Budget: budget, Seed: 3, Algorithm: paretogen.Algorithm{Batch: 10}}))
	return must(result.Advisor(context.Background(), inverse.AdvisorOptions{}))
}

func written(advisor *answer.Advisor) []byte {
	var file bytes.Buffer
	must(0, modelfile.Write(&file, advisor))
	return file.Bytes()
}

func answers(ctx context.Context, advisor *answer.Advisor) []inverse.Answer {
	if len(advisor.Archive().Problem().Conditions()) > 0 {
		advisor = must(advisor.Given(ctx, map[string]float64{"load": 2}))
	}
	all := must(advisor.Densify(ctx, 5, 0))
	for _, q := range []inverse.Query{{Best: "mass", AtMost: map[string]float64{"sag": 0.5}}, {Near: map[string]float64{"mass": 5.1, "sag": 0.39}}, {Weights: map[string]float64{"mass": 1, "sag": 2}}} {
		all = append(all, must(advisor.Answer(ctx, q)))
	}
	x := slices.Clone(all[0].X)
	x[1] = 0.123
	own := must(advisor.Design(ctx, map[string]float64{"mass": 5.1, "sag": 0.39}, nil))
	return append(all, must(advisor.Predict(own, inverse.Query{})), must(advisor.Predict(x, inverse.Query{Tolerance: map[string]inverse.Tolerance{"size": {Size: 0.1}}})))
}

func Example() {
	ctx := context.Background()
	var file bytes.Buffer
	if err := modelfile.Write(&file, fitted(beam(true), bend, 60)); err != nil {
		panic(err)
	}

	advisor, err := modelfile.Read(ctx, &file)
	if err != nil {
		panic(err)
	}
	lightest, err := advisor.Answer(ctx, inverse.Query{Given: map[string]float64{"load": 2.4}, Best: "mass", AtMost: map[string]float64{"sag": 0.5}})
	fmt.Printf("size %.1f, shape %.1f, %v\n", lightest.X[0], lightest.X[1], err)
	// Output: size 2.0, shape 0.6, <nil>
}

func TestASavedModelAnswersAsItsRun(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	noisy, limited, mixed := beam(false), beam(true), beam(false)
	noisy.Noisy, limited.Constraints = true, []moea.Constraint{moea.AtMost("crack", 0.5)}
	mixed.Variables = append(mixed.Variables, moea.Choice("alloy", "a", "b"), moea.Int("ribs", 0, 3))
	mixed.Rules = []moea.Rule{must(formula.Parse("size + ribs <= 6", mixed.Variables))}
	for name, c := range map[string]struct {
		problem moea.Problem
		alter   func(x, f []float64) (g []float64, _ error)
	}{
		"plain": {beam(false), func(_, _ []float64) ([]float64, error) { return nil, nil }},
		"noise": {noisy, func(_, f []float64) ([]float64, error) { f[1] += 0.01 * rng.NormFloat64(); return nil, nil }},
		"conditions and a jump": {limited, func(x, _ []float64) ([]float64, error) {
			return []float64{math.Floor(x[1]+0.35) + 0.01*x[0]}, nil
		}},
		"choices, a rule and failures": {mixed, func(x, f []float64) ([]float64, error) {
			if f[1] += 0.02*x[3] + 0.01*math.Abs(x[4]-2); x[1] > 0.7 {
				return nil, errors.New("secret licence server")
			}
			return nil, nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			advisor := fitted(c.problem, func(ctx context.Context, x []float64) (f, g []float64, err error) {
				f, _, _ = bend(ctx, x)
				g, err = c.alter(x, f)
				return f, g, err
			}, 50)
			file := written(advisor)
			loaded := must(modelfile.Read(t.Context(), bytes.NewReader(file)))
			if want, got := answers(t.Context(), advisor), answers(t.Context(), loaded); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
			if !bytes.Equal(written(loaded), file) || bytes.Contains(file, []byte("secret")) {
				t.Error("the file changes when it is saved again, or holds the simulator's messages")
			}
		})
	}
}

func TestANamedModelIsSaved(t *testing.T) {
	archive := must(modelfile.Load(t.Context(), "testdata/format2-plain.model")).Archive()
	for _, model := range []string{"dae", "walkpull"} {
		advisor := must(answer.NewAdvisor(t.Context(), archive, inverse.AdvisorOptions{Seed: 3, Model: model}))
		loaded := must(modelfile.Read(t.Context(), bytes.NewReader(written(advisor))))
		if want, got := answers(t.Context(), advisor), answers(t.Context(), loaded); loaded.Model() != model || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v\nwant %+v", loaded.Model(), got, want)
		}
	}
}

// The samples are never rewritten: every later release must open them.
func TestPinnedFilesStillAnswer(t *testing.T) {
	for _, name := range []string{"format2.model", "format2-plain.model", "format3.model"} {
		for _, a := range answers(t.Context(), must(modelfile.Load(t.Context(), filepath.Join("testdata", name)))) {
			if f, _, _ := bend(t.Context(), a.X); math.Abs(f[0]-a.F[0]) > 0.01 || math.Abs(f[1]-a.F[1]) > 0.01 || a.X[1] != 0.123 && math.Abs(a.X[1]-0.5) > 0.05 {
				t.Errorf("%s: %+v, but the truth is %v", name, a, f)
			}
		}
	}
}

func TestPinnedFilesKeepTheirEvaluations(t *testing.T) {
	for _, name := range []string{"plain", "noise", "conditions", "choices"} {
		path := filepath.Join("testdata", "format2-"+name+".model")
		advisor := must(modelfile.Load(t.Context(), path))
		type evaluation struct {
			ID                              int
			Status                          moea.Status
			Operator                        string
			Design, Objectives, Constraints []float64
			Partial                         map[string]float64
		}
		var pinned, saved struct {
			Problem     any
			Evaluations []evaluation
		}
		again := written(advisor)
		_, body, _ := bytes.Cut(must(os.ReadFile(path)), []byte("\n"))
		must(0, json.Unmarshal(body, &pinned))
		_, body, _ = bytes.Cut(again, []byte("\n"))
		must(0, json.Unmarshal(body, &saved))
		for _, s := range must(modelfile.Read(t.Context(), bytes.NewReader(again))).Archive().Solutions() {
			saved.Evaluations = append(saved.Evaluations, evaluation{s.ID, s.Status, s.Operator, s.X, s.F, s.G, s.Partial})
		}
		if len(pinned.Evaluations) == 0 || !reflect.DeepEqual(saved, pinned) {
			t.Errorf("%s: got %v, want %v", name, saved, pinned)
		}
		best := answers(t.Context(), advisor)[5]
		if math.Abs(best.F[0]-4) > 0.25 {
			t.Errorf("%s: the lightest design has a mass of 4, but the answer is %+v", name, best)
		}
	}
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	good, path := string(must(os.ReadFile("testdata/format2.model"))), filepath.Join(t.TempDir(), "beam.model")
	for text, want := range map[string]string{
		good[:len(good)/2]: "damaged or cut short",
		good[:20]:          "damaged or cut short",
		strings.Replace(good, `"seed":3`, `"seed":4`, 1):       "damaged or cut short",
		strings.Replace(good, "model 2 ", "model 4 other ", 1): "format 4, from a newer paretogen",
		strings.Replace(good, "model 2 ", "model 1 ", 1):       "format 1, which no release wrote",
		"":                    "not a paretogen model file",
		"SQLite format 3\x00": "not a paretogen model file",
	} {
		must(0, os.WriteFile(path, []byte(text), 0o600))
		if _, err := modelfile.Load(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.30q: %v", text, err)
		}
	}
	if _, err := modelfile.Read(t.Context(), strings.NewReader(strings.ReplaceAll(good, "\n", "\r\n"))); err != nil {
		t.Errorf("with Windows line ends: %v", err)
	}
}

func TestSaveReplacesOnlyAModelFile(t *testing.T) {
	advisor, dir := must(modelfile.Load(t.Context(), "testdata/format2.model")), t.TempDir()
	own, other := filepath.Join(dir, "beam.model"), filepath.Join(dir, "run.db")
	must(0, errors.Join(os.WriteFile(other, []byte("results"), 0o600), modelfile.Save(own, advisor), modelfile.Save(own, advisor)))
	if err := modelfile.Save(other, advisor); err == nil || string(must(os.ReadFile(other))) != "results" {
		t.Errorf("another file was overwritten: %v", err)
	}
	problem := beam(false)
	problem.Rules = []moea.Rule{moea.Require("slim", func(x []float64) bool { return x[0] < 3 })}
	if err := modelfile.Save(own, fitted(problem, bend, 15)); err == nil || !strings.Contains(err.Error(), `"slim" is a Go function`) {
		t.Errorf("got %v", err)
	}
	if _, err := modelfile.Load(t.Context(), own); err != nil || len(must(os.ReadDir(dir))) != 2 {
		t.Errorf("a refusal left its mark: %v", err)
	}
}

// wideBeam is fitted to 400 evaluations of 10 variables.
func wideBeam(conditions bool) *answer.Advisor {
	problem := beam(conditions)
	for j := range 7 {
		problem.Variables = append(problem.Variables, moea.Real(fmt.Sprint("x", j), 0, 1))
	}
	return fitted(problem, func(ctx context.Context, x []float64) (f, g []float64, _ error) {
		f, _, _ = bend(ctx, x)
		for _, v := range x[3:] {
			f[1] += math.Pow(v-0.3*math.Sin(x[0]), 2)
		}
		return f, nil, nil
	}, 400)
}

// BenchmarkLoad reports the time of loading as a share of that of fitting and saving.
func BenchmarkLoad(b *testing.B) {
	for _, conditions := range []bool{false, true} {
		b.Run(fmt.Sprint("conditions=", conditions), func(b *testing.B) {
			advisor := wideBeam(conditions)
			var fitting, loading time.Duration
			var loaded *answer.Advisor
			for b.Loop() {
				start := time.Now()
				file := written(must(answer.NewAdvisor(b.Context(), advisor.Archive(), inverse.AdvisorOptions{Seed: 3})))
				fitting, start = fitting+time.Since(start), time.Now()
				loaded = must(modelfile.Read(b.Context(), bytes.NewReader(file)))
				loading += time.Since(start)
			}
			if b.ReportMetric(loading.Seconds()/fitting.Seconds(), "load/fit"); !reflect.DeepEqual(answers(b.Context(), loaded), answers(b.Context(), advisor)) {
				b.Error("the answers differ")
			}
		})
	}
}

// BenchmarkDesign times a saved model's own design, beside the refined answer. Each call has another wish and load.
func BenchmarkDesign(b *testing.B) {
	for _, conditions := range []bool{false, true} {
		advisor := must(modelfile.Read(b.Context(), bytes.NewReader(written(wideBeam(conditions)))))
		rng := rand.New(rand.NewPCG(1, 2))
		query := func() (q inverse.Query) {
			size, load := 1+3*rng.Float64(), 2.0
			if conditions {
				load = 1 + 2*rng.Float64()
				q.Given = map[string]float64{"load": load}
			}
			q.Near = map[string]float64{"mass": size * load, "sag": 1 / size}
			return q
		}
		b.Run(fmt.Sprint("own/conditions=", conditions), func(b *testing.B) {
			for b.Loop() {
				q := query()
				must(advisor.Design(b.Context(), q.Near, q.Given))
			}
		})
		b.Run(fmt.Sprint("refined/conditions=", conditions), func(b *testing.B) {
			for b.Loop() {
				must(advisor.Answer(b.Context(), query()))
			}
		})
	}
}

func TestSavedModelsPredictTheSameCurves(t *testing.T) {
	problem := moea.Problem{
		Variables:   moea.Sized(moea.Real("x", 0, 1), 2),
		Objectives:  []moea.Objective{moea.Minimize("misfit"), moea.Minimize("cost")},
		Constraints: []moea.Constraint{moea.Output("flow")},
		Data:        map[string][]float64{"seen": {1, 0.5, 0.25}},
	}
	problem.Formulas = []moea.Formula{must(formula.ScopeOf(problem).Output("misfit", "max(abs(flow - seen))"))}
	simulate := moea.ArrayFunc(func(_ context.Context, x []float64) (map[string][]float64, error) {
		return map[string][]float64{"flow": {x[0], x[0] * math.Exp(-x[1]), x[0] * math.Exp(-2*x[1])}, "cost": {x[0] + x[1]}}, nil
	})
	result := must(paretogen.Optimize(t.Context(), problem, simulate, paretogen.Options{Budget: 20, Seed: 1, Algorithm: paretogen.Algorithm{Batch: 10}}))
	advisor := must(result.Advisor(t.Context(), inverse.AdvisorOptions{}))
	saved := must(modelfile.Read(t.Context(), bytes.NewReader(written(advisor))))
	x := []float64{0.4, 0.6}
	got, want := must(saved.Predict(x, inverse.Query{})), must(advisor.Predict(x, inverse.Query{}))
	if len(got.Curves["flow"].SD) != 3 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
