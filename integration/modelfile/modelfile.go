// Package modelfile keeps a run's fitted models in one file, so that a service can answer without the run and without fitting.
//
// The file is data: a line that names its format, version and checksum, and then JSON. Nothing in it is executed.
//
// It holds the models, and the evaluations and refined designs that they rest on. Files are written in format 3, and
// those of format 2 still open.
package modelfile

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/integration/internal/problemjson"
	"github.com/paretogen/paretogen/internal/lists"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

const (
	magic         = "paretogen-model "
	formatVersion = 3
	oldestVersion = 2
	header        = magic + "%d %x\n"
)

type contents struct {
	Problem      json.RawMessage      `json:"problem"`
	Observations []record.Observation `json:"observations"`
	// Evaluations takes the place of Observations in format 2.
	Evaluations []positional    `json:"evaluations,omitempty"`
	Models      json.RawMessage `json:"models"`
	Choices     json.RawMessage `json:"choices,omitempty"`
}

type positional struct {
	ID       int                `json:"id"`
	Status   moea.Status        `json:"status"`
	Operator string             `json:"operator"`
	X        []float64          `json:"design"`
	F        []float64          `json:"objectives"`
	G        []float64          `json:"constraints"`
	Partial  map[string]float64 `json:"partial"`
}

// observe returns all of the evaluations that the models read. Logs, messages and extra outputs stay in the run.
func observe(archive *moea.Archive) []record.Observation {
	problem := archive.Problem()
	return lists.Map(archive.Records(), func(s moea.Solution) record.Observation {
		o := problem.Observe(s)
		o.Error, o.Log, o.Simulator, o.Duration = "", "", "", 0
		maps.DeleteFunc(o.Outputs, func(name string, _ json.RawMessage) bool { return s.Arrays[name] == nil })
		for name, value := range problem.Measurements(s.Outcome) {
			o.Outputs.SetNumber(name, value)
		}
		return o
	})
}

// Write writes an advisor's models, with the evaluations that they rest on. The problem's rules and formulas must be text, and not Go functions.
func Write(w io.Writer, advisor *answer.Advisor) error { return write(w, advisor, "") }

func write(w io.Writer, advisor *answer.Advisor, choices string) error {
	problem := advisor.Archive().Problem()
	if err := checkProblem(problem); err != nil {
		return err
	}
	models, err := advisor.Save()
	if err != nil {
		return err
	}
	body, err := json.Marshal(contents{Problem: json.RawMessage(problemjson.Encode(problem)), Observations: observe(advisor.Archive()), Models: models, Choices: json.RawMessage(choices)})
	if err == nil {
		_, err = fmt.Fprintf(w, header+"%s\n", formatVersion, sha256.Sum256(body), body)
	}
	return err
}

func checkProblem(problem moea.Problem) error {
	if at := slices.IndexFunc(problem.Rules, func(rule moea.Rule) bool { return !problemjson.IsFormula(rule) }); at >= 0 {
		return fmt.Errorf("the rule %q is a Go function, which a file cannot keep; write it with formula.Parse", problem.Rules[at])
	}
	for _, f := range problem.Formulas {
		if _, text := f.(*formula.Output); !text {
			return fmt.Errorf("the formula for %q is a Go function, which a file cannot keep; write it with formula.ScopeOf(problem).Output", f.Name())
		}
	}
	return problemjson.Check(problem)
}

// Read returns an advisor that answers as the one that was written.
func Read(ctx context.Context, r io.Reader) (*answer.Advisor, error) {
	buffered := bufio.NewReader(r)
	if !begins(buffered) {
		return nil, errors.New("it is not a paretogen model file; `paretogen fit` makes one")
	}
	text, err := io.ReadAll(buffered)
	if err != nil {
		return nil, err
	}
	first, body, _ := bytes.Cut(text, []byte("\n"))
	var version int
	var sum []byte
	_, err = fmt.Sscanf(string(first)+"\n", header, &version, &sum)
	if version > formatVersion {
		return nil, fmt.Errorf("it has format %d, from a newer paretogen, and this one reads up to format %d; upgrade paretogen", version, formatVersion)
	}
	if err == nil && version < oldestVersion {
		return nil, fmt.Errorf("it has format %d, which no release wrote; make it anew from its run, with `paretogen fit`", version)
	}
	// A copy through a text editor or a version control system may have other line ends.
	body = bytes.TrimSpace(body)
	if own := sha256.Sum256(body); err != nil || !bytes.Equal(sum, own[:]) {
		return nil, damaged(errors.New("its checksum does not match"))
	}
	advisor, err := decode(ctx, body)
	if err != nil && ctx.Err() == nil {
		return nil, damaged(err)
	}
	return advisor, err
}

func decode(ctx context.Context, body []byte) (*answer.Advisor, error) {
	var c contents
	if err := json.Unmarshal(body, &c); err != nil {
		return nil, err
	}
	problem, err := problemjson.Decode(string(c.Problem))
	if err != nil {
		return nil, err
	}
	solutions := lists.Map(c.Evaluations, func(e positional) moea.Solution {
		return moea.Solution{Trial: moea.Trial{ID: e.ID, X: e.X, Operator: e.Operator}, Outcome: moea.Outcome{F: e.F, G: e.G, Partial: e.Partial}, Status: e.Status}
	})
	for _, o := range c.Observations {
		s, err := problem.Read(o)
		if err != nil {
			return nil, fmt.Errorf("evaluation %d: %w", o.ID, err)
		}
		solutions = append(solutions, s)
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		return nil, err
	}
	return answer.Restore(ctx, archive, c.Models)
}

func damaged(cause error) error {
	return fmt.Errorf("it is damaged or cut short (%w); copy it again, or make it anew from its run", cause)
}

func begins(r *bufio.Reader) bool {
	start, _ := r.Peek(len(magic))
	return string(start) == magic
}

// Is reports whether the file at path begins as a model file does.
func Is(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return begins(bufio.NewReader(file))
}

// Load is Read for the file at path.
func Load(ctx context.Context, path string) (*answer.Advisor, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	advisor, err := Read(ctx, file)
	if err != nil {
		return nil, fmt.Errorf("model file %s: %w", path, err)
	}
	return advisor, nil
}

// Save is Write to the file at path. A model file that is there is replaced in one step, so that no reader sees half of it. Any other file is refused.
func Save(path string, advisor *answer.Advisor) error { return SaveWithChoices(path, advisor, "") }

// Choices returns what SaveWithChoices was given, from a file that Load accepts.
func Choices(path string) (string, error) {
	var c struct{ Choices json.RawMessage }
	text, err := os.ReadFile(path)
	if _, body, _ := bytes.Cut(text, []byte("\n")); err == nil {
		err = json.Unmarshal(body, &c)
	}
	return string(c.Choices), err
}

// SaveWithChoices also keeps a run's Choices: JSON that gives the value that a program knows each choice as.
func SaveWithChoices(path string, advisor *answer.Advisor, choices string) error {
	if info, err := os.Stat(path); err == nil && !Is(path) && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return fmt.Errorf("%s exists and is not a model file, so it is left alone; choose another name", path)
	}
	const mode = 0o644 // before the umask, as for any file that is not private
	temporary := filepath.Join(filepath.Dir(path), "."+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if err = errors.Join(write(file, advisor, choices), file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}
