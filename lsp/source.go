package lsp

import (
	"context"
	"fmt"
	"io/fs"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// A request pays for no more than it reads: the file's outline, the check of one declaration, or that of the whole file.

// source is the file that a request is about.
type source struct {
	*incremental.File
	*fileView
}

// place is a position in a source, with a check that covers the declaration around it.
type place struct {
	source
	info   *check.Info
	offset uint32
}

// documentParams is the part that all requests about a file share.
type documentParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

// inFile routes a request about a source file. A manifest has diagnostics and nothing else.
func inFile[Params, Result any](answer func(*view, source, *Params) (Result, error)) route {
	return func(s *server, ctx context.Context, raw []byte) (any, error) {
		params, err := decode[Params](raw)
		if err != nil {
			return nil, err
		}
		return feature(func(v *view, about *documentParams) (any, error) {
			if workspace.IsManifest(about.TextDocument.URI.Path()) {
				return nil, nil
			}
			src, err := v.source(about.TextDocument.URI)
			if err != nil {
				return nil, err
			}
			return answer(v, src, params)
		})(s, ctx, raw)
	}
}

// positionParams is the part that all requests about a position share, with the context that some of them add.
type positionParams struct {
	Position protocol.Position `json:"position"`
	Context  struct {
		IncludeDeclaration bool   `json:"includeDeclaration"`
		TriggerCharacter   string `json:"triggerCharacter"`
	} `json:"context"`
}

type rangeParams struct {
	Range protocol.Range `json:"range"`
}

// atPlace routes a request about a position.
func atPlace[Result any](answer func(*view, place, *positionParams) (Result, error)) route {
	return inFile(func(v *view, src source, params *positionParams) (any, error) {
		at, err := v.place(src, params.Position)
		if err != nil {
			return nil, err
		}
		return answer(v, at, params)
	})
}

func (v *view) source(location uri.URI) (source, error) {
	var path string
	if doc := v.state.documents[string(location)]; doc != nil {
		path = doc.path
	} else {
		path = v.pathOf(location)
	}
	f := v.snapshot.File(path)
	if f == nil {
		return source{}, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return source{f, v.file(path, f.Text)}, nil
}

func (v *view) place(src source, position protocol.Position) (place, error) {
	offset := src.offset(position)
	info, err := v.checkAround(src.Module, offset)
	return place{src, info, offset}, err
}

func (v *view) checkAround(m *types.Module, offset uint32) (*check.Info, error) {
	if info := query.CheckDeclarationAt(m, offset); info != nil {
		return info, nil
	}
	return v.check(m)
}

func (v *view) check(m *types.Module) (*check.Info, error) {
	unit, err := v.snapshot.Unit(m.Path)
	if err != nil {
		return nil, err
	}
	return unit.Info, nil
}

// symbol returns what the name at a place stands for, or nil.
func (at place) symbol() *types.Symbol { return query.SymbolAt(at.info, at.offset) }
