//go:build !linux

package main

import "os"

// Peak memory is measured on Linux only.

func forgetOwnPeak() {}

func peakBytes(*os.ProcessState) int64 { return 0 }
