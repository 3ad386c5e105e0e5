package plugins

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/plugins/protocol"
)

const (
	protocolVersion = 1
	// The cookie tells a plugin that a host started it. It is no secret.
	cookieKey, cookieValue = "PARETOGEN_PLUGIN", "model"
	serviceName            = "model"
	// window is the flow-control window in bytes. A fixed one spares each call the pings that would tune it.
	window = 4 << 20
	// bufferSize lets a usual batch pass in one system call.
	bufferSize = 256 << 10
)

func handshake() goplugin.HandshakeConfig {
	return goplugin.HandshakeConfig{ProtocolVersion: protocolVersion, MagicCookieKey: cookieKey, MagicCookieValue: cookieValue}
}

// A service joins the protocol to go-plugin. The host's has no server.
type service struct {
	goplugin.NetRPCUnsupportedPlugin
	server protocol.ModelServer
}

func (s service) GRPCServer(_ *goplugin.GRPCBroker, registry *grpc.Server) error {
	protocol.RegisterModelServer(registry, s.server)
	return nil
}

func (service) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return protocol.NewModelClient(conn), nil
}

// An ability pairs an optional interface with its code in the protocol.
type ability struct {
	code   protocol.Ability
	key    any // as inverse.Proxy names it
	heldBy func(inverse.Model) bool
}

func abilityOf[T inverse.Model](code protocol.Ability) ability {
	return ability{code, (*T)(nil), func(model inverse.Model) bool {
		_, can := inverse.As[T](model)
		return can
	}}
}

func abilities() []ability {
	return []ability{
		abilityOf[inverse.VarianceModel](protocol.Ability_ABILITY_VARIANCE),
		abilityOf[inverse.HeldOutModel](protocol.Ability_ABILITY_RESIDUALS),
		abilityOf[inverse.SamplingModel](protocol.Ability_ABILITY_SAMPLE),
		abilityOf[inverse.PullingModel](protocol.Ability_ABILITY_PULL),
		abilityOf[inverse.TransferModel](protocol.Ability_ABILITY_TRANSFER),
		abilityOf[inverse.WarmModel](protocol.Ability_ABILITY_WARM_START),
	}
}

func convert[To, From int | int32](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}

// totalLength sizes the one allocation that a table's rows share.
func totalLength[T any](rows [][]T) (total int) {
	for _, row := range rows {
		total += len(row)
	}
	return total
}

func encode(rows [][]float64) *protocol.Table {
	table, free := &protocol.Table{Rows: make([][]byte, len(rows))}, make([]byte, 8*totalLength(rows))
	for i, row := range rows {
		for j, v := range row {
			binary.LittleEndian.PutUint64(free[8*j:], math.Float64bits(v))
		}
		table.Rows[i], free = free[:8*len(row)], free[8*len(row):]
	}
	return table
}

func decode(table *protocol.Table) ([][]float64, error) {
	rows, free := make([][]float64, len(table.GetRows())), make([]float64, totalLength(table.GetRows())/8)
	for i, packed := range table.GetRows() {
		if len(packed)%8 != 0 {
			return nil, fmt.Errorf("got a row of %d bytes, but each value takes 8", len(packed))
		}
		width := len(packed) / 8
		for j := range width {
			free[j] = math.Float64frombits(binary.LittleEndian.Uint64(packed[8*j:]))
		}
		rows[i], free = free[:width:width], free[width:]
	}
	return rows, nil
}
