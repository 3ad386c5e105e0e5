package record_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/paretogen/paretogen/moea/record"
)

// An observation's outputs may be numbers, arrays or labels.
func ExampleObservation() {
	var o record.Observation
	err := json.Unmarshal([]byte(`{"id": 7, "design": {"ribs": 4}, "context": {"load": 2}, "outputs": {"mass": 1.5, "sag": [0.1, 0.4]}}`), &o)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(o.Outputs.Number("mass"))
	fmt.Println(o.Outputs.Number("sag"))
	// Output:
	// 1.5 true
	// 0 false
}
