package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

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
	pace(max(3*metric("/gc/heap/allocs:bytes")+arenaPerByte*int64(largest), 48<<20), func() int { return 35 })
}

// paceForDaemon keeps memory close to what is in use. It returns what to call with the size of each edited
// file: a keystroke leaves a few times that as garbage, and there must be room for a dozen between collections.
func paceForDaemon() (edited func(bytes int)) {
	var room atomic.Int64
	pace(24<<20, func() int { return min(max(15, int(100*room.Load()/max(metric("/gc/heap/live:bytes"), 1))), 100) })
	return func(bytes int) { room.Store(40 * int64(bytes)) }
}

// paceForStreaming suits work that keeps little and leaves much garbage, which Go would collect every 4 MB.
func paceForStreaming() {
	const room = 24 << 20
	pace(room, func() int { return max(100, int(100*room/max(metric("/gc/heap/live:bytes"), 4<<20))) })
}

func isPacedByUser() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// pace puts the next collection off until memory reaches first. After each, it allows garbage of some percent of the live heap.
func pace(first int64, percent func() int) {
	if isPacedByUser() {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(first)
	var collected func(before int)
	collected = func(before int) {
		now := percent()
		if now != before { // each of these stops the world
			debug.SetGCPercent(now)
			debug.SetMemoryLimit(math.MaxInt64)
		}
		runtime.AddCleanup(new(*byte), collected, now)
	}
	runtime.AddCleanup(new(*byte), collected, -1)
}

func metric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
