package main

import (
	"log"
	"os"
	"runtime/debug"
	"syscall"
)

// forgetOwnPeak lowers this process's peak memory to what it holds now, because a child's peak starts at its parent's.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		log.Print("peak memory may be overstated: ", err)
	}
}

func peakBytes(state *os.ProcessState) int64 {
	return state.SysUsage().(*syscall.Rusage).Maxrss << 10
}
