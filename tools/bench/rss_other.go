//go:build !unix

package main

import "os"

// peakRSS is zero where the system does not report it for a process that has ended.
func peakRSS(*os.ProcessState) int64 { return 0 }
