// Package oracle gives tests the reference values in its testdata folder, which
// other tools computed. Only tests may import it.
package oracle

import (
	"embed"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"
)

//go:embed testdata/*.json
var files embed.FS

// Cases decodes the cases of testdata/NAME.json. It stops the test if there are none.
func Cases[Case any](t testing.TB, name string) []Case {
	t.Helper()
	data, err := files.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []Case }
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatalf("%s.json: %v", name, err)
	}
	if len(file.Cases) == 0 {
		t.Fatalf("%s.json has no cases", name)
	}
	return file.Cases
}

// Floats is a list of numbers in which the strings "inf" and "nan" may appear.
type Floats []float64

// UnmarshalJSON reads numbers, quoted or not.
func (f *Floats) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	err := json.Unmarshal(data, &items)
	*f = make(Floats, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		(*f)[i], err = strconv.ParseFloat(strings.Trim(string(items[i]), `"`), 64)
	}
	return err
}

// Close reports whether |got - want| <= tolerance * max(1, |want|).
// An infinity or NaN is close only to its like.
func Close(got, want, tolerance float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

// AllClose reports whether the lists have one length and are Close throughout.
func AllClose(got, want []float64, tolerance float64) bool {
	if len(got) != len(want) {
		return false
	}
	for i := range got {
		if !Close(got[i], want[i], tolerance) {
			return false
		}
	}
	return true
}
