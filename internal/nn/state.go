package nn

import (
	"bytes"
	"encoding/binary"
	"math"
)

// shape encodes the widths.
func (n *Network) shape() []byte {
	shape := binary.AppendUvarint(nil, uint64(len(n.widths)))
	for _, width := range n.widths {
		shape = binary.AppendUvarint(shape, uint64(width))
	}
	return shape
}

// AppendState appends the widths and the parameters, in single precision, to state.
func (n *Network) AppendState(state []byte) []byte {
	state = append(state, n.shape()...)
	for _, p := range n.Params {
		state = binary.LittleEndian.AppendUint32(state, math.Float32bits(float32(p)))
	}
	return state
}

// Restore takes the parameters from the start of state and returns what follows
// them. It changes nothing, and returns false, unless they are finite and come
// from a network of the same widths.
func (n *Network) Restore(state []byte) (rest []byte, ok bool) {
	state, ok = bytes.CutPrefix(state, n.shape())
	stored := make([]float32, len(n.Params))
	used, err := binary.Decode(state, binary.LittleEndian, stored)
	if !ok || err != nil {
		return nil, false
	}
	params := make([]float64, len(stored))
	for i, p := range stored {
		if params[i] = float64(p); math.IsNaN(params[i]) || math.IsInf(params[i], 0) {
			return nil, false
		}
	}
	n.Params = params
	return state[used:], true
}
