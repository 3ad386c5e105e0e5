// Package runner calls an evaluator on an engine's trials. It keeps the workers busy, waits out outages, repeats the
// calls that gave no verdict on their design, tests suspect streaks of failures, and says when a run has stalled.
//
// It knows nothing of problems or of the search: any [Engine] will do.
package runner
