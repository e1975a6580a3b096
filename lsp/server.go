// Package lsp serves the Language Server Protocol. It is the only package that knows the protocol's types.
//
// Messages take turns in arrival order (dispatch.go). An edit only queues a change in the engine; a request
// reads one snapshot of it (view.go); and one goroutine publishes diagnostics after each change (publish.go).
package lsp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/sfnd-dev/sfnd/incremental"
)

// Config is what a server needs besides its pipes.
type Config struct {
	Version string
	// Executable is the sfnd that runs tests.
	Executable string
	Log        *zap.Logger
	// CapsulePaths and Target come from the command line. The editor's settings add to the first and override the second.
	CapsulePaths []string
	Target       string
	// Edited, if set, is told the size of each document that is opened or changed.
	Edited func(bytes int)
}

// ErrNoShutdown ends a session whose client sent `exit` without `shutdown`.
var ErrNoShutdown = errors.New("the client exited without a shutdown request")

type phase uint8

const (
	started phase = iota
	running
	shutDown
)

type server struct {
	config Config
	log    *zap.Logger
	routes map[string]route
	conn   jsonrpc2.Conn
	queue  *queue
	// session ends with the connection, and its cause says why.
	session     context.Context
	end         context.CancelCauseFunc
	tasks       sync.WaitGroup
	exitedEarly atomic.Bool

	// These are written only by a message in its turn, and the client's only by initialize.
	phase    phase
	edits    int
	client   clientCapabilities
	encoding encoding

	engine   *incremental.Engine
	indexes  indexCache
	embedded embeddedFiles
	cache    compiledCache
	irFiles  irFiles
	// settingsRequests numbers the requests for settings, so that a slow answer cannot undo a newer one.
	settingsRequests atomic.Int64

	mu    sync.Mutex // makes a change of state and the engine's matching change one step
	state *state
	wake  chan struct{} // tells the publisher of a change that the engine does not see
	once  sync.Once     // starts the publisher
}

// exitPatience is how long unanswered requests may delay the end of a session.
const exitPatience = 2 * time.Second

// Serve runs one session, until the client exits, its input ends or ctx does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	return serve(ctx, in, out, config, routes)
}

func serve(ctx context.Context, in io.Reader, out io.Writer, config Config, routes map[string]route) error {
	s := &server{config: config, log: config.Log, routes: routes, queue: newQueue(), wake: make(chan struct{}, 1)}
	s.cache.byPath = map[string]*compiled{}
	s.session, s.end = context.WithCancelCause(ctx)
	defer s.end(nil)
	s.conn = jsonrpc2.NewConn(&stream{
		in: bufio.NewReaderSize(in, 64<<10), out: bufio.NewWriterSize(out, 64<<10), queue: s.queue, broken: s.end,
		inputEnded: func(cause error) {
			s.queue.drain()
			s.end(cause)
		},
	}, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.WithValue(s.session, incomingKey{}, true), s.handler())
	<-s.session.Done()

	// Tasks stop at the next module, but one huge module must not keep an orphan alive.
	stopped := make(chan struct{})
	go func() { s.tasks.Wait(); close(stopped) }()
	select {
	case <-stopped:
	case <-time.After(exitPatience):
	}
	s.irFiles.removeAll()
	if s.exitedEarly.Load() {
		return ErrNoShutdown
	}
	if cause := context.Cause(s.session); !errors.Is(cause, context.Canceled) && !errors.Is(cause, io.EOF) {
		return cause
	}
	return nil
}

var routes = map[string]route{
	protocol.MethodInitialize:  request((*server).initialize),
	protocol.MethodInitialized: notification((*server).initialized),
	protocol.MethodShutdown:    request((*server).shutdown),
	protocol.MethodExit:        notification((*server).exit),

	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidSave:                notification((*server).didSave),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     notification((*server).didChangeFiles),
	protocol.MethodWorkspaceDidRenameFiles:            notification((*server).didRenameFiles),
	protocol.MethodWorkspaceDidChangeConfiguration:    notification((*server).didChangeConfiguration),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),

	protocol.MethodTextDocumentHover:                atPlace((*view).hover),
	protocol.MethodTextDocumentDeclaration:          atPlace((*view).declaration),
	protocol.MethodTextDocumentDefinition:           atPlace((*view).definition),
	protocol.MethodTextDocumentTypeDefinition:       atPlace((*view).typeDefinition),
	protocol.MethodTextDocumentImplementation:       atPlace((*view).implementation),
	protocol.MethodTextDocumentReferences:           atPlace((*view).references),
	protocol.MethodTextDocumentDocumentHighlight:    atPlace((*view).highlights),
	protocol.MethodTextDocumentDocumentLink:         inFile((*view).links),
	protocol.MethodTextDocumentDocumentSymbol:       inFile((*view).documentSymbols),
	protocol.MethodWorkspaceSymbol:                  feature((*view).workspaceSymbols),
	protocol.MethodTextDocumentPrepareCallHierarchy: atPlace((*view).prepareCallHierarchy),
	protocol.MethodCallHierarchyIncomingCalls:       feature((*view).incomingCalls),
	protocol.MethodCallHierarchyOutgoingCalls:       feature((*view).outgoingCalls),
	protocol.MethodTextDocumentFoldingRange:         inFile((*view).foldingRanges),
	protocol.MethodTextDocumentSelectionRange:       inFile((*view).selectionRanges),

	protocol.MethodTextDocumentCompletion:          atPlace((*view).completion),
	protocol.MethodTextDocumentSignatureHelp:       atPlace((*view).signatureHelp),
	protocol.MethodTextDocumentPrepareRename:       inFile((*view).prepareRename),
	protocol.MethodTextDocumentRename:              inFile((*view).rename),
	protocol.MethodWorkspaceWillRenameFiles:        feature((*view).willRenameFiles),
	protocol.MethodTextDocumentCodeAction:          inFile((*view).codeActions),
	protocol.MethodTextDocumentFormatting:          inFile((*view).formatting),
	protocol.MethodTextDocumentRangeFormatting:     inFile((*view).rangeFormatting),
	protocol.MethodTextDocumentSemanticTokensFull:  inFile((*view).allTokens),
	protocol.MethodTextDocumentSemanticTokensRange: inFile((*view).tokensInRange),
	protocol.MethodTextDocumentInlayHint:           inFile((*view).inlayHints),
	protocol.MethodTextDocumentCodeLens:            inFile((*view).codeLenses),
	protocol.MethodWorkspaceExecuteCommand:         request((*server).executeCommand),

	methodOwnership: inFile((*view).ownership),
	methodLifetime:  inFile((*view).lifetime),
	methodIR:        inFile((*view).ir),
}

type initializeParams struct {
	ProcessID    int                        `json:"processId"`
	RootPath     string                     `json:"rootPath"`
	RootURI      clientURI                  `json:"rootUri"`
	Folders      []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Capabilities clientCapabilities         `json:"capabilities"`
	Options      protocol.LSPAny            `json:"initializationOptions"`
}

func (s *server) initialize(_ context.Context, params *initializeParams) (*protocol.InitializeResult, error) {
	if s.phase != started {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
	}
	s.phase, s.client = running, params.Capabilities
	capabilities := s.capabilities()
	capabilities.PositionEncoding, s.encoding = s.client.encoding()

	first := &state{settings: defaultSettings(), documents: map[string]*document{}}
	for _, added := range params.Folders {
		first.addFolder(added.URI)
	}
	if len(params.Folders) == 0 {
		first.addFolder(params.root())
	}
	s.state, s.engine = first, incremental.New(s.engineOptions(first))
	s.configure(params.Options)
	if params.ProcessID > 0 {
		s.watchParent(params.ProcessID)
	}
	info := protocol.ServerInfo{Name: "sfnd", Version: protocol.NewOptional(s.config.Version)}
	return &protocol.InitializeResult{Capabilities: capabilities, ServerInfo: info}, nil
}

func (s *server) initialized(*struct{}) error {
	s.startPublishing()
	s.fetchSettings()
	return nil
}

func (s *server) shutdown(context.Context, *struct{}) (any, error) {
	s.phase = shutDown
	s.irFiles.removeAll() // several editors kill the server rather than send `exit`
	return nil, nil
}

func (s *server) exit(*struct{}) error {
	s.exitedEarly.Store(s.phase != shutDown)
	// Earlier requests have had their turns, but their replies may not be written yet.
	go func() { s.queue.drain(); s.end(nil) }()
	return nil
}

// watchParent ends the session with the editor, even if another process holds the pipe open.
func (s *server) watchParent(id int) {
	parent, err := os.FindProcess(id)
	if err != nil {
		return
	}
	isGone := func() bool { return errors.Is(parent.Signal(syscall.Signal(0)), os.ErrProcessDone) }
	// Asked before the reply to `initialize`, while the editor is known to be alive.
	if isGone() {
		return // it is outside this container, so its number means nothing here
	}
	s.tasks.Go(func() {
		defer func() { _ = parent.Release() }()
		for ticks := time.Tick(2 * time.Second); !isGone(); {
			select {
			case <-ticks:
			case <-s.session.Done():
				return
			}
		}
		s.end(nil)
	})
}

// notify sends a notification. A failed write ends the session, so callers have nothing to handle.
func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.session, method, params); err != nil && s.session.Err() == nil {
		s.log.Warn("could not notify the client", zap.String("method", method), zap.Error(err))
	}
}

// call sends a request, and reports whether the client granted it.
func (s *server) call(method string, params, result any) bool {
	_, err := s.conn.Call(s.session, method, params, result)
	if err != nil && s.session.Err() == nil {
		s.log.Warn("the client refused a request", zap.String("method", method), zap.Error(err))
	}
	return err == nil
}

func (s *server) showMessage(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "sfnd: " + strings.ToValidUTF8(message, "\uFFFD")})
}
