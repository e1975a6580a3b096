package lsp

import (
	"regexp"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/query"
)

// render writes blocks in the format that the client prefers.
func (kinds markupKinds) render(blocks ...query.Block) *protocol.MarkupContent {
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText}
	texts, separator := convert(blocks, func(block query.Block) string { return block.Text }), "\n"
	if kinds.prefersMarkdown() {
		content.Kind, texts, separator = protocol.MarkupKindMarkdown, convert(blocks, markdown), "\n\n"
	}
	content.Value = strings.ToValidUTF8(strings.Join(texts, separator), "\uFFFD")
	return content
}

// documentation renders a doc comment, or returns nil if it is empty.
func (kinds markupKinds) documentation(doc string) protocol.InlayHintTooltip {
	switch {
	case doc == "":
		return nil
	case kinds.prefersMarkdown():
		return kinds.render(query.Block{Text: doc})
	}
	return protocol.String(strings.ToValidUTF8(doc, "\uFFFD"))
}

var (
	// A code span, which is kept; or a mark that could mean something inside a line, or at its start.
	inlineMarks = regexp.MustCompile("`[^`]+`|[`\\\\*\\[\\]<>&~|$]|\\b_+|_+\\b")
	lineMarks   = regexp.MustCompile(`^\d*[-+=#.)]`)
)

// markdown keeps users' text as text: of their marks only `code` has its meaning, so no comment can show an image or a link.
func markdown(block query.Block) string {
	if block.Language != "" {
		fence := "```"
		for strings.Contains(block.Text, fence) {
			fence += "`"
		}
		return fence + block.Language + "\n" + block.Text + "\n" + fence
	}
	lines := strings.Split(block.Text, "\n")
	for i, line := range lines {
		text := strings.TrimLeft(line, " \t")
		indentation := strings.Repeat("\u00a0", len(line)-len(text))
		text = inlineMarks.ReplaceAllStringFunc(text, func(marks string) string {
			if len(marks) > 1 && marks[0] == '`' {
				return marks
			}
			return strings.Repeat(`\`+marks[:1], len(marks))
		})
		lines[i] = indentation + lineMarks.ReplaceAllStringFunc(text, func(start string) string {
			return start[:len(start)-1] + `\` + start[len(start)-1:]
		})
	}
	return strings.Join(lines, "  \n")
}
