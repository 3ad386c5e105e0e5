package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/plugins/protocol"
)

// Serve makes this program a plugin, with the abilities of the models that newModel
// returns. Each fit gets a new model, and calls come one at a time. A call's context
// ends if its caller stops waiting. Serve returns when the host has finished or died,
// and the program should then exit.
func Serve(newModel func() inverse.Model) error {
	if os.Getenv(cookieKey) != cookieValue {
		return errors.New("this program is a plugin, which paretogen starts: name it under plugins in a study, or try it with `paretogen plugin check COMMAND`")
	}
	s := &server{newModel: newModel, slots: map[uint32]inverse.Model{}, stderr: os.Stderr}
	ended := make(chan error, 2)
	go func() {
		// The host holds the other end, which closes however the host ends.
		_, err := io.Copy(io.Discard, os.Stdin)
		ended <- err
	}()
	go func() {
		goplugin.Serve(&goplugin.ServeConfig{
			HandshakeConfig: handshake(),
			Plugins:         goplugin.PluginSet{serviceName: service{server: s}},
			Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, DisableTime: true}),
			GRPCServer:      s.newGRPCServer,
		})
		ended <- nil
	}()
	return <-ended
}

// A server holds the models of a plugin.
type server struct {
	protocol.UnimplementedModelServer
	newModel func() inverse.Model
	stderr   io.Writer

	mutex    sync.Mutex
	slots    map[uint32]inverse.Model
	panicked bool

	interrupt atomic.Pointer[context.CancelFunc] // ends the context of the latest call
}

func (s *server) newGRPCServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.UnaryInterceptor(s.guard),
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
		grpc.ReadBufferSize(bufferSize), grpc.WriteBufferSize(bufferSize),
		// Workers keep their stacks between calls. go-plugin's own streams occupy two.
		grpc.NumStreamWorkers(4),
	)...)
}

// guard keeps calls apart, and reports any error or panic as the model's own, whatever status it may wrap.
func (s *server) guard(ctx context.Context, request any, call *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (reply any, err error) {
	if call.FullMethod == protocol.Model_Interrupt_FullMethodName {
		return handle(ctx, request)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.interrupt.Store(&cancel)
	defer func() {
		if cause := recover(); cause != nil {
			if err = fmt.Errorf("panic: %v", cause); !s.panicked {
				fmt.Fprintf(s.stderr, "%v\n%s", err, debug.Stack())
			}
			s.panicked = true
		}
		if err != nil {
			err = status.Error(codes.Unknown, err.Error())
		}
	}()
	return handle(ctx, request)
}

func (s *server) Interrupt(context.Context, *protocol.Empty) (*protocol.Empty, error) {
	if cancel := s.interrupt.Load(); cancel != nil {
		(*cancel)()
	}
	return new(protocol.Empty), nil
}

func (s *server) Describe(context.Context, *protocol.Empty) (*protocol.Description, error) {
	model, description := s.newModel(), new(protocol.Description)
	for _, a := range abilities() {
		if a.heldBy(model) {
			description.Abilities = append(description.Abilities, a.code)
		}
	}
	return description, nil
}

func (s *server) Fit(ctx context.Context, training *protocol.Training) (*protocol.Empty, error) {
	delete(s.slots, training.Slot)
	model := s.newModel()
	if able, can := inverse.As[inverse.TransferModel](model); can && len(training.Sources) > 0 {
		sources := make([]inverse.SourceTask, len(training.Sources))
		for i, source := range training.Sources {
			w, x, err := decodePair(source.W, source.X)
			if err != nil {
				return nil, err
			}
			sources[i] = inverse.SourceTask{Name: source.Name, W: w, X: x, Columns: convert[int](source.Columns)}
		}
		if err := able.SetSources(ctx, sources); err != nil {
			return nil, err
		}
	}
	if able, can := inverse.As[inverse.WarmModel](model); can && training.WarmStart != nil {
		if err := able.WarmStart(ctx, training.WarmStart.Data); err != nil {
			return nil, err
		}
	}
	w, x, err := decodePair(training.W, training.X)
	if err == nil {
		err = model.Fit(ctx, inverse.Dataset{W: w, X: x, Seed: training.Seed, Quick: training.Quick, Noise: training.Noise, Refined: training.Refined})
	}
	if err != nil {
		return nil, err
	}
	s.slots[training.Slot] = model
	return new(protocol.Empty), nil
}

func decodePair(wTable, xTable *protocol.Table) (w, x [][]float64, err error) {
	w, errW := decode(wTable)
	x, errX := decode(xTable)
	return w, x, cmp.Or(errW, errX)
}

// fitted returns the model that a query is for.
func fitted[T inverse.Model](s *server, q *protocol.Query) (T, error) {
	model, can := inverse.As[T](s.slots[q.Slot])
	if !can {
		return model, fmt.Errorf("slot %d holds no fitted model with this ability", q.Slot)
	}
	return model, nil
}

func answer[T inverse.Model](ctx context.Context, s *server, q *protocol.Query, method func(T, context.Context, [][]float64) ([][]float64, error)) (*protocol.Table, error) {
	model, errModel := fitted[T](s, q)
	rows, errRows := decode(q.Table)
	if err := cmp.Or(errModel, errRows); err != nil {
		return nil, err
	}
	rows, err := method(model, ctx, rows)
	return encode(rows), err
}

func (s *server) Predict(ctx context.Context, q *protocol.Query) (*protocol.Table, error) {
	return answer(ctx, s, q, inverse.Model.Predict)
}

func (s *server) Variance(ctx context.Context, q *protocol.Query) (*protocol.Table, error) {
	return answer(ctx, s, q, inverse.VarianceModel.Variance)
}

func (s *server) Pull(ctx context.Context, q *protocol.Query) (*protocol.Table, error) {
	return answer(ctx, s, q, inverse.PullingModel.Pull)
}

func (s *server) Residuals(ctx context.Context, q *protocol.Query) (*protocol.Table, error) {
	return answer(ctx, s, q, func(m inverse.HeldOutModel, ctx context.Context, _ [][]float64) ([][]float64, error) {
		return m.Residuals(ctx)
	})
}

func (s *server) Sample(ctx context.Context, q *protocol.Query) (*protocol.Table, error) {
	return answer(ctx, s, q, func(m inverse.SamplingModel, ctx context.Context, w [][]float64) ([][]float64, error) {
		return m.Sample(ctx, w, q.Seed)
	})
}

func (s *server) State(ctx context.Context, q *protocol.Query) (*protocol.WarmState, error) {
	model, err := fitted[inverse.WarmModel](s, q)
	if err != nil {
		return nil, err
	}
	state, err := model.State(ctx)
	return &protocol.WarmState{Data: state}, err
}
