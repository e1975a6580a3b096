package lsp

import (
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// state is what the client has told the server. It is immutable; update replaces it.
type state struct {
	settings *settings
	folders  []folder
	// documents are the open ones, by canonical URI. Two URIs can reach one file through a link.
	documents map[string]*document
}

// document is one version of an open file.
type document struct {
	uri     clientURI
	path    string
	version int32
	*mapper
	// edit numbers the opens and changes of the session.
	edit  int
	saves int
}

func (s *server) current() *state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

func (s *server) update(change func(next *state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.state
	next.documents, next.folders = maps.Clone(next.documents), slices.Clone(next.folders)
	change(&next)
	s.state = &next
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// documentAt returns the open document of a file that was edited last, or nil.
func (st *state) documentAt(path string) (latest *document) {
	for _, doc := range st.documents {
		if doc.path == path && (latest == nil || doc.edit > latest.edit) {
			latest = doc
		}
	}
	return latest
}

func (s *server) store(doc document) {
	if s.config.Edited != nil {
		s.config.Edited(len(doc.text))
	}
	s.edits++
	doc.edit = s.edits
	s.update(func(next *state) {
		next.documents[string(doc.uri.canonical())] = &doc
		if !workspace.IsEmbedded(doc.path) {
			s.engine.SetBuffer(doc.path, doc.text)
		}
	})
}

// The library's types would respell the URI, and take a range that does not decode for a whole new text.
type (
	openParams struct {
		TextDocument struct {
			URI     clientURI `json:"uri"`
			Version int32     `json:"version"`
			Text    string    `json:"text"`
		} `json:"textDocument"`
	}
	changeParams struct {
		TextDocument protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
		Changes      []struct {
			Range *struct {
				Start signedPosition `json:"start"`
				End   signedPosition `json:"end"`
			} `json:"range"`
			Text string `json:"text"`
		} `json:"contentChanges"`
	}
	signedPosition struct {
		Line      int64 `json:"line"`
		Character int64 `json:"character"`
	}
)

func (p signedPosition) clamped() protocol.Position {
	clamp := func(n int64) uint32 { return uint32(min(max(n, 0), 1<<31-1)) }
	return protocol.Position{Line: clamp(p.Line), Character: clamp(p.Character)}
}

func (s *server) didOpen(params *openParams) error {
	item := params.TextDocument
	if item.URI.canonical() == "" {
		return fmt.Errorf("%q is not a URI", item.URI)
	}
	s.store(document{uri: item.URI, path: s.pathOf(item.URI.canonical()), version: item.Version, mapper: newMapper(item.Text, s.encoding)})
	s.startPublishing()
	return nil
}

func (s *server) opened(location uri.URI) (*document, error) {
	if doc := s.current().documents[string(location)]; doc != nil {
		return doc, nil
	}
	return nil, fmt.Errorf("%s is not open", location)
}

func (s *server) didChange(params *changeParams) error {
	before, err := s.opened(params.TextDocument.URI)
	if err != nil {
		return err
	}
	doc := *before
	for _, change := range params.Changes {
		if r := change.Range; r == nil {
			doc.mapper = newMapper(change.Text, s.encoding)
		} else {
			doc.mapper = doc.edited(doc.span(protocol.Range{Start: r.Start.clamped(), End: r.End.clamped()}), change.Text)
		}
	}
	doc.version = params.TextDocument.Version
	s.store(doc)
	return nil
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	s.update(func(next *state) {
		if doc := next.documents[string(params.TextDocument.URI)]; doc != nil {
			saved := *doc
			saved.saves++
			next.documents[string(params.TextDocument.URI)] = &saved
		}
	})
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	doc, err := s.opened(params.TextDocument.URI)
	if err != nil {
		return err
	}
	s.update(func(next *state) {
		delete(next.documents, string(params.TextDocument.URI))
		if other := next.documentAt(doc.path); other != nil && !workspace.IsEmbedded(doc.path) {
			s.engine.SetBuffer(doc.path, other.text)
		} else {
			s.engine.CloseBuffer(doc.path)
		}
	})
	s.cache.forget(doc.path)
	return nil
}

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) error {
	for _, event := range params.Changes {
		s.engine.Touch(s.pathOf(event.URI))
	}
	return nil
}

func (s *server) didRenameFiles(params *protocol.RenameFilesParams) error {
	for _, file := range params.Files {
		s.engine.Touch(s.pathOf(clientURI(file.OldURI).canonical()), s.pathOf(clientURI(file.NewURI).canonical()))
	}
	return nil
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.update(func(next *state) {
		for _, removed := range params.Event.Removed {
			next.removeFolder(removed.URI)
		}
		for _, added := range params.Event.Added {
			next.addFolder(added.URI)
		}
		s.engine.Configure(s.engineOptions(next))
	})
	return nil
}
