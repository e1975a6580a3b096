package lsp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// wire talks to a real `sfnd lsp` in raw bytes, so that it can send what no client library would.
type wire struct {
	t       *testing.T
	process *exec.Cmd
	in      *bufio.Reader
	replies io.Closer
	out     io.WriteCloser
	stderr  strings.Builder
}

type wireReply struct {
	ID     protocol.LSPAny `json:"id"`
	Method string          `json:"method"`
	Result protocol.LSPAny `json:"result"`
	Error  struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

func startWire(t *testing.T, folder string) *wire {
	w := &wire{t: t, process: testenv.Command(t, testenv.Sfnd(t), "lsp", "--stdio", "--verbose")}
	w.process.Dir, w.process.Stderr = folder, &w.stderr
	in, err := w.process.StdoutPipe()
	w.check(err)
	w.out, err = w.process.StdinPipe()
	w.check(err)
	w.check(w.process.Start())
	w.in, w.replies = bufio.NewReader(in), in
	t.Cleanup(func() { w.out.Close(); w.exitStatus() })
	return w
}

func (w *wire) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (w *wire) write(bytes string) {
	if _, err := io.WriteString(w.out, bytes); err != nil {
		w.t.Error(err)
	}
}

func (w *wire) send(members string) { w.write(frame(`{"jsonrpc":"2.0",` + members + `}`)) }

// reply reads up to the next response. Anything on the stream but well-framed JSON fails the test.
func (w *wire) reply() wireReply {
	w.t.Helper()
	for {
		header, err := textproto.NewReader(w.in).ReadMIMEHeader()
		w.check(err)
		length, err := strconv.Atoi(header.Get("Content-Length"))
		w.check(err)
		body := make([]byte, length)
		_, err = io.ReadFull(w.in, body)
		w.check(err)
		var reply wireReply
		if w.check(protocol.Unmarshal(body, &reply)); reply.Method == "" {
			return reply
		}
	}
}

func (w *wire) expect(id string, code int) wireReply {
	w.t.Helper()
	reply := w.reply()
	if string(reply.ID) != id || reply.Error.Code != code {
		w.t.Errorf("want a reply to %s with code %d, got %s: %s %+v", id, code, reply.ID, reply.Result, reply.Error)
	}
	return reply
}

func (w *wire) initialize() {
	w.send(`"id":"start","method":"initialize","params":{"processId":null,"rootUri":null,"capabilities":{"experimental":[]}}`)
	w.expect(`"start"`, 0)
	w.send(`"method":"initialized","params":{}`)
}

func (w *wire) exitStatus() int {
	_ = w.process.Wait() // the status says all
	return w.process.ProcessState.ExitCode()
}

func TestLifecycle(t *testing.T) {
	w := startWire(t, t.TempDir())
	w.send(`"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1","version":1,"text":""}}`)
	w.send(`"id":1,"method":"workspace/symbol","params":{"query":""}`)
	w.expect("1", -32002)
	w.initialize()
	w.send(`"id":2,"method":"initialize","params":{}`)
	w.expect("2", -32600)
	w.send(`"id":3,"method":"shutdown"`)
	equal(t, string(w.expect("3", 0).Result), "null")
	w.send(`"id":4,"method":"workspace/symbol","params":{"query":""}`)
	w.send(`"method":"exit"`)
	w.expect("4", -32600)
	equal(t, w.exitStatus(), 0)

	w = startWire(t, t.TempDir())
	w.send(`"method":"exit"`)
	equal(t, w.exitStatus(), 1)
}

func TestBadMessagesGetOneReplyEach(t *testing.T) {
	w := startWire(t, t.TempDir())
	w.initialize()
	for body, code := range map[string]int{`{"jsonrpc":`: -32700, ``: -32700, `{"id":1}`: -32600, `[]`: -32600} {
		w.write(frame(body))
		w.expect("null", code)
	}
	w.write(frame(strings.Repeat(" ", maxMessageSize+1)))
	contains(t, w.expect("null", -32600).Error.Message, "64 MiB")

	for _, ignored := range []string{
		`"method":"$/unknown"`, `"method":"textDocument/didOpen"`, `"method":"textDocument/didChange","params":{"textDocument":7}`,
		`"method":"$/cancelRequest","params":{"id":99999999999}`, `"method":"textDocument/didClose","params":{"textDocument":{"uri":"file:///never.sfn"}}`,
		`"id":77,"result":null`,
	} {
		w.send(ignored)
	}
	w.send(`"id":"é","method":"no/such"`)
	w.expect(`"é"`, -32601)
	w.send(`"id":5,"method":"textDocument/hover","params":{"position":"here"}`)
	w.expect("5", -32602)
	w.send(`"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1","version":1,"text":""}}`)
	w.send(`"id":6,"method":"sfnd/ir","params":{"textDocument":{"uri":"untitled:1"},"format":"wasm"}`)
	contains(t, w.expect("6", -32602).Error.Message, "wasm")
	w.send(`"id":7,"method":"sfnd/ownership","params":{"textDocument":{"uri":"file:///no/such.sfn"}}`)
	contains(t, w.expect("7", -32803).Error.Message, "such.sfn")
}

func TestFramesMayBeSplitOrJoined(t *testing.T) {
	w := startWire(t, t.TempDir())
	w.initialize()
	open := frame(`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1","version":1,"text":"let a = \"😀\";"}}}`)
	hover := frame(`{"jsonrpc":"2.0","id":1,"method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:1"},"position":{"line":0,"character":4}}}`)
	for i := range len(open) {
		w.write(open[i : i+1])
	}
	w.write("content-type: application/vscode-jsonrpc; charset=utf-8\r\n" + hover + strings.Replace(hover, `"id":1`, `"id":2`, 1))
	// Requests that were sent before the end of input are still answered.
	w.out.Close()
	contains(t, string(w.reply().Result)+string(w.reply().Result), "😀")
	equal(t, w.exitStatus(), 0)
	contains(t, w.stderr.String(), "textDocument/hover")
}

func TestBrokenStreamsEndTheServer(t *testing.T) {
	for bytes, cause := range map[string]string{
		"Content-Length: many\r\n\r\n": "Content-Length", "Host: x\r\n\r\n": "Content-Length", strings.Repeat("x", 1<<16): "too long",
	} {
		w := startWire(t, t.TempDir())
		w.write(bytes)
		equal(t, w.exitStatus(), 2)
		contains(t, w.stderr.String(), cause)
	}

	w := startWire(t, t.TempDir())
	w.replies.Close()
	w.send(`"id":1,"method":"initialize","params":{}`)
	equal(t, w.exitStatus(), 2)
}

func TestServerEndsWithItsParent(t *testing.T) {
	parent := startWire(t, t.TempDir()) // any process of our own will do
	w := startWire(t, t.TempDir())
	w.send(fmt.Sprintf(`"id":1,"method":"initialize","params":{"processId":%d}`, parent.process.Process.Pid))
	w.expect("1", 0)
	parent.out.Close()
	parent.exitStatus()
	equal(t, w.exitStatus(), 0)
}

func TestPanicCostsOneRequest(t *testing.T) {
	crash := feature(func(v *view, params *documentParams) (any, error) { panic("a bug in " + params.TextDocument.URI) })
	e := setup{routes: map[string]route{"test/crash": crash}}.start(t, t.TempDir())
	e.openAs("main.sfn", "let a = 1;")
	contains(t, fmt.Sprint(e.Call(e.ctx, "test/crash", e.in("main.sfn"), nil)), "internal error in test/crash")
	logged := e.logs.TakeAll()
	equal(t, logged[0].Level, zap.ErrorLevel)
	contains(t, fmt.Sprint(logged[0].ContextMap()["stack"]), "TestPanicCostsOneRequest")

	e.replace("main.sfn", "1", "nope")
	e.expect("main.sfn", "E0014")
}

func TestCancelledRequestsAreAnsweredAndDelayNothing(t *testing.T) {
	started, answered := make(chan struct{}), make(chan error)
	slow := request(func(_ *server, ctx context.Context, _ *struct{}) (any, error) {
		yieldTurn(ctx)
		close(started)
		<-ctx.Done()
		return nil, ctx.Err()
	})
	e := setup{routes: map[string]route{"test/slow": slow}}.start(t, t.TempDir())
	go func() { answered <- e.Call(e.ctx, "test/slow", nil, nil) }()
	<-started
	e.openAs("main.sfn", "let a = 1;")
	contains(t, e.hover(e.at("main.sfn", "a =")), "let a: int")
	e.notify(protocol.MethodCancelRequest, object{"id": 2}) // the first was initialize
	contains(t, fmt.Sprint(<-answered), "cancelled")
}

func TestRenameReachesClosedFilesAndVersionsOpenOnes(t *testing.T) {
	e := newEditor(t, map[string]string{"util.sfn": library, "main.sfn": consumer})
	e.open("util.sfn")
	e.replace("util.sfn", "1", "2")
	change := ask[workspaceChange](e, protocol.MethodTextDocumentRename, with(e.at("util.sfn", "help"), "newName", "aid"))
	equal(t, len(change.Versioned), 2)
	equal(t, change.Versioned[0].TextDocument.Version, nil)
	equal(t, *change.Versioned[1].TextDocument.Version, 2)
	equal(t, e.results(change)["main.sfn"], strings.ReplaceAll(consumer, "help", "aid"))
}

func TestClientWithoutCodeActionLiteralsGetsCommands(t *testing.T) {
	e := setup{capabilities: "{}"}.start(t, t.TempDir())
	e.openAs("main.sfn", "fn main() { print(1); }")
	fix := ask[[]protocol.Command](e, protocol.MethodTextDocumentCodeAction, with(e.in("main.sfn"), "range", everywhere))[0]
	ask[any](e, protocol.MethodWorkspaceExecuteCommand, object{"command": fix.Command, "arguments": fix.Arguments})
	e.message(protocol.MethodWorkspaceApplyEdit, "![io.console]")
}

// slowWriter holds each write back, as a busy editor's pipe does.
type slowWriter struct {
	mu      sync.Mutex
	written strings.Builder
}

func (w *slowWriter) Write(bytes []byte) (int, error) {
	time.Sleep(20 * time.Millisecond)
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.written.Write(bytes)
}

func TestRepliesAreWrittenBeforeTheServerEnds(t *testing.T) {
	requests := frame(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`) + frame(`{"jsonrpc":"2.0","id":"last","method":"shutdown"}`)
	for _, ending := range []string{"", frame(`{"jsonrpc":"2.0","method":"exit"}`)} {
		var out slowWriter
		if err := Serve(t.Context(), strings.NewReader(requests+ending), &out, Config{Log: zap.NewNop()}); err != nil {
			t.Fatal(err)
		}
		out.mu.Lock()
		contains(t, out.written.String(), `"id":1`)
		contains(t, out.written.String(), `"id":"last"`)
		out.mu.Unlock()
	}
}
