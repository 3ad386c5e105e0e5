// Package explorer shows a run to a decision maker: as a page served on the
// loopback interface, which follows the run file, or as one offline file.
//
// Both are the same page. Its script is in page/, as plain modules that are
// embedded as they stand, so the build needs no Node.
package explorer

import (
	"context"

	"github.com/paretogen/paretogen/integration/runfile"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/inverse/answer"
	"github.com/paretogen/paretogen/moea"
)

// A Run is one reading of a run file, and the means to question it.
type Run struct {
	Archive *moea.Archive
	Stored  runfile.Run
	// Confidence is that of every query.
	Confidence float64
	// Advise fits the models to the archive. It is nil while no evaluation has succeeded.
	Advise func(context.Context) (*answer.Advisor, error)
	// Verify evaluates an answer and adds it to the run file. It tells overhear why it is waiting. It returns the evaluation, whose ID is 0 if there
	// is none, and whose design the simulator may have rounded. It is nil without a simulator.
	Verify func(ctx context.Context, answer inverse.Answer, overhear func(message string)) (moea.Solution, error)
}
