package lsp

import (
	"errors"
	"strings"
	"sync"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

// compiledCache keeps, for each open file, what requests work out past its check.
type compiledCache struct {
	mu     sync.Mutex
	byPath map[string]*compiled
}

type compiled struct {
	mu        sync.Mutex
	planned   *incremental.Unit
	ownership query.Ownership

	lowered *incremental.Unit
	// module is the last good IR, and text the source that it was made from.
	module *native.Module
	text   string
}

// compiled returns a file's entry, locked. A closed file gets one that is not kept.
func (v *view) compiled(path string) *compiled {
	c := &v.cache
	c.mu.Lock()
	entry := c.byPath[path]
	if entry == nil {
		if entry = new(compiled); v.current().documentAt(path) != nil {
			c.byPath[path] = entry
		}
	}
	c.mu.Unlock()
	entry.mu.Lock()
	return entry
}

func (c *compiledCache) forget(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byPath, path)
}

func (v *view) ownershipOf(src source) (*query.Ownership, error) {
	unit, err := v.snapshot.Unit(src.Path)
	if err != nil {
		return nil, err
	}
	entry := v.compiled(src.Path)
	defer entry.mu.Unlock()
	if entry.planned != unit {
		entry.ownership.Plan(unit.Info, src.lines)
		entry.planned = unit
	}
	return &entry.ownership, nil
}

// lowered is a file's IR, which is stale if the file has had errors since. Its module is nil if there has been none.
type lowered struct {
	module *native.Module
	stale  bool
	drift
}

func (v *view) lower(src source) (lowered, error) {
	unit, err := v.snapshot.Unit(src.Path)
	if err != nil {
		return lowered{}, err
	}
	entry := v.compiled(src.Path)
	defer entry.mu.Unlock()
	if entry.lowered != unit {
		module, err := unit.Native(lowering.Options{})
		if errors.Is(err, incremental.ErrHasErrors) {
			return lowered{entry.module, true, driftBetween(entry.text, src.Text)}, nil
		} else if err != nil {
			return lowered{}, err
		}
		entry.lowered, entry.module, entry.text = unit, module, src.Text
	}
	return lowered{module: entry.module}, nil
}

// drift relates offsets in two texts that are the same from oldEnd in the old one and newEnd in the new.
type drift struct{ oldEnd, newEnd uint32 }

func driftBetween(old, now string) drift {
	edit := differingLines(old, now)
	return drift{edit.Span.End, edit.Span.Start + uint32(len(edit.Text))}
}

// differingLines returns the one edit, made of whole lines, that turns old into now.
func differingLines(old, now string) diagnostics.Edit {
	start, oldEnd, newEnd := 0, len(old), len(now)
	for start < min(oldEnd, newEnd) && old[start] == now[start] {
		start++
	}
	for start < min(oldEnd, newEnd) && old[oldEnd-1] == now[newEnd-1] {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	start = strings.LastIndexByte(old[:start], '\n') + 1
	rest, _, _ := strings.Cut(old[oldEnd:], "\n")
	if oldEnd+len(rest) < len(old) {
		rest += "\n"
	}
	return diagnostics.Edit{Span: diagnostics.Span{Start: uint32(start), End: uint32(oldEnd + len(rest))}, Text: now[start : newEnd+len(rest)]}
}

func (d drift) forward(offset uint32) uint32 {
	if offset >= d.oldEnd {
		return offset - d.oldEnd + d.newEnd
	}
	return min(offset, d.newEnd)
}

func (d drift) backward(offset uint32) uint32 { return drift{d.newEnd, d.oldEnd}.forward(offset) }
