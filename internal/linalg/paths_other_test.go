//go:build !amd64 || purego

package linalg

import "testing"

func onEachPath(t *testing.T, test func(*testing.T)) { t.Run("go", test) }
