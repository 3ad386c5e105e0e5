package explorer

import (
	"context"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/runfile"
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

var beam = moea.Problem{
	Name:        "beam",
	Variables:   []moea.Variable{moea.Real("size", 0, 1), moea.Real("waste", 0, 1)},
	Objectives:  []moea.Objective{moea.Minimize("mass"), moea.Maximize("strength")},
	Constraints: []moea.Constraint{moea.AtMost("stress", 0.8), moea.AtLeast("strength", -1)},
}

// beamSolutions returns random designs, of which every tenth fails.
func beamSolutions(n int) []moea.Solution {
	rng := moea.NewRNG(1, 0)
	solutions := make([]moea.Solution, n)
	for i := range solutions {
		size, waste := rng.Float64(), rng.Float64()
		s := moea.Solution{Trial: moea.Trial{ID: i + 1, X: []float64{size, waste}, Operator: "random"}, Status: moea.OK}
		if s.ID%10 == 0 {
			s.Status, s.Error, s.Log = moea.Failed, "no mesh in /home/ada", "licence key 1234"
		} else {
			s.F, s.G = []float64{size + waste/4, math.Sqrt(size)}, []float64{waste, math.Sqrt(size)}
		}
		solutions[i] = s
	}
	return solutions
}

func runOf(archive *moea.Archive) Run {
	return Run{Archive: archive, Stored: runfile.Run{Seed: 1, Solutions: archive.Solutions()}, Confidence: inverse.DefaultConfidence, Advise: func(ctx context.Context) (*answer.Advisor, error) {
		return answer.NewAdvisor(ctx, archive, inverse.AdvisorOptions{Seed: 1})
	}}
}

// A client talks to a server that its test has started.
type client struct{ address *url.URL }

func serve(t testing.TB, load func() (Run, error)) client {
	server := must(Listen("", 0, load))
	served := make(chan error)
	go func() { served <- server.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return client{must(url.Parse(server.URL()))}
}

// send posts the body or, if there is none, gets the path.
func (c client) send(path, body string, changes ...func(*http.Request)) (status int, text string) {
	method, address := http.MethodPost, *c.address
	if address.Path = path; body == "" {
		method = http.MethodGet
	}
	request := must(http.NewRequest(method, address.String(), strings.NewReader(body)))
	for _, change := range changes {
		change(request)
	}
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}
