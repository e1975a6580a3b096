// Package summary reduces a file to what other modules can observe of it.
//
// A summary depends on its own file alone. Its fingerprints leave positions
// out, so an edit inside a body, or a new blank line, changes none that a check reads.
package summary

import (
	"encoding/binary"
	"hash/maphash"
	"strings"
	"sync/atomic"

	"github.com/sfnd-dev/sfnd/syntax"
)

// Summary never changes, as far as its readers can tell.
type Summary struct {
	Source  string
	outline atomic.Pointer[syntax.Tree] // nil once shed
	// Imports has one entry for each `import` and `export ... from`, in source order.
	Imports []Import

	// Types covers type declarations, imports and exports: all that a signature can depend on.
	Types uint64
	// Values covers every declaration.
	Values uint64
	// Lines covers the lines of generic bodies, which appear in the IR of modules that instantiate them.
	Lines uint64
}

// Outline has the file's declarations, with the bodies of generic ones only.
// Outlines with equal fingerprints number their nodes alike.
func (s *Summary) Outline() *syntax.Tree {
	if outline := s.outline.Load(); outline != nil {
		return outline
	}
	return s.parseOutline(new(syntax.Tree))
}

// Shed frees the outline until it is next asked for. It takes more memory than the source.
func (s *Summary) Shed() { s.outline.Store(nil) }

func (s *Summary) parseOutline(scratch *syntax.Tree) *syntax.Tree {
	scratch.ParseOutline(s.Source)
	scratch.Diagnostics = nil
	outline := scratch.Clone()
	scratch.Reset(false)
	s.outline.Store(outline)
	return outline
}

// Import is one declaration that names another module.
type Import struct {
	Path string
	Decl int // index into Decls, of the outline and of the full tree
}

// Fingerprints are compared within one process only.
var seed = maphash.MakeSeed()

// Summarizer makes summaries, reusing its scratch memory. The zero value is ready.
type Summarizer struct {
	tree    syntax.Tree
	encoded []byte
	slots   []syntax.Node
}

// Summarize returns the summary of src.
func (z *Summarizer) Summarize(src string) *Summary {
	s := &Summary{Source: src}
	t := s.parseOutline(&z.tree)
	var lines syntax.Lines
	for i, decl := range t.Decls {
		d := t.At(decl)
		hash := z.fingerprint(t, t.DeclStart(i), decl)
		s.Values = combine(s.Values, hash)
		switch d.Kind {
		case syntax.Import, syntax.Export:
			if d.B != syntax.None {
				s.Imports = append(s.Imports, Import{Path: strings.Clone(t.StringValue(d.B)), Decl: i})
			}
			fallthrough
		case syntax.Struct, syntax.Enum, syntax.Interface, syntax.Alias:
			s.Types = combine(s.Types, hash)
		}
		if hasGenericBody(t, d) {
			if lines == nil {
				lines = syntax.AppendLines(nil, src)
			}
			s.Lines = combine(combine(s.Lines, uint64(lines.Line(d.Start))), maphash.String(seed, t.Text(decl)))
		}
	}
	return s
}

func combine(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

func hasGenericBody(t *syntax.Tree, d *syntax.Data) bool {
	if d.Kind == syntax.Struct {
		for _, member := range t.List(d.C) {
			if m := t.At(member); m.Kind == syntax.Fn && (d.B != syntax.None || hasGenericBody(t, m)) {
				return true
			}
		}
	}
	return d.Kind == syntax.Fn && t.At(d.B).A != syntax.None
}

// fingerprint hashes a run of nodes, naming children by their distance so that the run may move.
func (z *Summarizer) fingerprint(t *syntax.Tree, first, last syntax.Node) uint64 {
	out := z.encoded[:0]
	for n := first; n <= last; n++ {
		d := t.At(n)
		out = append(out, byte(d.Kind), byte(d.Op), byte(d.Flags), byte(d.Flags>>8))
		if syntax.Ident <= d.Kind && d.Kind <= syntax.NullLit {
			out = append(append(out, t.Text(n)...), 0)
			continue
		}
		z.slots = t.AppendShape(z.slots[:0], n)
		for _, slot := range z.slots {
			out = binary.AppendUvarint(out, uint64(slot))
		}
	}
	z.encoded = out
	return maphash.Bytes(seed, out)
}
