package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

const (
	// progressDelay keeps a quick run from flickering.
	progressDelay    = 300 * time.Millisecond
	progressInterval = 80 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// progress is the line that a long run shows on a terminal.
type progress struct {
	out   io.Writer // nil where nothing is shown
	mu    sync.Mutex
	next  time.Time
	shown bool
}

func newProgress() *progress {
	p := &progress{next: time.Now().Add(progressDelay)}
	if isTerminal(os.Stderr) {
		p.out = os.Stderr
	}
	return p
}

func (p *progress) update(done, total int) {
	if p.out == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); now.After(p.next) {
		fmt.Fprintf(p.out, "%s%d of %d modules", eraseLine, done, total)
		p.next, p.shown = now.Add(progressInterval), true
	}
}

func (p *progress) erase() {
	if p.shown {
		fmt.Fprint(p.out, eraseLine)
	}
}
