package inverse

import (
	"slices"

	"github.com/paretogen/paretogen/internal/linalg"
	"github.com/paretogen/paretogen/internal/nn"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/surrogate"
)

// NewGuide returns the guide that a surrogate gives for the dataset made of
// the points. The expected miss includes the surrogate's variance, so a design gains
// nothing by going where that is ignorant.
//
// Fit the surrogate to dominated points too: the front alone says nothing of
// what it costs to leave it.
func NewGuide(forward *surrogate.Surrogate, projection Projection, points []*moea.Point) Guide {
	targets := moea.Objectives(points)
	return func(x []float64, row int, grad []float64) float64 {
		clear(grad)
		loss := 0.0
		gradients := forward.Around(x, false).Gradients(x, nil)
		for i, target := range targets[row] {
			slope := projection.Slope(i, target)
			weight, g := slope*slope/float64(len(targets[row])), gradients[i]
			miss, sd := g.Unbounded(0)-target, g.SD()
			loss += weight * (miss*miss + sd*sd)
			g.Add(grad, 0, 2*weight*miss)
			g.Add(grad, 2, weight*sd/2)
			g.Add(grad, -2, -weight*sd/2)
		}
		return loss
	}
}

// guideAnchor weighs the error in the variables, which keeps a design where the guide can be trusted.
const guideAnchor = 0.1

// guidedLoss judges outputs that should reach the objectives of the given rows of
// a dataset, whose designs are in the network's units. Outputs past the first
// guided ones are judged by their variables alone.
func guidedLoss(guide Guide, scale netScale, designs linalg.Matrix, rows []int, guided int) nn.Loss {
	return func(outputs, slope linalg.Matrix) float64 {
		share, anchor := 1/float64(len(rows)), guideAnchor*scale.unit*scale.unit/float64(designs.Cols)
		loss, grad := 0.0, make([]float64, designs.Cols)
		for i, x := range scale.designs(outputs).ToRows() {
			if clear(grad); i < guided {
				loss += share * guide(x, rows[i], grad)
			}
			for j, output := range outputs.Row(i) {
				if !scale.varies[j] || x[j] == 0 || x[j] == 1 {
					grad[j] = 0 // the output does not move this value
				}
				offset := output - designs.At(rows[i], j)
				loss += share * anchor * offset * offset
				slope.Set(i, j, share*(scale.unit*grad[j]+2*anchor*offset))
			}
		}
		return loss
	}
}

// keepIfBetter calls train, and undoes it unless the loss of the validation batch
// halves. Training exploits the guide's errors, so a small gain is often a true loss.
func keepIfBetter(network *nn.Network, validation linalg.Matrix, loss nn.Loss, train func() error) error {
	params, before := slices.Clone(network.Params), network.Loss(validation, loss)
	if err := train(); err != nil {
		return err
	}
	if !(network.Loss(validation, loss) < before/2) {
		network.Params = params
	}
	return nil
}
