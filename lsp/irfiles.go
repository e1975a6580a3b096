package lsp

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/internal/atomicfile"
)

// irFiles is the IR view of an editor with no plug-in: temporary files that follow their source.
type irFiles struct {
	mu     sync.Mutex
	folder string
	files  map[irKey]*irFile
}

type irKey struct {
	source uri.URI
	format irFormat
}

type irFile struct {
	path     string
	function string // by name, which edits do not move; empty for the whole module
	written  string
}

func (s *server) showIR(ctx context.Context, params *irParams) (any, error) {
	path, err := s.irFiles.open(s.newView(ctx), params)
	if err != nil {
		return nil, err
	}
	yieldTurn(ctx)
	var shown protocol.ShowDocumentResult
	request := &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)}
	supported := s.client.Window.ShowDocument.Support || s.current().settings.ShowDocument
	if !supported || !s.call(protocol.MethodWindowShowDocument, request, &shown) || !shown.Success {
		s.showMessage(protocol.MessageTypeInfo, "the IR is in "+path)
	}
	return map[string]uri.URI{"uri": request.URI}, nil
}

// open writes the file for a request, and releases the view.
func (f *irFiles) open(v *view, params *irParams) (string, error) {
	defer v.snapshot.Release()
	src, err := v.source(params.TextDocument.URI)
	if err != nil {
		return "", err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.folder == "" {
		if f.folder, err = os.MkdirTemp("", "sfnd-ir-"); err != nil {
			return "", err
		}
		f.files = map[irKey]*irFile{}
	}
	key := irKey{params.TextDocument.URI, params.Format}
	file := f.files[key]
	if file == nil {
		folder, err := os.MkdirTemp(f.folder, "")
		if err != nil {
			return "", err
		}
		extension := map[irFormat]string{llvmFormat: ".ll", nativeFormat: ".ir"}[params.Format]
		file = &irFile{path: filepath.Join(folder, filepath.Base(strings.ReplaceAll(src.Path, ":", "-"))+extension)}
	}
	if file.function = ""; params.Position != nil {
		offset := src.offset(*params.Position)
		if s := query.DeclarationAround(src.Module, query.Span{Start: offset, End: offset}); s != nil {
			file.function = s.QualifiedName()
		}
	}
	if err := file.write(v, key); err != nil {
		return "", err
	}
	f.files[key] = file
	return file.path, nil
}

func (file *irFile) write(v *view, key irKey) error {
	src, err := v.source(key.source)
	if err != nil {
		return err
	}
	params := &irParams{Format: key.format}
	for _, s := range query.Functions(src.Module) {
		if s.QualifiedName() == file.function {
			params.Position = new(src.position(s.NameSpan().Start))
		}
	}
	result, err := v.ir(src, params)
	if err != nil {
		return err
	}
	if result.Stale {
		result.Text = "; stale: the source has errors\n" + result.Text
	}
	if result.Text == file.written {
		return nil
	}
	file.written = result.Text
	return atomicfile.Write(file.path, []byte(result.Text))
}

// rewrite brings up to date the files whose sources are open.
func (f *irFiles) rewrite(v *view) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for key, file := range f.files {
		if v.state.documents[string(key.source)] == nil {
			continue
		}
		if err := file.write(v, key); err != nil {
			v.log.Warn("could not refresh an IR file", zap.String("path", file.path), zap.Error(err))
		}
	}
}

func (f *irFiles) removeAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.folder != "" {
		_ = os.RemoveAll(f.folder) // what is left in the system's temporary folder does no harm
	}
	f.folder, f.files = "", nil
}
