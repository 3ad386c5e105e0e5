// Package record holds what is known of one call of an evaluator.
//
// An [Observation] has it by name, and so means the same under any problem. A [Solution] has it by position:
// it is what one problem reads from an observation, with its objectives and constraints worked out.
package record
