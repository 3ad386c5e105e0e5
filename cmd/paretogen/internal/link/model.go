package link

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
)

// A savedModel keeps a model file loaded for as long as it stays the same.
type savedModel struct {
	*answer.Advisor
	choices string
	file    os.FileInfo
}

func (m *savedModel) refresh(ctx context.Context, path string) error {
	file, err := os.Stat(path)
	if err == nil && m.Advisor != nil && os.SameFile(file, m.file) && file.ModTime().Equal(m.file.ModTime()) {
		return nil
	}
	advisor, err := modelfile.Load(ctx, path)
	if err != nil {
		return err
	}
	choices, err := modelfile.Choices(path)
	if err == nil {
		*m = savedModel{advisor, choices, file}
	}
	return err
}

func (m *savedModel) Query(ctx context.Context, q inverse.Query) (inverse.Answer, error) {
	return m.Answer(ctx, q)
}

func (m *savedModel) Predict(_ context.Context, x []float64, q inverse.Query) (inverse.Answer, error) {
	return m.Advisor.Predict(x, q)
}

func (m *savedModel) Densify(ctx context.Context, n int, q inverse.Query) ([]inverse.Answer, error) {
	advisor, err := m.Given(ctx, q.Given)
	if err != nil {
		return nil, err
	}
	return advisor.Densify(ctx, n, q.Confidence)
}

// consult answers from a model file.
func (l *link) consult(ctx context.Context, r request) (any, error) {
	if err := l.saved.refresh(ctx, r.Run); err != nil {
		return nil, err
	}
	problem := l.saved.Archive().Problem()
	switch r.Method {
	case "choices":
		return json.RawMessage(cmp.Or(l.saved.choices, "{}")), nil
	case "design":
		given, err := designValuesOf(problem, r.Given)
		if err != nil {
			return nil, err
		}
		x, err := l.saved.Design(ctx, r.Near, given)
		if err != nil {
			return nil, err
		}
		return designOf(problem.OfDesigns(), x), nil
	}
	return l.answer(ctx, r, &l.saved, l.saved.Archive(), nil)
}

func fit(ctx context.Context, result *paretogen.Result, choices, path string) error {
	advisor, err := result.Advisor(ctx, inverse.AdvisorOptions{})
	if err != nil {
		return err
	}
	return modelfile.SaveWithChoices(path, advisor, choices)
}
