package link

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/picture"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/moea"
)

// A snapshot keeps a run's fitted models for as long as its file holds the same.
type snapshot struct {
	run    runfile.Run
	result *paretogen.Result
}

func (s *snapshot) refresh(path string) error {
	if modelfile.Is(path) {
		return fmt.Errorf("%s is a model file; open it with paretogen.Model, or give the run file", path)
	}
	run, err := runfile.Read(path)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%w. A new run has its file after the first optimize, ask or add", err)
	} else if err != nil {
		return err
	}
	if s.result == nil || run.Seed != s.run.Seed || !reflect.DeepEqual(run.Solutions, s.run.Solutions) || !run.Problem.Equal(s.run.Problem) {
		archive, err := moea.NewArchive(run.Problem, run.Solutions...)
		if err != nil {
			return err
		}
		s.result = paretogen.NewResult(archive, run.Seed)
	}
	s.run = run
	return nil
}

func (l *link) read(ctx context.Context, r request) (any, error) {
	if err := l.known.refresh(r.Run); err != nil {
		return nil, err
	}
	result, run := l.known.result, l.known.run
	switch r.Method {
	case "choices":
		return json.RawMessage(cmp.Or(run.Choices, "{}")), nil
	case "history":
		return callsOf(result.Archive.Problem(), table.History(result.Archive, run.Aside))
	case "front":
		return l.front(ctx, result, r.Given)
	case "explain":
		return l.explain(ctx, result)
	case "plot":
		return plot(ctx, result, r.Format)
	case "fit":
		return nil, fit(ctx, result, run.Choices, r.Out)
	case "save":
		return nil, save(r.Out, r.Run)
	}
	return l.answer(ctx, r, result, result.Archive, run.Aside)
}

func save(to, from string) error {
	err := runfile.Copy(to, from)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%w, and may hold another run; choose another name, or remove it", err)
	}
	return err
}

func (l *link) front(ctx context.Context, result *paretogen.Result, written map[string]any) (any, error) {
	conditions, err := designValuesOf(result.Archive.Problem(), written)
	if err != nil {
		return nil, err
	}
	estimates, err := result.Estimates(ctx)
	if err != nil {
		return nil, err
	}
	if result.Archive.Staged() && len(estimates.Points()) == 0 && len(result.Archive.Points()) > 0 {
		l.note("No design has a result in every case at the last level, so there is no front yet. The last part of a budget completes designs, and query predicts them meanwhile.")
	}
	designs := estimates.Front()
	if len(conditions) > 0 {
		given, err := estimates.Problem().AllGiven(conditions)
		if err != nil {
			return nil, err
		}
		designs = estimates.FrontGiven(given)
	}
	return rowsOf(estimates.Problem(), table.Evaluations(estimates, designs))
}

func (l *link) explain(ctx context.Context, result *paretogen.Result) (any, error) {
	if len(result.Archive.Points()) == 0 {
		return nil, errors.New("the run holds no result within its study's bounds to explain")
	}
	report, err := result.Explain(ctx)
	if err != nil {
		return nil, err
	}
	designs := result.Archive.Designs()
	importance, fits := map[string]map[string]float64{}, map[string]float64{}
	for _, o := range report.Outputs {
		importance[o.Name], fits[o.Name] = map[string]float64{}, o.Fit
		for j, v := range designs.Problem().Variables {
			importance[o.Name][v.Name] = o.Importance[j]
		}
	}
	var text strings.Builder
	err = l.commands.Explain(&text, designs, report)
	return map[string]any{"text": text.String(), "importance": importance, "fit": fits}, err
}

func plot(ctx context.Context, result *paretogen.Result, format string) ([]byte, error) {
	var image bytes.Buffer
	err := picture.Write(ctx, &image, result, map[string]picture.Format{"png": picture.PNG, "svg": picture.SVG}[format])
	return image.Bytes(), err
}
