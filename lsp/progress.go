package lsp

import (
	"fmt"
	"sync"
	"time"

	"go.lsp.dev/protocol"
)

const methodStatus = "sfnd/status"

type status struct {
	State string `json:"state"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

// progress tells the client how the loading of the workspace goes. It talks on a goroutine of its own, so a slow client delays no work.
type progress struct {
	*server
	changed chan struct{}

	mu     sync.Mutex
	latest status
}

const (
	// minReported is the fewest modules whose redoing is worth a progress bar.
	minReported    = 64
	reportInterval = 100 * time.Millisecond
)

func (s *server) newProgress() *progress {
	p := &progress{server: s, changed: make(chan struct{}, 1)}
	p.set(func(now *status) { now.State = "loading" })
	s.tasks.Go(p.run)
	return p
}

func (p *progress) set(change func(*status)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.latest
	if change(&p.latest); p.latest != before {
		select {
		case p.changed <- struct{}{}:
		default:
		}
	}
}

func (p *progress) report(done, total int) {
	p.set(func(now *status) {
		if now.State == "loading" || total >= minReported {
			*now = status{"loading", done, total}
		}
	})
}

func (p *progress) finish() { p.set(func(now *status) { now.State = "ready" }) }

// next waits for a change, and returns false at the end of the session.
func (p *progress) next() (status, bool) {
	select {
	case <-p.changed:
	case <-p.session.Done():
		return status{}, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest, true
}

func (p *progress) run() {
	for run := 0; ; run++ {
		now, alive := p.next()
		if !alive {
			return
		}
		token := protocol.String(fmt.Sprint("sfnd-", run))
		shown := p.client.Window.WorkDoneProgress &&
			p.call(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil)
		send := func(value any) {
			if shown {
				p.notify(protocol.MethodProgress, map[string]any{"token": token, "value": value})
			}
		}
		send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Checking Sailfin modules", Percentage: new(uint32(0))})
		for reported := (time.Time{}); now.State == "loading"; now, _ = p.next() {
			if time.Since(reported) >= reportInterval {
				reported = time.Now()
				p.sendStatus(now)
				message, percentage := fmt.Sprintf("%d/%d", now.Done, now.Total), uint32(100*now.Done/max(now.Total, 1))
				send(protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: &percentage})
			}
		}
		send(protocol.WorkDoneProgressEnd{Kind: "end"})
		p.sendStatus(now)
	}
}

func (p *progress) sendStatus(now status) {
	if p.client.wantsStatus() {
		p.notify(methodStatus, now)
	}
}
