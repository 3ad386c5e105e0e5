// Package cluster spreads evaluations over many machines through NATS JetStream.
//
// A run evaluates with a [Coordinator], and each machine calls [Work] with its own
// evaluator. Workers may join and leave at any time. Jobs and results are kept by
// the server, so any of the three may be restarted without losing a result.
//
// Only designs and results travel. Nothing received is executed.
//
// A queue is the streams paretogen-QUEUE-jobs and paretogen-QUEUE-results. They take 16 and 256 MiB, or a quarter of
// the server's free room if that is less, and you may change their size or replicas. A full stream makes the sender
// wait. A result that exceeds the server's max_payload travels in parts.
package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/moea"
)

// Config holds what a coordinator and its workers have in common.
type Config struct {
	// URL names the NATS server, or several with commas between them.
	URL string
	// Options adds credentials, TLS and other settings of the connection.
	Options []nats.Option
	// Queue tells apart runs that share a server at one time. Empty means "default".
	Queue string

	// A worker is refused unless its Problem, Seed and Simulator equal the coordinator's.
	Problem moea.Problem
	Seed    uint64
	// Simulator is any text that identifies the evaluator. Only its hash is sent.
	Simulator string
	// Files holds a hash of each of the evaluator's files, by name. Those that both sides have must be equal too.
	Files map[string]string
}

const (
	consumerName = "workers"
	// answerWait bounds the wait for a peer that is connected but may be frozen.
	answerWait = 3 * time.Second
	// retryPause separates attempts to reach a server that is down.
	retryPause = 250 * time.Millisecond
)

// The kinds of subject. Each but the last two is followed by a job's key.
const (
	jobSubject         = "job"         // stored until a worker is done with it
	resultSubject      = "result"      // stored until the run file has it
	changeSubject      = "change"      // tells the coordinator to look at a job again
	ownerSubject       = "owner"       // answered by the worker that is evaluating a job
	heldSubject        = "held"        // answered with a part of a result that the server has no room for
	workerSubject      = "worker"      // answered by every worker
	coordinatorSubject = "coordinator" // answered with the study's fingerprint
)

// A link is a connection to one queue.
type link struct {
	conn    *nats.Conn
	js      jetstream.JetStream
	queue   string
	problem moea.Problem
	study   fingerprint
}

var queueName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func connect(config Config) (*link, error) {
	if err := config.Problem.Validate(); err != nil {
		return nil, err
	}
	l := &link{queue: cmp.Or(config.Queue, "default"), problem: config.Problem, study: fingerprintOf(config)}
	if !queueName.MatchString(l.queue) {
		return nil, fmt.Errorf("the queue's name is %q; give up to 64 letters, digits, - and _", l.queue)
	}
	if strings.TrimSpace(config.URL) == "" {
		return nil, errors.New("the NATS URL is empty; give one such as nats://host:4222")
	}
	// Without a buffer, a message sent during an outage fails at once rather than arrive stale.
	options := []nats.Option{nats.Name("paretogen"), nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.ReconnectBufSize(-1),
		nats.PingInterval(20 * time.Second), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})} // the default one prints
	var err error
	if l.conn, err = nats.Connect(config.URL, append(options, config.Options...)...); err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %s", withoutSecrets(config.URL), withoutSecrets(err.Error()))
	}
	if version := l.conn.ConnectedServerVersion(); tooOld(version) {
		l.conn.Close()
		return nil, fmt.Errorf("the NATS server at %s is version %s; use nats-server %d.%d or later", withoutSecrets(config.URL), version, leastMajor, leastMinor)
	}
	if l.js, err = jetstream.New(l.conn); err == nil {
		_, err = l.js.AccountInfo(context.Background())
	}
	if err != nil {
		l.conn.Close()
		return nil, fmt.Errorf("the NATS server at %s does not offer JetStream (%w); start it with -js", withoutSecrets(config.URL), err)
	}
	return l, nil
}

// The jetstream package creates consumers through an API that came with this release of the server.
const leastMajor, leastMinor = 2, 9

func tooOld(version string) bool {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	return err == nil && cmp.Or(cmp.Compare(major, leastMajor), cmp.Compare(minor, leastMinor)) < 0
}

var userInfo = regexp.MustCompile(`([a-z]+://)?[^\s,]*@`)

func withoutSecrets(text string) string { return userInfo.ReplaceAllString(text, "$1") }

func (l *link) subject(parts ...string) string {
	return "paretogen." + l.queue + "." + strings.Join(parts, ".")
}

func (l *link) streamName(kind string) string { return "paretogen-" + l.queue + "-" + kind + "s" }

// ask returns a peer's answer, and whether there was one. If anything else subscribes to the
// subject, as a monitor does, no answer takes all of answerWait, so only rare paths may expect none.
func (l *link) ask(ctx context.Context, subject string, question []byte) (answer []byte, answered bool, err error) {
	asking, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	reply, err := l.conn.RequestWithContext(asking, subject, question)
	switch {
	case err == nil:
		return reply.Data, true, nil
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && l.conn.IsConnected():
		return nil, false, nil
	}
	return nil, false, err
}

// answer has every question on a subject answered with the same data.
func (l *link) answer(subject string, data []byte) (*nats.Subscription, error) {
	return l.conn.Subscribe(subject, func(question *nats.Msg) { _ = question.Respond(data) }) // the asker asks again
}

// A fingerprint holds a hash of each part of a study that decides what a design's result is.
type fingerprint map[string]string

const filePart = "simulator's file "

func fingerprintOf(config Config) fingerprint {
	var variables, objectives, constraints, formulas []any
	for _, v := range config.Problem.Variables {
		variables = append(variables, v.Name, int(v.Kind), v.Min, v.Max, v.Log, v.Step, v.Values, v.When, v.Given, v.Array, fmt.Sprintf("%q", v.Choices))
	}
	for _, o := range config.Problem.Objectives {
		objectives = append(objectives, o.Name, o.Maximize, o.Targeted, o.Target)
	}
	for _, c := range config.Problem.Constraints {
		constraints = append(constraints, c.Name, c.Min, c.Max, c.Size)
	}
	for _, f := range config.Problem.Formulas {
		formulas = append(formulas, f.Name(), f.String())
	}
	f := fingerprint{
		"variables": hash(variables...), "objectives": hash(objectives...), "constraints": hash(constraints...), "formulas": hash(formulas...),
		"data": hash(moea.ArraysKey(config.Problem.Data)),
		"seed": hash(config.Seed), "simulator": hash(config.Simulator), "paretogen release": hash(wireVersion),
	}
	if cases := config.Problem.Cases; len(cases) > 0 {
		f["cases"] = hash(lists.Map(cases, func(c moea.Case) map[string]float64 { return c.Values }))
	}
	for name, content := range config.Files {
		f[filePart+name] = hash(content)
	}
	return f
}

func hash(values ...any) string {
	sum := sha256.New()
	for _, value := range values {
		fmt.Fprintf(sum, "%q", fmt.Sprint(value))
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:12])
}

// differences names the parts in which an encoded fingerprint differs.
func (f fingerprint) differences(encoded []byte) []string {
	var other fingerprint
	_ = json.Unmarshal(encoded, &other) // what cannot be read differs in every part
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(part string) bool {
		return f[part] == other[part] || other[part] == "" && strings.HasPrefix(part, filePart)
	})
}

func (f fingerprint) encode() []byte {
	data, _ := json.Marshal(f) // strings always encode
	return data
}
