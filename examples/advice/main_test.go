package main

import (
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/modelfile"
)

func TestAnswersFromASavedModel(t *testing.T) {
	advisor, err := modelfile.Load(t.Context(), "../../integration/modelfile/testdata/format2-conditions.model")
	if err != nil {
		t.Fatal(err)
	}
	ask := func(body string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		handler(advisor)(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body)))
		return w
	}
	var got reply
	// The sample's mass is its size times the load, and its sag at least 1 over its size.
	err = json.Unmarshal(ask(`{"given": {"load": 2}, "best": "mass", "at_most": {"sag": 0.5}}`).Body.Bytes(), &got)
	if err != nil || got.Design["load"] != 2.0 || math.Abs(got.Expected["mass"]-4) > 0.4 {
		t.Errorf("got %+v, %v", got, err)
	}
	for body, want := range map[string]string{`{"best": "mass"}`: "no value is given for load", `{"atmost": {}}`: "atmost"} {
		if w := ask(body); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: %d %s", body, w.Code, w.Body)
		}
	}
}
