package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/incremental"
)

// view is the world as one request sees it.
type view struct {
	*server
	ctx      context.Context
	state    *state
	snapshot *incremental.Snapshot
	files    map[string]*fileView
}

// fileView turns spans of one file into locations.
type fileView struct {
	*mapper
	uri uri.URI
}

// feature routes a request that reads a snapshot.
func feature[Params, Result any](answer func(*view, *Params) (Result, error)) route {
	return request(func(s *server, ctx context.Context, params *Params) (any, error) {
		v := s.newView(ctx)
		defer v.snapshot.Release()
		return answer(v, params)
	})
}

func (s *server) newView(ctx context.Context) *view {
	current := s.current()
	return &view{server: s, ctx: ctx, state: current, snapshot: s.engine.Snapshot(), files: map[string]*fileView{}}
}

func (v *view) file(path, text string) *fileView {
	if known := v.files[path]; known != nil {
		return known
	}
	f := &fileView{uri: v.uriOf(path)}
	switch doc := v.state.documentAt(path); {
	case doc == nil:
		f.mapper = newDiskMapper(text, v.encoding)
	case doc.text == text:
		f.mapper = doc.mapper
	default:
		f.mapper = newMapper(text, v.encoding)
	}
	v.files[path] = f
	return f
}

func (v *view) module(m *types.Module) *fileView { return v.file(m.Path, query.SourceOf(m)) }

func (f *fileView) location(span query.Span) protocol.Location {
	return protocol.Location{URI: f.uri, Range: f.rangeOf(span)}
}

func (v *view) location(l query.Location) protocol.Location {
	return v.module(l.Module).location(l.Span)
}
