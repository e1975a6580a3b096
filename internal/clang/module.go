package clang

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/internal/cache"
)

// Module is one file of LLVM text, with the symbols that it defines and uses.
type Module struct {
	Name        string // for messages
	Text        []byte
	Key         cache.Key
	Definitions map[string]*Definition
}

// Definition is a function or a global variable.
type Definition struct {
	Exported bool // the linker can satisfy another module's use with it
	Borrowed bool // a copy for inlining; the real one is in another module
	Uses     []string
}

// NewModule indexes LLVM text, which it keeps. Each global and each function head must start a line.
func NewModule(name string, text []byte) *Module {
	m := &Module{Name: name, Text: text, Key: cache.NewKey(string(text)), Definitions: map[string]*Definition{}}
	var function *Definition
	for line := range bytes.Lines(text) {
		switch {
		case line[0] == '}':
			function = nil
		case function != nil:
			function.Uses = appendSymbols(function.Uses, line)
		case bytes.HasPrefix(line, []byte("define ")):
			function = m.define(line, line[len("define "):])
		case line[0] == '@':
			_, rest := cutName(line[1:])
			if rest = bytes.TrimLeft(rest, " ="); !bytes.HasPrefix(rest, []byte("extern")) {
				m.define(line, rest)
			}
		}
	}
	for _, defined := range m.Definitions {
		slices.Sort(defined.Uses)
		defined.Uses = slices.Compact(defined.Uses)
	}
	return m
}

// define records the first symbol of a line as defined in terms of the others.
func (m *Module) define(line, fromLinkage []byte) *Definition {
	symbols := appendSymbols(nil, line)
	defined := &Definition{Uses: symbols[1:]}
	switch linkage, _, _ := bytes.Cut(fromLinkage, []byte(" ")); string(linkage) {
	case "available_externally":
		defined.Borrowed = true
	case "internal", "private", "linkonce_odr": // the optimiser may drop the last, so each user has its own
	default:
		defined.Exported = true
	}
	m.Definitions[symbols[0]] = defined
	return defined
}

// appendSymbols adds each @name of a line that is outside strings and comments.
func appendSymbols(symbols []string, line []byte) []string {
	if bytes.IndexByte(line, '@') < 0 {
		return symbols
	}
	for {
		at := bytes.IndexAny(line, `@";`)
		if at < 0 || line[at] == ';' {
			return symbols
		}
		if line[at] == '"' {
			_, line, _ = bytes.Cut(line[at+1:], []byte(`"`))
			continue
		}
		var name string
		name, line = cutName(line[at+1:])
		symbols = append(symbols, name)
	}
}

// cutName splits off the plain or quoted name at the start of text.
func cutName(text []byte) (name string, rest []byte) {
	if quoted, ok := bytes.CutPrefix(text, []byte(`"`)); ok {
		quoted, rest, _ = bytes.Cut(quoted, []byte(`"`))
		return unescape(string(quoted)), rest
	}
	end := bytes.IndexAny(text, " ,()[]{}<>=\r\n")
	if end < 0 {
		end = len(text)
	}
	return string(text[:end]), text[end:]
}

// unescape decodes the \XX escapes of a quoted name.
func unescape(name string) string {
	before, after, found := strings.Cut(name, `\`)
	if !found || len(after) < 2 {
		return name
	}
	escaped, _ := hex.DecodeString(after[:2])
	return before + string(escaped) + unescape(after[2:])
}
