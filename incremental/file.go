package incremental

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sfnd-dev/sfnd/analysis/summary"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/syntax"
)

// File is a source file, a manifest, or a folder that could not be read. Use it only under a snapshot.
type File struct {
	Path string
	Text string
	// Module is nil for a manifest or a folder.
	Module *types.Module
	// Context is what the manifests say about a source file: its capsule, its runtime.
	workspace.Context

	problem         *diagnostics.Diagnostic // why there is no text
	summary         *summary.Summary
	imports         []*File // one for each of the summary's; nil where it leads nowhere
	linked          bool
	concernsLinkage bool
	generation      uint64

	// These are guarded by Engine.graph.
	reads        []*File
	readers      map[*File]use
	closeReaders map[*File]bool // those that use more than declarations
	reported     bool

	mu           sync.Mutex // guards open
	result       atomic.Pointer[result]
	linkWarnings atomic.Pointer[linkWarnings]
	open         *document // while the file has a buffer
}

// A result is a file's findings, and the text that they were made from.
type result struct {
	generation  uint64
	diagnostics []diagnostics.Diagnostic
	// summary is set while nothing but the file's own text has changed since.
	summary *summary.Summary
}

// generations numbers the states of all files, so that no two share a number.
var generations atomic.Uint64

// Generation changes whenever the file's findings or IR may have.
func (f *File) Generation() uint64 { return f.generation }

// IsSource reports whether the file is a module.
func (f *File) IsSource() bool { return f.Module != nil }

// Diagnostics returns the findings of the file's latest check, in source order.
func (f *File) Diagnostics() []diagnostics.Diagnostic {
	r := f.result.Load()
	if r == nil {
		return nil
	}
	findings := r.diagnostics
	if link := f.linkWarnings.Load(); link != nil && link.generation == r.generation {
		findings = merged(findings, link.diagnostics)
	}
	return capped(findings)
}

// HasErrors reports whether the file's latest check found an error.
func (f *File) HasErrors() bool {
	r := f.result.Load()
	return r != nil && slices.ContainsFunc(r.diagnostics, isError)
}

func isError(finding diagnostics.Diagnostic) bool { return finding.Severity == diagnostics.Error }

// Imports returns the files that the file imports, each once, in source order.
func (f *File) Imports() []*File {
	seen := map[*File]bool{nil: true}
	return slices.DeleteFunc(slices.Clone(f.imports), func(imported *File) bool {
		repeated := seen[imported]
		seen[imported] = true
		return repeated
	})
}

func (f *File) isChecked() bool {
	r := f.result.Load()
	return r != nil && r.generation == f.generation
}

func (f *File) setDiagnostics(findings []diagnostics.Diagnostic) {
	f.result.Store(&result{f.generation, findings, f.summary})
}

// addFinding puts a finding about the whole file first, in place of any of the same code.
func (f *File) addFinding(added diagnostics.Diagnostic) {
	var others []diagnostics.Diagnostic
	if f.isChecked() {
		others = slices.DeleteFunc(slices.Clone(f.result.Load().diagnostics), func(d diagnostics.Diagnostic) bool { return d.Code == added.Code })
	}
	f.result.Store(&result{generation: f.generation, diagnostics: slices.Insert(others, 0, added)})
}

// merged returns two lists of findings as one, in source order. It changes neither.
func merged(first, second []diagnostics.Diagnostic) []diagnostics.Diagnostic {
	if len(second) == 0 {
		return first
	}
	all := slices.Concat(first, second)
	slices.SortStableFunc(all, func(a, b diagnostics.Diagnostic) int { return int(a.Span.Start) - int(b.Span.Start) })
	return all
}

// capped keeps a file's first errors, then its first warnings, and counts the
// rest. Hints are neither dropped nor counted: a terminal shows only their number.
func capped(findings []diagnostics.Diagnostic) []diagnostics.Diagnostic {
	var count [diagnostics.Hint + 1]int
	for _, finding := range findings {
		count[finding.Severity]++
	}
	excess := count[diagnostics.Error] + count[diagnostics.Warning] - syntax.MaxDiagnostics
	if excess <= 0 {
		return findings
	}
	rest := diagnostics.Diagnostic{
		Code:     diagnostics.TooManyDiagnostics,
		Severity: diagnostics.Warning,
		Message:  fmt.Sprintf("%d more findings in this file are not shown", excess),
	}
	if count[diagnostics.Error] > syntax.MaxDiagnostics {
		rest.Severity = diagnostics.Error
	}
	room := count
	room[diagnostics.Error] = min(count[diagnostics.Error], syntax.MaxDiagnostics)
	room[diagnostics.Warning] = syntax.MaxDiagnostics - room[diagnostics.Error]
	var kept []diagnostics.Diagnostic
	for _, finding := range findings {
		if room[finding.Severity]--; room[finding.Severity] >= 0 {
			kept = append(kept, finding)
		}
		rest.Span = finding.Span
	}
	return append(kept, rest)
}
