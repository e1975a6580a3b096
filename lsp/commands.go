package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

const (
	commandShowIR    = "sfnd.showIR"
	commandRunTest   = "sfnd.runTest"
	commandApplyEdit = "sfnd.applyEdit"
)

var commands = map[string]route{
	commandShowIR:    request((*server).showIR),
	commandRunTest:   request((*server).runTest),
	commandApplyEdit: request((*server).applyEdit),
}

func command(title, name string, argument any) protocol.Command {
	encoded, err := protocol.Marshal(argument)
	if err != nil {
		panic(err) // every argument is one of this package's own types
	}
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encoded}}
}

func (s *server) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	run, known := commands[params.Command]
	if !known || len(params.Arguments) != 1 {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q that takes %d arguments", params.Command, len(params.Arguments))
	}
	return run(s, ctx, params.Arguments[0])
}

func (s *server) applyEdit(ctx context.Context, edit *protocol.LSPAny) (any, error) {
	yieldTurn(ctx)
	s.call(protocol.MethodWorkspaceApplyEdit, map[string]any{"edit": edit}, nil)
	return nil, nil
}

type testParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Name         string                          `json:"name"`
}

// maxShownOutput bounds the output in a message box. The log gets all of it.
const maxShownOutput = 2000

// runTest runs `sfnd test` as a child, so that nothing a test does can reach the protocol's pipes.
func (s *server) runTest(ctx context.Context, params *testParams) (any, error) {
	current, path := s.current(), s.pathOf(params.TextDocument.URI)
	yieldTurn(ctx)
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if doc := current.documentAt(path); doc != nil && strings.TrimPrefix(doc.text, byteOrderMark) != strings.TrimPrefix(string(saved), byteOrderMark) {
		return nil, fmt.Errorf("save %s first: tests run from the files on disk", filepath.Base(path))
	}
	options := s.engineOptions(current)
	arguments := []string{"test", "--exact", "--filter=" + params.Name}
	for _, folder := range options.CapsulePaths {
		// A setting for all projects may name a folder that this one lacks, which the command would refuse.
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			arguments = append(arguments, "--capsule-path="+folder)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.session, cancel)()
	child := exec.CommandContext(ctx, s.config.Executable, append(arguments, path)...)
	// An interrupt lets the runner end the test's own processes first.
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(os.Interrupt) }, exitPatience
	child.Dir = filepath.Dir(path)
	for _, folder := range current.folders {
		if workspace.Within(folder.real, path) {
			child.Dir = folder.real
		}
	}
	output, err := child.CombinedOutput()
	kind, text := protocol.MessageTypeInfo, strings.TrimSpace(string(output))
	if _, failed := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !failed {
		return nil, errors.Join(ctx.Err(), err)
	} else if failed {
		kind = protocol.MessageTypeError
	}
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: kind, Message: strings.ToValidUTF8(text, "\uFFFD")})
	s.showMessage(kind, strings.TrimPrefix(text[max(len(text)-maxShownOutput, 0):], "sfnd: "))
	return nil, nil
}
