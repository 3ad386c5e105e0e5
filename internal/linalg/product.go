package linalg

// Products follow Goto and van de Geijn's scheme: the right operand is packed
// into narrow panels that stay in the first-level cache while rows of the left
// one stream past. The left operand is read in place. Each element sums its
// terms in order, whatever its position, which makes rows independent.
const (
	blockTerms = 256 // rows of a panel
	blockRows  = 64  // rows of the left operand that share one pass over the panels
)

// A panelOp says what a panel kernel does with the sums it forms.
type panelOp struct {
	distance bool    // sum squared differences instead of products
	add      bool    // add to the destination instead of replacing it
	alpha    float64 // factor on the sums
}

// An operand is a grid that may stand for its own transpose.
type operand struct {
	grid
	transposed bool
}

func (m Matrix) plain() operand      { return operand{m.grid(), false} }
func (m Matrix) transposed() operand { return operand{m.grid(), true} }

// panelAt returns the panel that starts at an offset in data. Columns past a
// panel's width hold stale values, whose sums the kernels discard.
func panelAt(data []float64, offset int) grid { return grid{data[offset:], PanelWidth} }

// Mul sets c = a b.
func Mul(c, a, b Matrix) {
	mustMatch(c.Rows == a.Rows && c.Cols == b.Cols && a.Cols == b.Rows)
	product(c, a.plain(), b.plain(), a.Cols, false)
}

// MulT sets c = a b'.
func MulT(c, a, b Matrix) {
	mustMatch(c.Rows == a.Rows && c.Cols == b.Rows && a.Cols == b.Cols)
	product(c, a.plain(), b.transposed(), a.Cols, false)
}

// TMul sets c = a' b.
func TMul(c, a, b Matrix) {
	mustMatch(c.Rows == a.Cols && c.Cols == b.Cols && a.Rows == b.Rows)
	product(c, a.transposed(), b.plain(), a.Rows, false)
}

// SqDists sets dst[i][j] = |a_i - b_j|² for the rows of a and b. It sums squared
// differences, so equal rows give exactly zero and close rows lose no accuracy.
func SqDists(dst, a, b Matrix) {
	mustMatch(dst.Rows == a.Rows && dst.Cols == b.Rows && a.Cols == b.Cols)
	product(dst, a.plain(), b.transposed(), a.Cols, true)
}

func product(c Matrix, a, b operand, terms int, distance bool) {
	if c.Rows == 0 || c.Cols == 0 || terms == 0 {
		c.clear()
		return
	}
	// With one block of rows no panel is needed twice, so all share one place.
	spacing := 0
	if c.Rows > blockRows {
		spacing = min(terms, blockTerms)
	}
	work := borrow(spacing*c.Cols + PanelWidth*min(terms, blockTerms))
	defer work.release()

	out := c.grid()
	for p := 0; p < terms; p += blockTerms {
		depth := min(blockTerms, terms-p)
		op := panelOp{distance: distance, add: p > 0, alpha: 1}
		for i := 0; i < c.Rows; i += blockRows {
			rows := min(blockRows, c.Rows-i)
			left, rowStep, termStep := a.steps(i, p)
			for j := 0; j < c.Cols; j += PanelWidth {
				width := min(PanelWidth, c.Cols-j)
				panel := panelAt(work.data, j*spacing)
				if i == 0 {
					b.pack(panel, p, j, depth, width)
				}
				applyPanel(op, out.from(i, j), left, rowStep, termStep, panel.data, rows, width, depth)
			}
		}
	}
}

// steps returns the data from element (i, j) on, and the distances to the next
// row and the next column.
func (o operand) steps(i, j int) (data []float64, rowStep, colStep int) {
	if o.transposed {
		return o.from(j, i).data, 1, o.stride
	}
	return o.from(i, j).data, o.stride, 1
}

// pack copies the block that starts at element (i, j) into dst.
func (o operand) pack(dst grid, i, j, rows, cols int) {
	if o.transposed {
		transposeBlock(dst, o.from(j, i), cols, rows)
	} else {
		copyBlock(dst, o.from(i, j), rows, cols)
	}
}

// MulVec sets dst = a x.
func MulVec(dst []float64, a Matrix, x []float64) {
	mustMatch(len(dst) == a.Rows && len(x) == a.Cols)
	if len(dst) == 0 || len(x) == 0 {
		clear(dst)
		return
	}
	dotRows(dst, a.grid(), grid{x, 0}, len(x))
}
