package eamodel

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/MaxHalford/eaopt"
)

// A gene is one number, bool or text within a genome. Its path tells it from the others, and is the same in every process.
type gene struct {
	path, bits uint64
	// value is NaN for a text, whose bits are its hash.
	value float64
}

// A reader finds the genes of any genome by reflection.
type reader struct {
	// shared numbers what the first genomes all refer to, such as a table of distances. It is no part of
	// a design, and is never read, since a running evaluation may be changing it.
	shared map[reference]uint64
}

type reference struct {
	address uintptr
	of      reflect.Type
}

func referenceOf(v reflect.Value) (reference, bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice, reflect.Chan:
		return reference{v.Pointer(), v.Type()}, !v.IsNil() && (v.Kind() != reflect.Slice || v.Len() > 0)
	default:
		return reference{}, false
	}
}

// notice finds what two unrelated genomes share, in the same field.
func (r reader) notice(a, b reflect.Value, inField bool, seen map[reference]bool) {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return
	}
	if own, is := referenceOf(a); is {
		if other, _ := referenceOf(b); other == own && inField && r.shared[own] == 0 {
			r.shared[own] = uint64(len(r.shared) + 1)
		}
		if seen[own] || r.shared[own] > 0 {
			return
		}
		seen[own] = true
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		r.notice(a.Elem(), b.Elem(), inField, seen)
	case reflect.Struct:
		for i := range a.NumField() {
			r.notice(a.Field(i), b.Field(i), true, seen)
		}
	case reflect.Slice, reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			r.notice(a.Index(i), b.Index(i), false, seen)
		}
	default:
	}
}

// A walk is the reading of one value.
type walk struct {
	reader
	genes []gene
	seen  map[reference]uint64
	// onList, if set, is offered each slice or array, and reports whether it has dealt with it.
	onList func(path uint64, list reflect.Value) bool
	// closure names a func whose captured values cannot be read.
	closure string
}

// step leads from a path to one of its parts.
func step(path, part uint64) uint64 {
	z := (path ^ part + 1) * 0x9e3779b97f4a7c15
	z = (z ^ z>>32) * 0xbf58476d1ce4e5b9
	return z ^ z>>29 + path
}

func hashOf(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // a hash takes any bytes
	return h.Sum64()
}

// The parts of a path that are no index.
const lengthPart, typePart = 1 << 40, 1 << 41

func (w *walk) number(path, bits uint64, value float64) {
	w.genes = append(w.genes, gene{path, bits, value})
}
func (w *walk) label(path, hash uint64) { w.number(path, hash, math.NaN()) }

func (w *walk) visit(path uint64, v reflect.Value) {
	if at, is := referenceOf(v); is {
		if known := cmp.Or(w.shared[at], w.seen[at]); known > 0 {
			w.label(path, known)
			return
		}
		if v.Kind() != reflect.Slice { // two slices that start alike may differ in length
			if w.seen == nil {
				w.seen = map[reference]uint64{}
			}
			w.seen[at] = path | 1<<63
		}
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		w.number(path, uint64(v.Int()), float64(v.Int()))
	case v.CanUint():
		w.number(path, v.Uint(), float64(v.Uint()))
	case v.CanFloat():
		w.number(path, math.Float64bits(v.Float()+0), v.Float())
	case v.CanComplex():
		w.visit(path, reflect.ValueOf([2]float64{real(v.Complex()), imag(v.Complex())}))
	case kind == reflect.Bool && v.Bool():
		w.number(path, 1, 1)
	case kind == reflect.Bool:
		w.number(path, 0, 0)
	case kind == reflect.String:
		w.label(path, hashOf(v.String()))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			w.visit(step(path, uint64(i)), v.Field(i))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		if w.onList != nil && w.onList(path, v) {
			return
		}
		w.number(step(path, lengthPart), uint64(v.Len()), float64(v.Len()))
		for i := range v.Len() {
			w.visit(step(path, uint64(i)), v.Index(i))
		}
	case kind == reflect.Chan || kind == reflect.UnsafePointer || !v.IsValid() || v.IsNil():
		w.label(path, 0)
	case kind == reflect.Interface:
		w.label(step(path, typePart), hashOf(v.Elem().Type().String()))
		w.visit(path, v.Elem())
	case kind == reflect.Pointer:
		w.visit(path, v.Elem())
	case kind == reflect.Map:
		keys := v.MapKeys()
		tokens := make(map[uint64]reflect.Value, len(keys))
		for _, key := range keys {
			tokens[w.token(key)] = key
		}
		for _, token := range slices.Sorted(maps.Keys(tokens)) {
			w.label(step(step(path, token), typePart), 1)
			w.visit(step(path, token), v.MapIndex(tokens[token]))
		}
	case kind == reflect.Func:
		name := runtime.FuncForPC(v.Pointer()).Name()
		if w.label(path, hashOf(name)); strings.Contains(name, ".func") || strings.HasSuffix(name, "-fm") {
			w.closure = name
		}
	}
}

// token identifies a part of a genome by its content, wherever it stands.
func (r reader) token(v reflect.Value) (token uint64) {
	w := walk{reader: r}
	w.visit(1, v)
	for _, g := range w.genes {
		token = step(step(token, g.path), g.bits)
	}
	return token
}

// A key is equal for genomes that are the same design.
type key [sha256.Size]byte

func (r reader) keyOf(genome eaopt.Genome) (key, error) {
	if keyed, is := genome.(interface{ Key() string }); is {
		return sha256.Sum256([]byte(keyed.Key())), nil
	}
	w := walk{reader: r}
	if w.visit(1, reflect.ValueOf(genome)); w.closure != "" {
		return key{}, fmt.Errorf("a genome of type %T holds a func (%s), so repeated designs cannot be recognised; give it the method Key() string", genome, w.closure)
	}
	text := make([]byte, 0, 16*len(w.genes))
	for _, g := range w.genes {
		text = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(text, g.path), g.bits)
	}
	return sha256.Sum256(text), nil
}
