package incremental

import (
	"fmt"
	"io"
	"sync"
	"time"
)

type phase int

const (
	finding phase = iota
	reading
	summarizing
	linking
	parsing
	checking
	loweringPhase
	rewinding
	emitting
	phases
)

var phaseNames = [phases]string{"find inputs", "read", "summarise", "link imports", "parse", "check", "plan, lower", "rewind", "LLVM text"}

// Stats is the time and arena use of each phase. The zero value is empty; a nil one gathers nothing.
type Stats struct {
	mu     sync.Mutex
	phases [phases]struct {
		runs int
		time time.Duration
		peak int
	}
}

func (s *Stats) start() time.Time {
	if s == nil {
		return time.Time{}
	}
	return time.Now()
}

// finish ends a phase with so many bytes in the worker's arena, and starts the next.
func (s *Stats) finish(p phase, start time.Time, bytes int) time.Time {
	if s == nil {
		return start
	}
	now := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	row := &s.phases[p]
	row.runs, row.time, row.peak = row.runs+1, row.time+now.Sub(start), max(row.peak, bytes)
	return now
}

// Write prints a table. Times are summed over the workers.
func (s *Stats) Write(w io.Writer) {
	fmt.Fprintf(w, "%-12s %8s %12s %14s\n", "phase", "runs", "time", "arena peak")
	for p, row := range s.phases {
		if row.runs == 0 {
			continue
		}
		peak := "-"
		if row.peak > 0 {
			peak = fmt.Sprintf("%d KiB", (row.peak+1023)/1024)
		}
		fmt.Fprintf(w, "%-12s %8d %9.1f ms %14s\n", phaseNames[p], row.runs, row.time.Seconds()*1000, peak)
	}
}
