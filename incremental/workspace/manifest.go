package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

const (
	capsuleManifest   = "capsule.toml"
	workspaceManifest = "workspace.toml"
	capsuleLock       = "capsule.lock"
	workspaceLock     = "workspace.lock"

	byteOrderMark = "\xef\xbb\xbf"
	// maxSkippedLines bounds the work of reading on after syntax errors.
	maxSkippedLines = 100
)

// Manifest is a TOML file of a project. A broken one still gives the settings
// on its other lines, so a half-typed line does not take the project down.
type Manifest struct {
	Path string
	Text
	// Diagnostics are the findings about this file.
	Diagnostics []diagnostics.Diagnostic

	settings []setting
}

// Value is a string in a manifest.
type Value struct {
	Text string
	Span diagnostics.Span
}

type setting struct {
	key    []string
	span   diagnostics.Span // of the key's last part
	values []Value
	shape  shape
}

type shape uint8

const (
	otherShape shape = iota
	stringShape
	listShape
)

// manifest returns the named manifest of a folder, or nil if it has none.
func (w *Workspace) manifest(dir, name string) *Manifest {
	if w.lacks(dir, name) {
		return nil
	}
	path := child(dir, name)
	found, known := w.manifests[path]
	if known {
		return found
	}
	text, exists := Read(w.embedded, path)
	if content, buffered := w.buffers[path]; buffered {
		text, exists = Text{Content: content}, true
	}
	if exists {
		w.list(dir)
		found = parseManifest(path, text)
	}
	w.manifests[path] = found
	return found
}

func parseManifest(path string, text Text) *Manifest {
	m := &Manifest{Path: path, Text: text}
	if text.Problem != nil {
		m.Diagnostics = append(m.Diagnostics, *text.Problem)
		return m
	}
	if strings.IndexByte(text.Content, 0) >= 0 {
		m.Report(diagnostics.BadManifest, diagnostics.Span{}, "the file is binary or UTF-16: save it as UTF-8")
		return m
	}
	data := []byte(text.Content)
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		copy(data, "   ") // keeps every offset
	}
	m.checkSyntax(data)
	for range maxSkippedLines {
		if m.readSettings(data) {
			break
		}
	}
	return m
}

func (m *Manifest) checkSyntax(data []byte) {
	err := toml.Unmarshal(data, new(map[string]any))
	if err == nil {
		return
	}
	at := 0
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, column := decode.Position()
		for line := range bytes.Lines(data) {
			if row--; row == 0 {
				break
			}
			at += len(line)
		}
		at = min(at+column-1, len(data))
	}
	span := diagnostics.Span{Start: uint32(at), End: uint32(at)}
	m.Report(diagnostics.BadManifest, span, "this is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
}

// readSettings reports whether all of data parsed. If not, it blanks the first
// line of the statement at fault, for another try.
func (m *Manifest) readSettings(data []byte) bool {
	m.settings = nil
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			m.addSetting(table, node)
		} else {
			table, _ = appendKey(nil, node)
		}
	}
	fault, ok := errors.AsType[*unstable.ParserError](parser.Error())
	if !ok {
		return true
	}
	at := min(int(parser.Range(fault.Highlight).Offset), len(data)-1)
	blankLastWords(data, at)
	return false
}

// blankLastWords turns into spaces the last line with text that starts at or before at.
func blankLastWords(data []byte, at int) {
	last := len(bytes.TrimRight(data[:at+1], " \t\r\n"))
	start := bytes.LastIndexByte(data[:last], '\n') + 1
	for i := start; i < len(data) && data[i] != '\n'; i++ {
		data[i] = ' '
	}
}

func (m *Manifest) addSetting(table []string, node *unstable.Node) {
	added := setting{}
	added.key, added.span = appendKey(slices.Clone(table), node)
	switch value := node.Value(); value.Kind {
	case unstable.InlineTable:
		for inner := value.Children(); inner.Next(); {
			m.addSetting(added.key, inner.Node())
		}
		return
	case unstable.String:
		added.shape, added.values = stringShape, []Value{valueOf(value)}
	case unstable.Array:
		added.shape = listShape
		for items := value.Children(); items.Next(); {
			if items.Node().Kind != unstable.String {
				added.shape = otherShape
			}
			added.values = append(added.values, valueOf(items.Node()))
		}
	default:
	}
	m.settings = append(m.settings, added)
}

func appendKey(key []string, node *unstable.Node) ([]string, diagnostics.Span) {
	var last Value
	for parts := node.Key(); parts.Next(); {
		last = valueOf(parts.Node())
		key = append(key, last.Text)
	}
	return key, last.Span
}

func valueOf(node *unstable.Node) Value {
	return Value{string(node.Data), diagnostics.Span{Start: node.Raw.Offset, End: node.Raw.Offset + node.Raw.Length}}
}

// Report adds a finding about the manifest, unless it is there already.
func (m *Manifest) Report(code diagnostics.Code, span diagnostics.Span, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if !slices.ContainsFunc(m.Diagnostics, func(d diagnostics.Diagnostic) bool { return d.Span == span && d.Message == message }) {
		m.Diagnostics = append(m.Diagnostics, diagnostics.Diagnostic{Code: code, Severity: code.Severity(), Span: span, Message: message})
	}
}

func (m *Manifest) lookUp(want shape, described string, key []string) []Value {
	for _, s := range m.settings {
		if !slices.Equal(s.key, key) {
			continue
		}
		if s.shape == want {
			return s.values
		}
		m.Report(diagnostics.BadManifest, s.span, "`%s` must be %s", strings.Join(key, "."), described)
	}
	return nil
}

func (m *Manifest) value(key ...string) Value {
	if values := m.lookUp(stringShape, "a string", key); values != nil {
		return values[0]
	}
	return Value{}
}

func (m *Manifest) list(key ...string) []Value {
	return m.lookUp(listShape, "a list of strings", key)
}

// names returns the keys directly under a table, in the file's order.
func (m *Manifest) names(table ...string) []string {
	var names []string
	for _, s := range m.settings {
		if len(s.key) > len(table) && slices.Equal(s.key[:len(table)], table) && !slices.Contains(names, s.key[len(table)]) {
			names = append(names, s.key[len(table)])
		}
	}
	return names
}

// versions reads a table of `name = "version"`, where a bare name also stands for sfn/<name>.
func (m *Manifest) versions(into map[string]string, table ...string) {
	for _, s := range m.settings {
		if len(s.key) <= len(table) || !slices.Equal(s.key[:len(table)], table) || s.shape != stringShape {
			continue
		}
		name, rest := s.key[len(table)], s.key[len(table)+1:]
		if len(rest) == 0 || slices.Equal(rest, []string{"version"}) {
			into[fullName(name)] = s.values[0].Text
		}
	}
}

func fullName(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return "sfn/" + name
}

func texts(values []Value) []string {
	var all []string
	for _, value := range values {
		all = append(all, value.Text)
	}
	return all
}
