package tune

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A field is an exported field of a struct, or of a struct within it.
type field struct {
	name  string // such as Pool.Size
	index []int
	// For an array or a slice, list is its type, and typ that of its elements.
	typ, list reflect.Type
	tag       string
	tagged    bool
	given     bool   // whether it is a condition
	when      string // the tag that says where a setting is present
	// byCase says that its values are cases, and levelled that they are levels, which have costs.
	byCase, levelled bool
	costs            string
	// was is the tag that gives its value in results from before it was tuned.
	was string
}

// fault places an error in the field's tag.
func (f field) fault(err error) error {
	return fmt.Errorf("field %s, tag %q: %w", f.name, f.tag, err)
}

func fieldsOf(t reflect.Type, outer field) (fields []field, err error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	for i := range t.NumField() {
		own := t.Field(i)
		f := field{name: strings.TrimPrefix(outer.name+"."+own.Name, "."), index: append(slices.Clip(outer.index), i), typ: own.Type}
		if kind := own.Type.Kind(); kind == reflect.Array || kind == reflect.Slice {
			f.typ, f.list = own.Type.Elem(), own.Type
		}
		f.tag, f.tagged = own.Tag.Lookup("tune")
		f.when, f.was = own.Tag.Get("when"), own.Tag.Get("was")
		_, f.given = own.Tag.Lookup("given")
		_, f.byCase = own.Tag.Lookup("case")
		f.costs, f.levelled = own.Tag.Lookup("fidelity")
		switch {
		case (f.byCase || f.levelled) && !f.tagged:
			return nil, fmt.Errorf(`field %s has no values for its cases or levels; list them in a tag such as tune:"values=11|31"`, f.name)
		case !own.IsExported() && f.tagged:
			return nil, fmt.Errorf("field %s has a tune tag but is not exported; capitalise it", f.name)
		case !f.tagged && hasTags(own.Type, map[reflect.Type]bool{}):
			if own.Type.Kind() != reflect.Struct || !own.IsExported() && !own.Anonymous {
				return nil, fmt.Errorf("field %s holds tune tags, so it must be an exported struct and not a pointer", f.name)
			}
			inner, err := fieldsOf(own.Type, f)
			if err != nil {
				return nil, err
			}
			fields = append(fields, inner...)
		case own.IsExported():
			fields = append(fields, f)
		}
	}
	return fields, nil
}

func hasTags(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return false
	}
	seen[t] = true
	for own := range t.Fields() {
		if _, tagged := own.Tag.Lookup("tune"); tagged || hasTags(own.Type, seen) {
			return true
		}
	}
	return false
}

var durationType = reflect.TypeFor[time.Duration]()

func numeric(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

// numberOf reads a numeric value. A duration is in seconds.
func numberOf(v reflect.Value) float64 {
	switch {
	case v.Type() == durationType:
		return float64(v.Int()) / 1e9
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	}
	// By way of its digits, a float32's 0.1 is still 0.1.
	x, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
	return x
}

func setNumber(v reflect.Value, x float64) {
	switch {
	case v.Type() == durationType:
		v.SetInt(int64(math.Round(x * 1e9)))
	case v.CanInt():
		v.SetInt(int64(math.Round(x)))
	case v.CanUint():
		v.SetUint(uint64(math.Round(max(x, 0))))
	default:
		v.SetFloat(x)
	}
}

// parse reads a part of a tag as a value of the field's type.
func (f field) parse(text string) (reflect.Value, error) {
	v, text := reflect.New(f.typ).Elem(), strings.TrimSpace(text)
	var err error
	switch {
	case f.typ == durationType:
		var d time.Duration
		d, err = time.ParseDuration(text)
		v.SetInt(int64(d))
	case v.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, f.typ.Bits())
		v.SetInt(n)
	case v.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, f.typ.Bits())
		v.SetUint(n)
	case v.CanFloat():
		var x float64
		x, err = strconv.ParseFloat(text, f.typ.Bits())
		v.SetFloat(x)
	case v.Kind() == reflect.Bool:
		var b bool
		b, err = strconv.ParseBool(text)
		v.SetBool(b)
	case v.Kind() == reflect.String:
		v.SetString(text)
	default:
		return v, fmt.Errorf("a %v cannot be tuned; use a number, a time.Duration, a bool or a string", f.typ)
	}
	if err != nil {
		return v, fmt.Errorf("%q is not a %v", text, f.typ)
	}
	return v, nil
}

func (f field) parseNumber(text string) (float64, error) {
	v, err := f.parse(text)
	if err != nil {
		return 0, err
	}
	return numberOf(v), nil
}
