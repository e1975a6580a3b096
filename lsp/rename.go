package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// renaming returns the check of a whole file, and the part of the workspace that can mention the name at offset.
func (v *view) renaming(src source, offset uint32) (*query.Workspace, *check.Info, error) {
	info, err := v.check(src.Module)
	if err != nil {
		return nil, nil, err
	}
	w, err := v.workspaceFor(src, query.SymbolAt(info, offset))
	return w, info, err
}

func (v *view) prepareRename(src source, params *positionParams) (*protocol.PrepareRenamePlaceholder, error) {
	offset := src.offset(params.Position)
	w, info, err := v.renaming(src, offset)
	if err != nil {
		return nil, err
	}
	name, err := w.Renamable(info, offset)
	if err != nil {
		return nil, err
	}
	return &protocol.PrepareRenamePlaceholder{Range: src.rangeOf(name.Span), Placeholder: src.Text[name.Span.Start:name.Span.End]}, nil
}

func (v *view) rename(src source, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	offset := src.offset(params.Position)
	w, info, err := v.renaming(src, offset)
	if err != nil {
		return nil, err
	}
	files, err := w.Rename(info, offset, params.NewName)
	if err != nil {
		return nil, err
	}
	return v.workspaceEdit(files...), nil
}

// workspaceEdit gives each open file's version if the client takes it, so that a stale edit is refused.
func (v *view) workspaceEdit(files ...query.FileEdits) *protocol.WorkspaceEdit {
	result := &protocol.WorkspaceEdit{}
	if !v.client.Workspace.WorkspaceEdit.DocumentChanges {
		result.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, changed := range files {
		file := v.module(changed.Module)
		edits := file.textEdits(changed.Edits)
		if result.Changes != nil {
			result.Changes[file.uri] = edits
			continue
		}
		change := &protocol.TextDocumentEdit{Edits: make([]protocol.TextDocumentEditElement, len(edits))}
		for i := range edits {
			change.Edits[i] = &edits[i]
		}
		change.TextDocument.URI = file.uri
		if doc := v.state.documentAt(changed.Module.Path); doc != nil {
			change.TextDocument.Version = &doc.version
		}
		result.DocumentChanges = append(result.DocumentChanges, change)
	}
	return result
}

// willRenameFiles mends the import paths to, and the relative ones from, the files and folders that move.
func (v *view) willRenameFiles(params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	yieldTurn(v.ctx)
	moves := map[string]string{}
	for _, file := range params.Files {
		moves[v.pathOf(clientURI(file.OldURI).canonical())] = v.pathOf(clientURI(file.NewURI).canonical())
	}
	moved := func(path string) string {
		for above, below := path, ""; above != below; above, below = filepath.Dir(above), above {
			if to, ok := moves[above]; ok {
				return to + path[len(above):]
			}
		}
		return path
	}
	isMoved := func(f *incremental.File) bool { return moved(f.Path) != f.Path }
	var files []query.FileEdits
	for _, f := range v.snapshot.Inputs() {
		if !isMoved(f) && !slices.ContainsFunc(f.Imports(), isMoved) {
			continue
		}
		var edits []diagnostics.Edit
		for _, link := range query.Links(f.Module) {
			if path := v.movedImport(f, link, moved); path != "" {
				quoted := query.QuotePath(path)
				edits = append(edits, diagnostics.Edit{Span: link.Span, Text: quoted[1 : len(quoted)-1]})
			}
		}
		if len(edits) > 0 {
			files = append(files, query.FileEdits{Module: f.Module, Edits: edits})
		}
	}
	return v.workspaceEdit(files...), nil
}

// movedImport returns an import's path after the moves, or "" if it needs no change.
func (v *view) movedImport(f *incremental.File, link query.Link, moved func(string) string) string {
	ws, written := v.snapshot.Workspace(), f.Text[link.Span.Start:link.Span.End]
	from, to := moved(f.Path), moved(link.Target.Path)
	if from == f.Path && to == link.Target.Path || !workspace.IsSource(to) {
		return ""
	}
	if strings.HasPrefix(written, ".") {
		if stays := filepath.Join(filepath.Dir(from), written); to == stays+workspace.Extension || to == filepath.Join(stays, "mod.sfn") {
			return ""
		}
	} else if capsule := v.snapshot.File(link.Target.Path).Capsule; to == link.Target.Path || capsule != nil && moved(capsule.Dir) != capsule.Dir {
		return "" // a capsule's name goes with it
	}
	return ws.ImportPath(from, to)
}
