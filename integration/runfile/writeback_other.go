//go:build !linux

package runfile

// startWriteback does nothing, since only Linux can start a write without waiting for it.
func startWriteback(string) {}
