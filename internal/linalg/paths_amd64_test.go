//go:build !purego

package linalg

import "testing"

// onEachPath runs test on the Go kernels and, if the processor can, the assembly.
func onEachPath(t *testing.T, test func(*testing.T)) {
	available := useAVX2
	defer func() { useAVX2 = available }()
	if available {
		t.Run("avx2", test)
	}
	useAVX2 = false
	t.Run("go", test)
}
