package plugins

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/grpc"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/plugins/protocol"
)

// A model stands in for one of a plugin's. It keeps all that went into its fit,
// so that the fit can be repeated in another process.
type model struct {
	plugin    *Plugin
	sources   []*protocol.Source
	warmStart *protocol.WarmState

	training                   *protocol.Training // nil unless fitted
	rows, objectives, features int
}

var _ interface {
	inverse.Proxy
	inverse.VarianceModel
	inverse.HeldOutModel
	inverse.SamplingModel
	inverse.PullingModel
	inverse.TransferModel
	inverse.WarmModel
} = (*model)(nil)

func (m *model) Lacks(key any) bool {
	return slices.ContainsFunc(abilities(), func(a ability) bool { return a.key == key && !slices.Contains(m.plugin.abilities, a.code) })
}

func (m *model) SetSources(_ context.Context, sources []inverse.SourceTask) error {
	encoded := make([]*protocol.Source, len(sources))
	for i, s := range sources {
		if err := cmp.Or(inverse.Dataset{W: s.W, X: s.X}.Validate(), inverse.CheckRows(s.X, len(s.X), len(s.Columns))); err != nil {
			return fmt.Errorf("the source %s: %w", s.Name, err)
		}
		encoded[i] = &protocol.Source{Name: strings.ToValidUTF8(s.Name, "?"), W: encode(s.W), X: encode(s.X), Columns: convert[int32](s.Columns)}
	}
	m.sources = encoded
	return nil
}

func (m *model) WarmStart(_ context.Context, state []byte) error {
	m.warmStart = &protocol.WarmState{Data: slices.Clone(state)}
	return nil
}

func (m *model) Fit(ctx context.Context, data inverse.Dataset) error {
	m.training = nil
	if err := data.Validate(); err != nil {
		return err
	}
	training := &protocol.Training{
		W: encode(data.W), X: encode(data.X), Seed: data.Seed, Quick: data.Quick, Noise: data.Noise, Refined: data.Refined,
		Sources: m.sources, WarmStart: m.warmStart,
	}
	m.warmStart = nil
	if err := m.plugin.call(ctx, training, nil); err != nil {
		return err
	}
	m.training, m.rows, m.objectives, m.features = training, len(data.W), len(data.W[0]), len(data.X[0])
	return nil
}

func (m *model) State(ctx context.Context) ([]byte, error) {
	if m.training == nil {
		return nil, inverse.ErrNotFitted
	}
	var state []byte
	err := m.plugin.call(ctx, m.training, &request{"State", func(ctx context.Context, client protocol.ModelClient, slot uint32) error {
		reply, err := client.State(ctx, &protocol.Query{Slot: slot})
		state = reply.GetData()
		return err
	}})
	if err != nil {
		return nil, err
	}
	return state, nil
}

// A question is a call that is answered with a table of features.
type question struct {
	method          string
	send            func(protocol.ModelClient, context.Context, *protocol.Query, ...grpc.CallOption) (*protocol.Table, error)
	lowest, highest float64 // of the answer's values
	seed            uint64
}

func (m *model) Predict(ctx context.Context, w [][]float64) ([][]float64, error) {
	return m.ask(ctx, question{method: "Predict", send: protocol.ModelClient.Predict, highest: 1}, w, m.objectives, len(w))
}

func (m *model) Variance(ctx context.Context, w [][]float64) ([][]float64, error) {
	return m.ask(ctx, question{method: "Variance", send: protocol.ModelClient.Variance, highest: math.Inf(1)}, w, m.objectives, len(w))
}

func (m *model) Sample(ctx context.Context, w [][]float64, seed uint64) ([][]float64, error) {
	return m.ask(ctx, question{method: "Sample", send: protocol.ModelClient.Sample, highest: 1, seed: seed}, w, m.objectives, len(w))
}

func (m *model) Pull(ctx context.Context, x [][]float64) ([][]float64, error) {
	return m.ask(ctx, question{method: "Pull", send: protocol.ModelClient.Pull, highest: 1}, x, m.features, len(x))
}

func (m *model) Residuals(ctx context.Context) ([][]float64, error) {
	return m.ask(ctx, question{method: "Residuals", send: protocol.ModelClient.Residuals, lowest: math.Inf(-1), highest: math.Inf(1)}, nil, 0, m.rows)
}

// ask sends rows that must have the given width, and expects count rows back.
func (m *model) ask(ctx context.Context, q question, rows [][]float64, width, count int) ([][]float64, error) {
	if m.training == nil {
		return nil, inverse.ErrNotFitted
	}
	if err := inverse.CheckRows(rows, len(rows), width); err != nil || count == 0 {
		return nil, err
	}
	var answer [][]float64
	table := encode(rows)
	err := m.plugin.call(ctx, m.training, &request{q.method, func(ctx context.Context, client protocol.ModelClient, slot uint32) error {
		reply, err := q.send(client, ctx, &protocol.Query{Slot: slot, Table: table, Seed: q.seed})
		if err != nil {
			return err
		}
		if answer, err = q.read(reply, count, m.features); err != nil {
			return badAnswer{err}
		}
		return nil
	}})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

func (q question) read(reply *protocol.Table, count, width int) ([][]float64, error) {
	rows, err := decode(reply)
	if err := cmp.Or(err, inverse.CheckRows(rows, count, width)); err != nil {
		return nil, err
	}
	for _, row := range rows {
		for _, v := range row {
			if v < q.lowest || v > q.highest {
				return nil, fmt.Errorf("got the value %v, which is outside [%v, %v]; clip the answers to that range", v, q.lowest, q.highest)
			}
		}
	}
	return rows, nil
}
