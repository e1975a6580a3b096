// Package lspclient plays an editor against a language server, for tests and benchmarks.
package lspclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Client is one connection. It agrees to whatever the server asks of it, and records what the server says.
type Client struct {
	conn jsonrpc2.Conn
	out  io.Closer

	mu          sync.Mutex
	arrived     chan struct{} // closed and replaced when the server says something
	diagnostics map[uri.URI]Published
	messages    []Message
	settings    any
}

// Published is a textDocument/publishDiagnostics, with the URI as the server spelt it.
type Published struct {
	URI         string                `json:"uri"`
	Version     int32                 `json:"version"`
	Diagnostics []protocol.Diagnostic `json:"diagnostics"`
}

// Message is any other request or notification from the server.
type Message struct {
	Method string
	Params string
}

// Connect talks to a server that writes to in and reads from out.
func Connect(in io.Reader, out io.WriteCloser) *Client {
	c := &Client{out: out, arrived: make(chan struct{}), diagnostics: map[uri.URI]Published{}}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{in, out}
	c.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(pipes), jsonrpc2.WithCodec(codec{}))
	c.conn.Go(context.Background(), c.receive)
	return c
}

// Start runs a server as a child process. After Close, the caller waits for the command.
func Start(command *exec.Cmd) (*Client, error) {
	out, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	in, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return Connect(in, out), nil
}

type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

func (c *Client) receive(_ context.Context, r *jsonrpc2.Request) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.arrived)
	c.arrived = make(chan struct{})
	switch r.Method() {
	case protocol.MethodTextDocumentPublishDiagnostics:
		var published Published
		err := protocol.Unmarshal(r.Params(), &published)
		c.diagnostics[uri.URI(published.URI)] = published
		return nil, err
	case protocol.MethodWorkspaceConfiguration:
		return []any{c.settings}, nil
	}
	if message := (Message{r.Clone().Method(), string(r.Params())}); !slices.Contains(c.messages, message) {
		c.messages = append(c.messages, message)
	}
	if r.Method() == protocol.MethodWindowShowDocument {
		return protocol.ShowDocumentResult{Success: true}, nil
	}
	return nil, nil
}

// Call sends a request and decodes its result, unless result is nil.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	return protocol.Call(ctx, c.conn, method, params, result)
}

// Notify sends a notification.
func (c *Client) Notify(ctx context.Context, method string, params any) error {
	return c.conn.Notify(ctx, method, params)
}

// Initialize performs the opening handshake.
func (c *Client) Initialize(ctx context.Context, params any) (*protocol.InitializeResult, error) {
	var result protocol.InitializeResult
	if err := c.Call(ctx, protocol.MethodInitialize, params, &result); err != nil {
		return nil, err
	}
	return &result, c.Notify(ctx, protocol.MethodInitialized, protocol.InitializedParams{})
}

// Configure sets the answer to workspace/configuration, and tells the server.
func (c *Client) Configure(ctx context.Context, settings any) error {
	c.mu.Lock()
	c.settings = settings
	c.mu.Unlock()
	return c.Notify(ctx, protocol.MethodWorkspaceDidChangeConfiguration, map[string]any{"settings": settings})
}

// Open opens a document at version 1.
func (c *Client) Open(ctx context.Context, document uri.URI, language string, version int32, text string) error {
	item := protocol.TextDocumentItem{URI: document, LanguageID: protocol.LanguageKind(language), Version: version, Text: text}
	return c.Notify(ctx, protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{TextDocument: item})
}

// Edit sends one notification that makes the edits in order.
func (c *Client) Edit(ctx context.Context, document uri.URI, version int32, edits ...protocol.TextEdit) error {
	var params protocol.DidChangeTextDocumentParams
	params.TextDocument.URI, params.TextDocument.Version = document, version
	for _, edit := range edits {
		change := &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText}
		params.ContentChanges = append(params.ContentChanges, change)
	}
	return c.Notify(ctx, protocol.MethodTextDocumentDidChange, &params)
}

// Diagnostics waits until the latest list for a document satisfies ready, and returns it.
func (c *Client) Diagnostics(ctx context.Context, document uri.URI, ready func(Published) bool) (Published, error) {
	var latest Published
	err := c.await(ctx, func() (found bool) {
		latest, found = c.diagnostics[document]
		return found && ready(latest)
	})
	if err != nil {
		err = fmt.Errorf("waiting for diagnostics of %s (latest: %+v): %w", document, latest, err)
	}
	return latest, err
}

// Message waits until the server has sent a message that satisfies wanted, and returns the first.
func (c *Client) Message(ctx context.Context, wanted func(Message) bool) (Message, error) {
	var message Message
	err := c.await(ctx, func() bool {
		i := slices.IndexFunc(c.messages, wanted)
		if i >= 0 {
			message = c.messages[i]
		}
		return i >= 0
	})
	return message, err
}

// Messages lists what the server has sent so far, diagnostics and repeats aside.
func (c *Client) Messages() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}

func (c *Client) await(ctx context.Context, satisfied func() bool) error {
	for {
		c.mu.Lock()
		done, arrived := satisfied(), c.arrived
		c.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-arrived:
		case <-c.conn.Done():
			return errors.Join(errors.New("the server closed the connection"), c.conn.Err())
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Close asks the server to shut down and exit, then closes its input.
func (c *Client) Close(ctx context.Context) error {
	defer c.out.Close()
	if err := c.Call(ctx, protocol.MethodShutdown, nil, nil); err != nil {
		return err
	}
	return c.Notify(ctx, protocol.MethodExit, nil)
}
