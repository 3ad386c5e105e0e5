package moea

// A candidateBuffer holds the candidates of one batch, and then those of the next in the
// same memory, which unlike new memory is in the cache and leaves no garbage.
type candidateBuffer struct {
	candidates []Candidate
	values     []float64
	variables  int
	used       int // of the candidates
}

// spareCandidates is the room beyond a batch, for operators that breed in pairs and for replacing repeats.
const spareCandidates = 16

func newCandidateBuffer(n, variables int) candidateBuffer {
	return candidateBuffer{candidates: make([]Candidate, n), values: make([]float64, n*variables), variables: variables}
}

func (r *candidateBuffer) hasRoom(n, variables int) bool {
	return r.used+n <= len(r.candidates) && variables == r.variables
}

// take returns n candidates, whose values are left from earlier ones.
func (r *candidateBuffer) take(n int, operator string) []Candidate {
	taken, values := r.candidates[r.used:][:n:n], r.values[r.used*r.variables:]
	for i := range taken {
		taken[i] = Candidate{U: values[:r.variables:r.variables], Operator: operator}
		values = values[r.variables:]
	}
	r.used += n
	return taken
}

// Offspring returns n candidates for a Breeder to return, once it has set every value
// of each U. The next generation may reuse their memory, so keep none beyond this one.
// Like g.RNG, it is not safe for concurrent use.
func (g *Generation) Offspring(n int, operator string) []Candidate {
	if g.engine != nil && g.engine.offspring.hasRoom(n, g.Space.Dim()) {
		return g.engine.offspring.take(n, operator)
	}
	own := newCandidateBuffer(n, g.Space.Dim())
	return own.take(n, operator)
}
