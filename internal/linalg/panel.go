package linalg

// PanelWidth is the number of columns in a panel: a matrix whose rows follow each
// other without gaps and fill three vector registers. Kernels run fastest on those.
const PanelWidth = 12

// Panel views data as a panel.
func Panel(data []float64) Matrix {
	mustMatch(len(data)%PanelWidth == 0)
	return Matrix{len(data) / PanelWidth, PanelWidth, PanelWidth, data}
}

// WholePanels rounds a number of columns up to whole panels.
func WholePanels(n int) int { return roundUp(n, PanelWidth) }

// Strips holds the lower part of a symmetric matrix as panels, each from the
// block on the diagonal down. Columns past the last one are padding.
type Strips struct {
	n    int
	data []float64
}

// Resize sets the order, reusing the storage if that is large enough. The contents are unspecified afterwards.
func (s *Strips) Resize(n int) {
	s.n = n
	m := Matrix{Data: s.data}
	m.Resize(1, s.offset(WholePanels(n)))
	s.data = m.Data
}

func (s *Strips) offset(j int) int { return j*s.n - j*(j-PanelWidth)/2 }

// From returns the panel whose first element is (j, j), for a multiple j of PanelWidth.
func (s *Strips) From(j int) []float64 { return s.data[s.offset(j):s.offset(j+PanelWidth)] }

// SetStrip copies a panel into m from element (j, j) down, without its padding.
func (m Matrix) SetStrip(j int, panel []float64) {
	mustMatch(m.Rows == m.Cols && j < m.Rows && len(panel) == (m.Rows-j)*PanelWidth)
	copyBlock(m.grid().from(j, j), panelAt(panel, 0), m.Rows-j, min(PanelWidth, m.Rows-j))
}
