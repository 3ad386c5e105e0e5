package record_test

import (
	"fmt"

	"github.com/paretogen/paretogen/moea/record"
)

// Only a failure counts against a design. A result that merely lacks an output does not.
func ExampleStatus_Failure() {
	fmt.Println(record.TimedOut.Failure(), record.Incomplete.Failure())
	// Output: true false
}
