// Package tune reads experimental settings from the environment.
package tune

import (
	"os"
	"strconv"
)

// F returns the setting, or the default.
func F(name string, def float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil {
		return v
	}
	return def
}

// I returns the setting, or the default.
func I(name string, def int) int { return int(F(name, float64(def))) }
