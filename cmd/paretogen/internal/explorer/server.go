package explorer

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const maxBody = 1 << 20

// A Server serves the page of one run file to whoever knows its address.
type Server struct {
	session  *session
	listener net.Listener
	token    string
	end      context.CancelFunc
}

// Listen reads the run, and listens on a port of the loopback interface: a free one if port is 0.
// load is called again, never concurrently, whenever the file at path changes.
func Listen(path string, port int, load func() (Run, error)) (*Server, error) {
	life, end := context.WithCancel(context.Background())
	s := &Server{session: &session{life: life, path: path, load: load}, token: rand.Text(), end: end}
	_, err := s.session.refresh(true)
	if err == nil {
		s.listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	}
	if err != nil {
		end()
		return nil, err
	}
	return s, nil
}

// URL returns the page's address, which holds the token that every request needs.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), s.token) }

// Serve answers requests until ctx ends. It then waits for any verification to be stored.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.guard(s.routes()), ReadTimeout: 30 * time.Second}
	served := make(chan error, 1)
	go func() { served <- server.Serve(s.listener) }()
	var err error
	select {
	case err = <-served:
	case <-ctx.Done():
	}
	s.session.verifying.Lock() // for good, so that no other starts
	s.end()
	// The page is still to hear how that ended.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // Close ends what is left
	_ = server.Close()
	return err
}

// guard keeps out other users of the machine, by the token, and other sites
// in the user's browser, even one whose name resolves to this address.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		// The port is left unchecked, since a tunnel may change it.
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case host != "127.0.0.1" && host != "localhost":
			http.Error(w, "the explorer answers only as 127.0.0.1 or localhost", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "requests from other sites are refused", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			http.Error(w, "the token is missing or wrong; open the whole address that `paretogen explore` printed", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = writePage(w, nil) // it fails only if the browser has gone
	})
	for pattern, handler := range s.session.api() {
		mux.Handle(pattern, handler)
	}
	return mux
}

func (s *session) api() map[string]http.Handler {
	latest := func() *snapshot {
		snap, _ := s.snapshots()
		return snap
	}
	return map[string]http.Handler{
		"GET /api/pulse":     fetched(s.pulse),
		"GET /api/run":       fetched(func() (*view, error) { return latest().view, nil }),
		"GET /api/explain":   fetched(func() (*explanation, error) { return latest().explain() }),
		"POST /api/forecast": posted[conditions, forecast](s.forecast),
		"POST /api/answer":   posted[question, design](s.answer),
		"POST /api/describe": posted[roll, []design](s.describeAll),
		"POST /api/verify":   posted[question, *check](s.verify),
		"POST /api/cancel":   posted[struct{}, *check](s.cancelCheck),
	}
}

func fetched[T any](get func() (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		value, err := get()
		reply(w, value, err)
	}
}

// A refusal is an error that the request or the state of the run is to blame for.
type refusal struct {
	status int
	error
}

// posted handles a request whose body is a T in JSON.
type posted[T, R any] func(context.Context, T) (R, error)

func (handle posted[T, R]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request T
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&request)
	if err == nil && !errors.Is(decoder.Decode(&struct{}{}), io.EOF) {
		err = errors.New("something follows the object")
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		reply(w, nil, refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("the body is over %d bytes", maxBody)})
	} else if err != nil {
		reply(w, nil, refusal{http.StatusBadRequest, fmt.Errorf("the body is not the expected JSON: %w", err)})
	} else {
		d, err := handle(r.Context(), request)
		reply(w, d, err)
	}
}

func reply(w http.ResponseWriter, value any, err error) {
	var body []byte
	if err == nil {
		body, err = json.Marshal(value)
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		http.Error(w, err.Error(), refused.status)
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	} else {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	}
}
