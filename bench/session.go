package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/bench/twin"
	"github.com/sfnd-dev/sfnd/internal/lspclient"
)

const (
	sessionRows = 5 // the rows of a session that come before its requests
	repeats     = 40
	// patience ends the repeats of something slow, once there are a few.
	patience = 3 * time.Second
	// typingPause separates keystrokes, as for a fast typist.
	typingPause = 30 * time.Millisecond
)

// server is a language server, and the workspace to use it on.
type server struct {
	argv, env []string
	language  string
	settings  map[string]any
	workspace twin.Workspace
	callee    string // what comes before a call of a function that other modules import
}

// session is a server at work on one open document.
type session struct {
	*lspclient.Client
	document uri.URI
	text     string
	version  int32
	typed    string // the undefined name that the document now holds
}

// Typing makes and remakes a mistake here. The name is new each time, so no cache of contents can answer.
const (
	typingPlace = "return scrambled"
	typingStem  = "scrambled"
)

// time starts the server, opens the module in the middle of the workspace, types in it and makes each request.
func (s server) time(ctx context.Context) (rows table, err error) {
	ctx, cancel := context.WithTimeout(ctx, *limit)
	defer cancel()
	path := s.workspace.Middle()
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A mistake in a closed file shows when the whole workspace has been checked.
	entry, err := os.ReadFile(s.workspace.Main)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(s.workspace.Main, []byte(strings.Replace(string(entry), "(7)", "(seven)", 1)), 0o666); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.WriteFile(s.workspace.Main, entry, 0o666)) }()

	process := exec.CommandContext(ctx, s.argv[0], s.argv[1:]...)
	process.Dir, process.Env = s.workspace.Root, append(os.Environ(), s.env...)
	forgetOwnPeak()
	start := time.Now()
	client, err := lspclient.Start(process)
	if err != nil {
		return nil, err
	}
	open := session{Client: client, document: uri.File(path), version: 1, typed: typingStem + "_1"}
	open.text = strings.Replace(string(text), typingPlace, typingPlace+"_1", 1)
	rows, err = s.use(ctx, &open, start)
	if err = errors.Join(err, client.Close(ctx), process.Wait()); err != nil {
		return nil, fmt.Errorf("%s: %w", s.argv[0], err)
	}
	state := process.ProcessState
	whole := row{name: "editor session", ours: cost{cpu: state.UserTime() + state.SystemTime(), peak: peakBytes(state)}}
	return append(table{whole}, rows...), nil
}

func (s server) use(ctx context.Context, open *session, start time.Time) (table, error) {
	_, err := open.Initialize(ctx, object{
		"processId": os.Getpid(), "rootUri": uri.File(s.workspace.Root), "initializationOptions": s.settings,
		"capabilities": object{"textDocument": object{"publishDiagnostics": object{"versionSupport": true}}},
	})
	if err != nil {
		return nil, err
	}
	if err := open.Open(ctx, open.document, s.language, open.version, open.text); err != nil {
		return nil, err
	}
	if err := open.awaitMistake(ctx, open.document, open.typed); err != nil {
		return nil, err
	}
	rows := table{{name: "start to first diagnostic", ours: cost{wall: time.Since(start)}}}
	if err := open.awaitMistake(ctx, uri.File(s.workspace.Main), "seven"); err != nil {
		return nil, err
	}
	rows = append(rows, row{name: "start to all diagnostics", ours: cost{wall: time.Since(start)}})

	keystrokes, err := repeat(func() error { time.Sleep(typingPause); return nil }, func() error { return open.typeMistake(ctx) })
	if err != nil {
		return nil, err
	}
	rows = append(rows, percentile("keystroke to diagnostics", keystrokes, 50), percentile("keystroke to diagnostics", keystrokes, 95))
	requests, err := open.timeRequests(ctx, open.after(s.callee), s.language == "sailfin")
	return append(rows, requests...), err
}

// after is the position that follows the first occurrence of marker. Twins are ASCII.
func (s *session) after(marker string) protocol.Position {
	before := s.text[:strings.Index(s.text, marker)+len(marker)]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(before) - strings.LastIndexByte(before, '\n') - 1)}
}

func (s *session) retype(ctx context.Context, name string) error {
	start := s.after(typingPlace)
	start.Character -= uint32(len(typingStem))
	end := protocol.Position{Line: start.Line, Character: start.Character + uint32(len(s.typed))}
	s.version++
	s.typed = name
	return s.Edit(ctx, s.document, s.version, protocol.TextEdit{Range: protocol.Range{Start: start, End: end}, NewText: name})
}

func (s *session) typeMistake(ctx context.Context) error {
	if err := s.retype(ctx, fmt.Sprintf("%s_%d_", typingStem, s.version)); err != nil {
		return err
	}
	return s.awaitMistake(ctx, s.document, s.typed)
}

func (s *session) awaitMistake(ctx context.Context, document uri.URI, name string) error {
	_, err := s.Diagnostics(ctx, document, func(published lspclient.Published) bool {
		return slices.ContainsFunc(published.Diagnostics, func(d protocol.Diagnostic) bool { return strings.Contains(fmt.Sprint(d.Message), name) })
	})
	return err
}

// repeat returns how long action took each time, in rising order. It does not time prepare.
func repeat(prepare, action func() error) ([]time.Duration, error) {
	var took []time.Duration
	for first := time.Now(); len(took) < 3 || len(took) < repeats && time.Since(first) < patience; {
		if err := prepare(); err != nil {
			return nil, err
		}
		start := time.Now()
		if err := action(); err != nil {
			return nil, err
		}
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	return took, nil
}

func percentile(name string, sorted []time.Duration, percent int) row {
	return row{name: fmt.Sprintf("%s, p%d", name, percent), ours: cost{wall: sorted[(len(sorted)*percent-1)/100]}}
}
