//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakRSS is in bytes. Only macOS reports it so; the others count kibibytes.
func peakRSS(state *os.ProcessState) int64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	size := int64(usage.Maxrss) //nolint:unconvert // It has 32 bits on some systems.
	if runtime.GOOS != "darwin" {
		size <<= 10
	}
	return size
}
