package lab_test

import (
	"math"
	"testing"

	"github.com/paretogen/paretogen/integration/lab"
)

func TestAConflictNamesTheValueThatDiffers(t *testing.T) {
	b := newBench(t)
	b.suggest(1)
	_, err := lab.Tell(b.path, []lab.Result{result(1, nil, math.NaN(), 2)}, false)
	b.check(err)
	b.refuses("gain is 3 here and 2 there", result(1, nil, 5, 3))
}
