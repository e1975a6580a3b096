package lsp

import (
	"cmp"
	"context"
	_ "embed"
	"flag"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/internal/lspclient"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

//go:embed testdata/capabilities.json
var richClient string

var hangLimit = flag.Duration("hang", 3*time.Minute, "how long a session may last; far above any honest wait, even on a busy machine")

type object = map[string]any

// editor drives a server in this process through real pipes and real files.
type editor struct {
	*lspclient.Client
	t        testing.TB
	ctx      context.Context
	root     string
	encoding encoding
	offered  protocol.ServerCapabilities
	logs     *observer.ObservedLogs
	texts    map[string]string // of the open files, by name
	versions map[string]int32
}

// setup says how an editor starts. The zero value is a capable client with the project as its one folder.
type setup struct {
	capabilities string
	settings     string
	params       object // replaces members of the initialize request
	routes       map[string]route
	executable   string
}

func newEditor(t testing.TB, files map[string]string) *editor {
	return setup{}.start(t, testenv.Folder(t, files))
}

func (s setup) start(t testing.TB, root string) *editor {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), *hangLimit)
	core, logs := observer.New(zap.WarnLevel)
	e := &editor{t: t, ctx: ctx, root: root, logs: logs, texts: map[string]string{}, versions: map[string]int32{}}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	allRoutes, ended := maps.Clone(routes), make(chan error, 1)
	maps.Copy(allRoutes, s.routes)
	go func() {
		ended <- serve(ctx, serverIn, serverOut, Config{Log: zap.New(core), Executable: s.executable}, allRoutes)
		serverOut.Close()
	}()
	e.Client = lspclient.Connect(clientIn, clientOut)
	t.Cleanup(func() {
		defer cancel()
		if err := cmp.Or(e.Close(ctx), <-ended); err != nil {
			t.Errorf("ending the session: %v", err)
		}
		for _, entry := range logs.FilterLevelExact(zap.ErrorLevel).All() {
			t.Errorf("the server logged: %s %v", entry.Message, entry.ContextMap())
		}
	})
	params := object{
		"workspaceFolders":      []object{{"uri": uri.File(root), "name": "project"}},
		"capabilities":          protocol.LSPAny(cmp.Or(s.capabilities, richClient)),
		"initializationOptions": protocol.LSPAny(cmp.Or(s.settings, "null")),
	}
	maps.Copy(params, s.params)
	result, err := e.Initialize(ctx, params)
	e.check(err)
	var announced clientCapabilities
	announced.General.PositionEncodings = []protocol.PositionEncodingKind{result.Capabilities.PositionEncoding}
	_, e.encoding = announced.encoding()
	e.offered = result.Capabilities
	return e
}

func (e *editor) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// uri takes a name under the root, or a whole URI.
func (e *editor) uri(name string) uri.URI {
	if strings.Contains(name, ":") {
		return uri.URI(name)
	}
	return uri.File(filepath.Join(e.root, name))
}

// name is the inverse of uri. A file of the embedded runtime goes under "runtime:".
func (e *editor) name(location uri.URI) string {
	path := filepath.ToSlash(location.FsPath())
	if _, rest, embedded := strings.Cut(path, embeddedFolder); embedded {
		return "runtime:" + rest[strings.IndexByte(rest, '/')+1:]
	}
	return strings.TrimPrefix(path, filepath.ToSlash(e.root)+"/")
}

func (e *editor) textAt(location uri.URI) string {
	e.t.Helper()
	if text, open := e.texts[e.name(location)]; open {
		return text
	}
	text, err := os.ReadFile(location.FsPath())
	e.check(err)
	return strings.TrimPrefix(string(text), byteOrderMark)
}

func (e *editor) text(name string) string {
	e.t.Helper()
	if text, open := e.texts[name]; open {
		return text
	}
	return e.textAt(e.uri(name))
}

func (e *editor) write(name, text string) { testenv.WriteFile(e.t, filepath.Join(e.root, name), text) }

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	e.check(e.Notify(e.ctx, method, params))
}

func (e *editor) open(name string) { e.t.Helper(); e.openAs(name, e.text(name)) }

func (e *editor) openAs(name, text string) {
	e.t.Helper()
	e.texts[name] = text
	e.versions[name]++ // or what was published before a close would pass for this text's
	e.check(e.Open(e.ctx, e.uri(name), "sailfin", e.versions[name], text))
}

func (e *editor) close(name string) {
	e.t.Helper()
	delete(e.texts, name)
	e.notify(protocol.MethodTextDocumentDidClose, e.in(name))
}

// replace edits the first occurrence of old in an open file.
func (e *editor) replace(name, old, text string) {
	e.t.Helper()
	start := e.find(name, old)
	e.edit(name, diagnostics.Edit{Span: diagnostics.Span{Start: start, End: start + uint32(len(old))}, Text: text})
}

func (e *editor) edit(name string, edit diagnostics.Edit) {
	e.t.Helper()
	edits := []diagnostics.Edit{edit}
	e.versions[name]++
	e.check(e.Edit(e.ctx, e.uri(name), e.versions[name], newMapper(e.texts[name], e.encoding).textEdits(edits)...))
	e.texts[name] = diagnostics.Fix{Edits: edits}.Apply(e.texts[name])
}

func (e *editor) find(name, part string) uint32 {
	e.t.Helper()
	offset := strings.Index(e.text(name), part)
	if offset < 0 {
		e.t.Fatalf("%s has no %q", name, part)
	}
	return uint32(offset)
}

func (e *editor) in(name string) object { return object{"textDocument": object{"uri": e.uri(name)}} }

// at points to the start of the first occurrence of part.
func (e *editor) at(name, part string) object {
	e.t.Helper()
	return e.atOffset(name, e.find(name, part))
}

func (e *editor) atOffset(name string, offset uint32) object {
	return with(e.in(name), "position", newMapper(e.text(name), e.encoding).position(offset))
}

func with(params object, key string, value any) object {
	params = maps.Clone(params)
	params[key] = value
	return params
}

func ask[Result any](e *editor, method string, params any) (result Result) {
	e.t.Helper()
	if err := e.Call(e.ctx, method, params, &result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
	return result
}

func (e *editor) hover(params object) string {
	e.t.Helper()
	return ask[struct {
		Contents protocol.MarkupContent `json:"contents"`
	}](e, protocol.MethodTextDocumentHover, params).Contents.Value
}

func codes(published lspclient.Published) string {
	return strings.Join(convert(published.Diagnostics, func(d protocol.Diagnostic) string { return string(d.Code.(protocol.String)) }), " ")
}

// settled waits for the diagnostics of an open file's latest version.
func (e *editor) settled(name string) lspclient.Published {
	e.t.Helper()
	published, err := e.Diagnostics(e.ctx, e.uri(name), func(p lspclient.Published) bool { return p.Version == e.versions[name] })
	e.check(err)
	return published
}

// expect waits until a file's diagnostics have exactly the given codes, in its latest version if it is open.
func (e *editor) expect(name, want string) []protocol.Diagnostic {
	e.t.Helper()
	_, open := e.texts[name]
	published, err := e.Diagnostics(e.ctx, e.uri(name), func(p lspclient.Published) bool {
		return codes(p) == want && (!open || p.Version == e.versions[name])
	})
	if err != nil {
		e.t.Fatalf("want %q: %v", want, err)
	}
	return published.Diagnostics
}

// message waits for a message from the server whose parameters hold part.
func (e *editor) message(method, part string) string {
	e.t.Helper()
	message, err := e.Message(e.ctx, func(m lspclient.Message) bool { return m.Method == method && strings.Contains(m.Params, part) })
	if err != nil {
		e.t.Fatalf("waiting for %s with %q: %v; got %v", method, part, err, e.Messages())
	}
	return message.Params
}

func (e *editor) loaded() { e.t.Helper(); e.message(methodStatus, "ready") }

func (e *editor) applied(text string, edits []protocol.TextEdit) string {
	positions := newMapper(text, e.encoding)
	return diagnostics.Fix{Edits: convert(edits, func(edit protocol.TextEdit) diagnostics.Edit {
		return diagnostics.Edit{Span: positions.span(edit.Range), Text: edit.NewText}
	})}.Apply(text)
}

// workspaceChange is a WorkspaceEdit in either of its forms.
type workspaceChange struct {
	Changes   map[uri.URI][]protocol.TextEdit `json:"changes"`
	Versioned []struct {
		TextDocument protocol.OptionalVersionedTextDocumentIdentifier `json:"textDocument"`
		Edits        []protocol.TextEdit                              `json:"edits"`
	} `json:"documentChanges"`
}

// results returns the text that each file would have after a change, by name.
func (e *editor) results(change workspaceChange) map[string]string {
	texts := map[string]string{}
	for location, edits := range change.Changes {
		texts[e.name(location)] = e.applied(e.textAt(location), edits)
	}
	for _, file := range change.Versioned {
		texts[e.name(file.TextDocument.URI)] = e.applied(e.textAt(file.TextDocument.URI), file.Edits)
	}
	return texts
}

func sortedNames[T any](files map[string]T) []string { return slices.Sorted(maps.Keys(files)) }

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
