package explorer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/moea"
)

func TestOnlyItsOwnPageIsServed(t *testing.T) {
	load := func() (Run, error) { return runOf(must(moea.NewArchive(beam, beamSolutions(12)...))), nil }
	c, other := serve(t, load), serve(t, load)
	if c.address.Hostname() != "127.0.0.1" || len(c.address.Query().Get("token")) < 26 {
		t.Errorf("the address is %s", c.address)
	}
	for name, change := range map[string]func(*http.Request){
		"no token":        func(r *http.Request) { r.URL.RawQuery = "" },
		"another's token": func(r *http.Request) { r.URL.RawQuery = other.address.RawQuery },
		"foreign host":    func(r *http.Request) { r.Host = "localhost.example:" + r.URL.Port() },
		"foreign origin":  func(r *http.Request) { r.Header.Set("Origin", "https://site.example") },
		"another port":    func(r *http.Request) { r.Header.Set("Origin", "http://"+other.address.Host) },
		"opaque origin":   func(r *http.Request) { r.Header.Set("Origin", "null") },
	} {
		for _, pattern := range append(slices.Collect(maps.Keys(new(session).api())), "GET /") {
			method, path, _ := strings.Cut(pattern, " ")
			body := map[string]string{http.MethodPost: "{}"}[method]
			if status, text := c.send(path, body, change); status != http.StatusForbidden || strings.Contains(text, "beam") {
				t.Errorf("%s, %s: %d %s", name, path, status, text)
			}
		}
	}
	tunnelled := func(r *http.Request) {
		r.Host = "localhost:8000"
		r.Header.Set("Origin", "http://localhost:8000")
	}
	if status, text := c.send("/api/run", "", tunnelled); status != http.StatusOK || !strings.Contains(text, "beam") {
		t.Errorf("through a tunnel: %d %s", status, text)
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	run := runOf(must(moea.NewArchive(beam, beamSolutions(12)...)))
	run.Verify = func(context.Context, inverse.Answer, func(string)) (moea.Solution, error) {
		return moea.Solution{}, errors.New("the file is busy")
	}
	c := serve(t, func() (Run, error) { return run, nil })
	for _, test := range []struct {
		path, body string
		status     int
		words      string
	}{
		{"/api/answer", `{"best": "mas"}`, 400, `"mas" is not an objective`},
		{"/api/answer", `{}`, 400, "exactly one of"},
		{"/api/answer", `{"best": "mass"`, 400, "not the expected JSON"},
		{"/api/answer", `{"best": "mass"} {}`, 400, "something follows"},
		{"/api/answer", `{"bets": "mass"}`, 400, "bets"},
		{"/api/answer", `{"near": {"mass": 1e999}}`, 400, "1e999"},
		{"/api/answer", `{"best": "` + strings.Repeat("m", maxBody) + `"}`, 413, "is over"},
		{"/api/answer", "", 405, "Not Allowed"},
		{"/api/missing", "", 404, "not found"},
		{"/api/verify", `{"x": [0.5, 2]}`, 400, "waste"},
		{"/api/describe", `{"designs": [[0.5, 2]]}`, 200, "no values for this design"},
		{"/api/answer", `{"best": "mass", "among": {"size": [0, 1]}}`, 400, "has no choices"},
		{"/api/verify", `{"x": [0.5, 0.5]}`, 200, `"error":"the file is busy"`},
		{"/api/answer", `{"x": [0.5, 2]}`, 400, "waste"},
		{"/api/answer", `{"x": [0.5], "changed": "size"}`, 400, "1 values for 2"},
		{"/api/forecast", `{"given": {"size": 1}}`, 400, "no conditions"},
	} {
		if status, text := c.send(test.path, test.body); status != test.status || !strings.Contains(text, test.words) {
			t.Errorf("%s %.40s: %d %s", test.path, test.body, status, text)
		}
	}
	empty := serve(t, func() (Run, error) { return Run{Archive: must(moea.NewArchive(beam))}, nil })
	for path, words := range map[string]string{"/api/answer": "no evaluation has succeeded", "/api/verify": "--study"} {
		body := map[string]string{"/api/answer": `{"best": "mass"}`, "/api/verify": "{}"}[path]
		if status, text := empty.send(path, body); status != http.StatusConflict || !strings.Contains(text, words) {
			t.Errorf("%s of an empty run: %d %s", path, status, text)
		}
	}
}

func TestAnUnchangedRunIsNotReadOrSentAgain(t *testing.T) {
	path, solutions, reads := filepath.Join(t.TempDir(), "run.db"), beamSolutions(12), 0
	s := &session{life: t.Context(), path: path, load: func() (Run, error) {
		reads++
		problem := beam
		problem.Rules = []moea.Rule{moea.Require("any size", func(x []float64) bool { return x[0] >= 0 })}
		return runOf(must(moea.NewArchive(problem, solutions...))), nil
	}}
	expect := func(what string, age time.Duration, wantReads, wantVersion int) {
		t.Helper()
		if age != 0 {
			if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
				t.Fatal(err)
			}
		}
		s.rested = time.Time{}
		if version := must(s.refresh(false)).view.Version; reads != wantReads || version != wantVersion {
			t.Errorf("%s: %d reads and version %d, want %d and %d", what, reads, version, wantReads, wantVersion)
		}
	}
	expect("at first", 3*time.Hour, 1, 1)
	expect("untouched", 0, 1, 1)
	expect("touched", 2*time.Hour, 2, 1)
	solutions = beamSolutions(13)[1:]
	expect("one retracted and one added", time.Hour, 3, 2)

	c := serve(t, s.load)
	var v view
	if _, text := c.send("/api/run", ""); json.Unmarshal([]byte(text), &v) != nil || v.Evaluations != 12 {
		t.Fatal(text)
	}
	if _, text := c.send("/api/pulse", ""); !strings.HasPrefix(text, fmt.Sprintf(`{"version":%d,`, v.Version)) {
		t.Errorf("the version has changed: %s", text)
	}
}

func TestStoppingWaitsForAVerification(t *testing.T) {
	run := runOf(must(moea.NewArchive(beam, beamSolutions(12)...)))
	started, finish, abandoned := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	run.Verify = func(ctx context.Context, _ inverse.Answer, _ func(string)) (moea.Solution, error) {
		close(started)
		<-finish
		abandoned <- ctx.Err()
		return moea.Solution{}, nil
	}
	server := must(Listen("", 0, func() (Run, error) { return run, nil }))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	heard := make(chan error, 1)
	go func() {
		body := strings.NewReader(`{"x": [0.5, 0.5]}`)
		response, err := http.Post(strings.Replace(server.URL(), "/?", "/api/verify?", 1), "application/json", body)
		if heard <- err; err == nil {
			response.Body.Close()
		}
	}()
	go func() {
		<-started
		stop()
		time.AfterFunc(50*time.Millisecond, func() { close(finish) })
	}()
	if err := server.Serve(ctx); err != nil || len(abandoned) == 0 || <-abandoned != nil || <-heard != nil {
		t.Errorf("the verification was cut short (%v)", err)
	}
}
