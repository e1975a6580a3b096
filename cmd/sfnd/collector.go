package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/sfnd-dev/sfnd/incremental"
)

// Most of what sfnd allocates is summaries, which stay, and arenas, which are reused. Go's default pace
// would mark them again and again while they grow, and then let garbage double them.

// arenaPerByte is about what a worker's arena takes for each byte of a module's text.
const arenaPerByte = 40

// paceForOneRun stops the collector while the input loads, which leaves no garbage. It returns what to call afterwards.
func paceForOneRun() (loaded func([]*incremental.File)) {
	if !isPacedByUser() {
		debug.SetGCPercent(-1)
	}
	return paceForChecking
}

// paceForChecking expects the heap to grow to under three times its size, with little to collect.
func paceForChecking(inputs []*incremental.File) {
	largest := 0
	for _, file := range inputs {
		largest = max(largest, len(file.Text))
	}
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	pace(max(int64(allocated[0].Value.Uint64())*3+arenaPerByte*int64(largest), 48<<20), 35)
}

// paceForDaemon keeps memory close to what is in use. An edit leaves little garbage, so collections stay rare.
func paceForDaemon() { pace(24<<20, 15) }

func isPacedByUser() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// pace puts the next collection off until memory reaches first, and then allows garbage of percent of the live heap.
func pace(first int64, percent int) {
	if isPacedByUser() {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(first)
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetMemoryLimit(math.MaxInt64)
		debug.SetGCPercent(percent)
	}, percent)
}
