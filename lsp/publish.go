package lsp

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/watch"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// typingPause is the quiet after an edit that lets the rest of the workspace be redone. Open files never wait for it.
const typingPause = 40 * time.Millisecond

// publisher keeps the client's diagnostics equal to the engine's. It runs on one goroutine,
// so an older list can never overtake a newer one.
type publisher struct {
	*server
	progress *progress
	// shown is what the client has for each open document, by canonical URI.
	shown map[string]shownDocument
	// flagged has the URI of each closed file for which the client holds findings.
	flagged map[string]uri.URI
	// due has the closed files to publish at the next refresh, whether or not they are redone.
	due      map[string]bool
	settings *settings
	// outdated says that an open file's hints, tokens or lenses changed with no edit of its own.
	outdated     bool
	stopWatching func()
}

type shownDocument struct {
	*document
	generation uint64
	findings   []diagnostics.Diagnostic
}

func (s *server) startPublishing() {
	s.once.Do(func() {
		p := &publisher{
			server: s, progress: s.newProgress(), settings: s.current().settings,
			shown: map[string]shownDocument{}, flagged: map[string]uri.URI{}, due: map[string]bool{},
		}
		p.watch()
		s.tasks.Go(p.run)
	})
}

func (p *publisher) watch() {
	options := watch.Options{Warn: func(err error) { p.showMessage(protocol.MessageTypeWarning, err.Error()) }}
	if p.settings.Poll {
		options.Poll = watch.DefaultPoll
	}
	p.stopWatching = p.engine.Watch(options)
}

func (p *publisher) run() {
	defer func() { p.stopWatching() }()
	pause := time.NewTimer(typingPause)
	defer pause.Stop()
	for {
		refresh := false
		select {
		case <-p.session.Done():
			return
		case <-p.engine.Changed():
		case <-p.wake:
		case <-pause.C:
			refresh = true
		}
		if !p.round(refresh) {
			pause.Reset(typingPause)
		}
	}
}

// round publishes for the open files and, if asked, for the rest. It reports whether nothing is left to do.
func (p *publisher) round(refresh bool) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil {
			p.log.Error("internal error while publishing", zap.Any("cause", cause), zap.Stack("stack"))
			finished = true
		}
	}()
	v := p.newView(p.session)
	defer v.snapshot.Release()
	p.adoptSettings(v)
	p.publishOpen(v)
	return refresh && p.refresh(v)
}

func (p *publisher) adoptSettings(v *view) {
	before := p.settings
	if p.settings = v.state.settings; reflect.DeepEqual(before, p.settings) {
		return
	}
	if before.Poll != p.settings.Poll {
		p.stopWatching()
		p.watch()
		for _, folder := range v.state.folders {
			p.engine.Touch(folder.real) // listing the folders again hands them to the new watcher
		}
	}
	if !reflect.DeepEqual(before.policy, p.settings.policy) {
		for _, f := range v.snapshot.Reported() {
			p.due[f.Path] = true
		}
	}
	p.outdated = true
}

func (p *publisher) publishOpen(v *view) {
	for key, closed := range p.shown {
		if v.state.documents[key] == nil {
			delete(p.shown, key)
			p.flagged[closed.path], p.due[closed.path] = uri.URI(closed.uri), true
		}
	}
	newestFirst := func(a, b string) int { return v.state.documents[b].edit - v.state.documents[a].edit }
	for _, key := range slices.SortedFunc(maps.Keys(v.state.documents), newestFirst) {
		doc, before := v.state.documents[key], p.shown[key]
		now := shownDocument{document: doc}
		if !workspace.IsEmbedded(doc.path) {
			f, err := v.snapshot.Diagnose(doc.path)
			p.logFault(err)
			if f == nil || f.Text != doc.text {
				continue // a newer edit is already in the snapshot, and has its own round coming
			}
			now.findings = p.settings.policy.Apply(f.Diagnostics())
			if f.IsSource() {
				now.generation = f.Generation()
			}
		}
		edited := before.document == nil || before.edit != doc.edit
		if edited || !reflect.DeepEqual(before.findings, now.findings) {
			p.send(v, uri.URI(doc.uri), protocol.NewOptional(doc.version), doc.path, doc.text, now.findings)
		}
		p.outdated = p.outdated || !edited && before.generation != now.generation
		if before.document == nil || before.saves != doc.saves {
			p.lookAgain(v.snapshot.File(doc.path))
		}
		p.shown[key] = now
		p.retract(doc.path, uri.URI(doc.uri))
	}
}

// lookAgain rereads what a file imports when it is opened or saved, in case the disk sends no events.
func (p *publisher) lookAgain(f *incremental.File) {
	if f == nil || !filepath.IsAbs(f.Path) {
		return
	}
	for _, target := range f.Module.Targets() {
		if target.Module != nil {
			p.engine.Touch(target.Module.Path)
		} else if target.Problem != "" {
			p.engine.Touch(filepath.Dir(f.Path))
		}
	}
}

// retract clears what was published for a closed file, unless it is under the URI that is kept.
func (p *publisher) retract(path string, kept uri.URI) {
	if location, flagged := p.flagged[path]; flagged && clientURI(location).canonical() != clientURI(kept).canonical() {
		p.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: location})
	}
	delete(p.flagged, path)
}

func (p *publisher) refresh(v *view) (finished bool) {
	delta, err := v.snapshot.Refresh(p.session, incremental.Pass{
		Visit: p.indexes.add, Progress: p.progress.report, Interruptible: true, SkipChecked: true, Shed: true,
	})
	interrupted := errors.Is(err, incremental.ErrSuperseded) || errors.Is(err, context.Canceled)
	p.publishOpen(v)
	for _, path := range delta.Removed {
		p.indexes.remove(path)
		p.retract(path, "")
	}
	files := slices.Concat(delta.Redone, delta.Rewarned)
	if !interrupted && len(p.due) > 0 {
		for _, f := range v.snapshot.Reported() {
			if p.due[f.Path] {
				delete(p.due, f.Path)
				files = append(files, f)
			}
		}
		for path := range p.due {
			p.retract(path, "")
		}
		clear(p.due)
		slices.SortFunc(files, func(a, b *incremental.File) int { return strings.Compare(a.Path, b.Path) })
	}
	for _, f := range slices.Compact(files) {
		p.publishClosed(v, f)
	}
	if interrupted {
		return false
	}
	p.logFault(err)
	p.refreshClient()
	p.irFiles.rewrite(v)
	p.progress.finish()
	return true
}

func (p *publisher) publishClosed(v *view, f *incremental.File) {
	// The snapshot may be newer than the view's state, so the latest state has a say too.
	if v.state.documentAt(f.Path) != nil || p.current().documentAt(f.Path) != nil {
		p.due[f.Path] = p.due[f.Path] || v.state.documentAt(f.Path) == nil
		return
	}
	findings := p.settings.policy.Apply(f.Diagnostics())
	if len(findings) == 0 {
		p.retract(f.Path, "")
		return
	}
	location := v.uriOf(f.Path)
	p.retract(f.Path, location)
	p.flagged[f.Path] = location
	p.send(v, location, protocol.Optional[int32]{}, f.Path, f.Text, findings)
	clear(v.files)
}

func (p *publisher) send(v *view, location uri.URI, version protocol.Optional[int32], path, text string, findings []diagnostics.Diagnostic) {
	p.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{
		URI: location, Version: version,
		Diagnostics: convert(findings, func(d diagnostics.Diagnostic) protocol.Diagnostic { return v.diagnostic(v.file(path, text), d) }),
	})
}

func (p *publisher) logFault(err error) {
	if fault, ok := errors.AsType[*incremental.InternalError](err); ok {
		p.log.Error("internal error", zap.Error(err), zap.ByteString("stack", fault.Stack))
	}
}

// refreshClient has the client ask again for what it shows beside the text.
func (p *publisher) refreshClient() {
	if !p.outdated {
		return
	}
	p.outdated = false
	for method, supported := range map[string]refreshSupport{
		protocol.MethodWorkspaceSemanticTokensRefresh: p.client.Workspace.SemanticTokens,
		protocol.MethodWorkspaceInlayHintRefresh:      p.client.Workspace.InlayHint,
		protocol.MethodWorkspaceCodeLensRefresh:       p.client.Workspace.CodeLens,
	} {
		if supported.Refresh {
			p.tasks.Go(func() { p.call(method, nil, nil) })
		}
	}
}

var severities = [...]protocol.DiagnosticSeverity{
	diagnostics.Error: protocol.DiagnosticSeverityError, diagnostics.Warning: protocol.DiagnosticSeverityWarning, diagnostics.Hint: protocol.DiagnosticSeverityHint,
}

func (v *view) diagnostic(file *fileView, finding diagnostics.Diagnostic) protocol.Diagnostic {
	converted := protocol.Diagnostic{
		Range: file.rangeOf(finding.Span), Severity: severities[finding.Severity],
		Code: protocol.String(finding.Code), Source: protocol.NewOptional("sfnd"),
	}
	message := finding.Message
	if finding.Hint != "" {
		message += "\nhint: " + finding.Hint
	}
	for _, related := range finding.Related {
		if !v.client.TextDocument.PublishDiagnostics.RelatedInformation {
			break
		}
		other := file
		if related.Path != "" {
			other = v.file(related.Path, v.snapshot.Text(related.Path))
		}
		converted.RelatedInformation = append(converted.RelatedInformation,
			protocol.DiagnosticRelatedInformation{Location: other.location(related.Span), Message: related.Message})
	}
	converted.Message = protocol.String(strings.ToValidUTF8(message, "\uFFFD"))
	return converted
}
