// Package record holds what is known of one call of an evaluator.
package record
