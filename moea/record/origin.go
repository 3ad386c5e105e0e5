package record

// The labels of the calls that no operator proposed.
const (
	InitialOperator  = "initial"
	StartOperator    = "start"
	ImportedOperator = "imported"
	// ControlOperator marks a second call of a design that succeeded. If it fails now, the set-up is broken.
	ControlOperator = "control"
	// RecheckOperator marks a second call of a design that failed. If it succeeds now, the set-up was broken.
	RecheckOperator = "recheck"
)
