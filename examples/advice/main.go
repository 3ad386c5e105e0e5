// Advice is a web service that answers from a saved model, without its run:
//
//	go run ./examples/advice supplychain.model
//	curl localhost:8080 -d '{"given": {"demand": 0.9, "transport_cost": 0.05}, "best": "cost", "at_most": {"time": 6.5}}'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/paretogen/paretogen/integration/modelfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
)

type question struct {
	Given  map[string]float64 `json:"given"`
	Best   string             `json:"best"`
	AtMost map[string]float64 `json:"at_most"`
}

type reply struct {
	Design   map[string]any     `json:"design"`
	Expected map[string]float64 `json:"expected"`
	SD       map[string]float64 `json:"sd"`
	Note     string             `json:"note,omitempty"`
}

func handler(advisor *answer.Advisor) http.HandlerFunc {
	problem := advisor.Archive().Problem()
	return func(w http.ResponseWriter, r *http.Request) {
		var q question
		var a inverse.Answer
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<16))
		decoder.DisallowUnknownFields() // a misspelt limit must not be dropped
		err := decoder.Decode(&q)
		if err == nil {
			a, err = advisor.Answer(r.Context(), inverse.Query{Given: q.Given, Best: q.Best, AtMost: q.AtMost})
		}
		if errors.Is(err, inverse.ErrUnmet) {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		out := reply{map[string]any{}, map[string]float64{}, map[string]float64{}, a.Note}
		for j, value := range problem.Values(a.X) {
			out.Design[problem.Variables[j].Name] = value
		}
		for i, o := range problem.Objectives {
			out.Expected[o.Name], out.SD[o.Name] = a.F[i], a.FSD[i]
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(out) // it fails only if the client has gone
	}
}

func main() {
	address := flag.String("address", "localhost:8080", "where to listen")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("give the file that `paretogen fit` wrote")
	}
	advisor, err := modelfile.Load(context.Background(), flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	log.Print("answering at ", *address)
	log.Fatal((&http.Server{Addr: *address, Handler: handler(advisor), ReadTimeout: 10 * time.Second}).ListenAndServe())
}
