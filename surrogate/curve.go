package surrogate

// A Curve is what is expected of an output that is an array.
type Curve struct {
	// SD holds the standard deviation of each of the Values, which is 0 for a measurement.
	Values, SD []float64
}
