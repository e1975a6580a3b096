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
	p := new(progress)
	if isTerminal(os.Stderr) {
		p.out = os.Stderr
	}
	return p
}

// update redraws the line, and erases it once all is done.
func (p *progress) update(done, total int) {
	if p.out == nil {
		return
	}
	if done == total {
		p.erase()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); p.next.IsZero() {
		p.next = now.Add(progressDelay)
	} else if now.After(p.next) {
		fmt.Fprintf(p.out, "%s%d of %d modules", eraseLine, done, total)
		p.next, p.shown = now.Add(progressInterval), true
	}
}

func (p *progress) erase() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.out, eraseLine)
	}
	p.next, p.shown = time.Time{}, false
}

// above returns a writer that erases the line before it writes.
func (p *progress) above(out io.Writer) io.Writer { return erasingWriter{p, out} }

type erasingWriter struct {
	progress *progress
	out      io.Writer
}

func (w erasingWriter) Write(text []byte) (int, error) {
	w.progress.erase()
	return w.out.Write(text)
}
