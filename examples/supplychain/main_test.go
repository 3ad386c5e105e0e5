package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen/examples/supplychain/planner"
)

const design = `{"c1_to_f1":0.6,"c1_to_f2":0.4,"c1_to_f3":0,"c2_to_f1":0,"c2_to_f2":1,"c2_to_f3":0.2,` +
	`"c3_to_f1":0,"c3_to_f2":0,"c3_to_f3":1,"min_batch_f1":0.1,"min_batch_f2":0.5,"min_batch_f3":0.9}`

func TestEachLineIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	chain, err := planner.Instance(2)
	if err != nil {
		t.Fatal(err)
	}
	simulator, err := planner.New(chain, 5)
	if err != nil {
		t.Fatal(err)
	}
	result, err := simulator.Run(planner.Plan{
		Shares:   [][]float64{{0.6, 0.4, 0}, {0, 1, 0.2}, {0, 0, 1}},
		MinBatch: []float64{0.1, 0.5, 0.9},
	})
	if err != nil {
		t.Fatal(err)
	}
	good := fmt.Sprintf(`{"time":%v,"unused":%v}`, result.Time, result.Unused)

	in, send := io.Pipe()
	receive, out := io.Pipe()
	go func() { out.CloseWithError(serve(in, out, 2, 5)) }()
	replies := bufio.NewScanner(receive)
	for _, c := range [][2]string{
		{design, good},
		{"plan", `{"error":"the line is not a JSON object`},
		{"{}", `{"error":"c1_to_f1 is missing`},
		{strings.Replace(design, "0.9", "null", 1), `{"error":"min_batch_f3 is missing`},
		{strings.Replace(design, "0.4", "40", 1), `{"error":"c1_to_f2 is 40;`},
		{"\n" + design + "\r", good},
	} {
		if _, err := fmt.Fprintln(send, c[0]); err != nil {
			t.Fatal(err)
		}
		if !replies.Scan() || !strings.HasPrefix(replies.Text(), c[1]) {
			t.Fatalf("%s was answered with %q, want %q", c[0], replies.Text(), c[1])
		}
	}
	if err := send.Close(); err != nil || replies.Scan() || replies.Err() != nil {
		t.Errorf("after the end of input: %v, %q, %v", err, replies.Text(), replies.Err())
	}
}

func TestUnknownInstance(t *testing.T) {
	if err := serve(strings.NewReader(design), io.Discard, 4, 1); err == nil || !strings.Contains(err.Error(), "no instance 4") {
		t.Errorf("got %v", err)
	}
}

func TestStudiesUseTheSimulatorsNames(t *testing.T) {
	for instance := 1; instance <= 3; instance++ {
		text, err := os.ReadFile(fmt.Sprintf("instance%d.yaml", instance))
		if err != nil {
			t.Fatal(err)
		}
		var study struct {
			Variables, Objectives []struct{ Name string }
			Evaluate              struct{ Command []string }
		}
		if err := yaml.Unmarshal(text, &study); err != nil {
			t.Fatal(err)
		}
		if got, want := strings.Join(study.Evaluate.Command, " "), fmt.Sprint("go run . -instance ", instance); got != want {
			t.Errorf("the command is %q, want %q", got, want)
		}
		var values []string
		for _, v := range study.Variables {
			values = append(values, fmt.Sprintf("%q:0.5", v.Name))
		}
		var reply strings.Builder
		if err := serve(strings.NewReader("{"+strings.Join(values, ",")+"}"), &reply, instance, 1); err != nil {
			t.Fatal(err)
		}
		var results map[string]float64
		err = json.Unmarshal([]byte(reply.String()), &results)
		if err != nil || len(study.Objectives) != 2 || results[study.Objectives[0].Name]*results[study.Objectives[1].Name] == 0 {
			t.Errorf("instance %d: the objectives %v got the reply %s", instance, study.Objectives, reply.String())
		}
	}
}
