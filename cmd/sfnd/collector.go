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

// paceForOneRun is called once the input is loaded. Checking it about doubles the heap, with little to collect.
func paceForOneRun(inputs []*incremental.File) {
	largest := 0
	for _, file := range inputs {
		largest = max(largest, len(file.Text))
	}
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	pace(max(int64(allocated[0].Value.Uint64())*5/2+arenaPerByte*int64(largest), 48<<20), 35)
}

// paceForDaemon keeps memory close to what is in use. An edit leaves little garbage, so collections stay rare.
func paceForDaemon() { pace(24<<20, 15) }

// pace puts the next collection off until memory reaches first, and then allows garbage of percent of the live heap.
func pace(first int64, percent int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(first)
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetMemoryLimit(math.MaxInt64)
		debug.SetGCPercent(percent)
	}, percent)
}
