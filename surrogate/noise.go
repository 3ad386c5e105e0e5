package surrogate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// convincingDigits is how many digits of an output must repeat before it is taken as exact in a noisy problem. A few may agree by chance.
const convincingDigits = 5

// isNoisy reports whether the output at a position scatters among the repeats of some designs. Without evidence, it is as the problem says.
func isNoisy(problem moea.Problem, designs []*design, position int) bool {
	digits := 0
	for _, d := range designs {
		if len(d.points) == 1 {
			continue
		}
		values := d.values(position)
		if len(values) < 2 {
			continue
		}
		if least := slices.Min(values); slices.Max(values)-least > 1e-9*math.Abs(least) {
			return true
		}
		if !d.copied() {
			digits += significantDigits(values[0])
		}
	}
	return problem.Noisy && digits < convincingDigits
}

// copied reports whether a design's results may be one row that a table holds twice.
func (d *design) copied() bool {
	last := d.points[len(d.points)-1]
	return last.Origin == record.Imported && slices.Equal(last.F, d.first().F) && slices.Equal(last.G, d.first().G)
}

func significantDigits(value float64) int {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', -1, 64), "e")
	return len(strings.Replace(mantissa, ".", "", 1))
}
