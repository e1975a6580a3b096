package lsp

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func rangeOf(line, start, end uint32) protocol.Range {
	return protocol.Range{Start: protocol.Position{Line: line, Character: start}, End: protocol.Position{Line: line, Character: end}}
}

func TestColumnsFollowTheNegotiatedEncoding(t *testing.T) {
	const source = "fn f() -> int { let s = \"é漢😀\"; return nope; }\n"
	for _, test := range []struct {
		offered, chosen string
		column, width   uint32 // of `nope`, and of the string
	}{{``, "utf-16", 39, 6}, {`"latin-1", "utf-8"`, "utf-8", 44, 11}, {`"utf-32", "utf-16"`, "utf-32", 38, 5}} {
		t.Run(test.chosen, func(t *testing.T) {
			e := setup{capabilities: `{"general": {"positionEncodings": [` + test.offered + `]}}`}.start(t, t.TempDir())
			equal(t, string(e.offered.PositionEncoding), test.chosen)
			e.openAs("main.sfn", source)
			equal(t, e.expect("main.sfn", "E0014")[0].Range, rangeOf(0, test.column, test.column+4))
			tokens := ask[protocol.SemanticTokens](e, protocol.MethodTextDocumentSemanticTokensRange, with(e.in("main.sfn"), "range", rangeOf(0, 24, 25)))
			equal(t, tokens.Data[2], test.width)

			e.versions["main.sfn"]++
			e.check(e.Edit(e.ctx, e.uri("main.sfn"), 2, protocol.TextEdit{Range: rangeOf(0, test.column, test.column+4), NewText: "1234"}))
			e.expect("main.sfn", "")
			ir := ask[irResult](e, methodIR, with(e.in("main.sfn"), "format", "native"))
			equal(t, ir.Mappings[len(ir.Mappings)-1].Range.Start.Character, test.column-uint32(len("return ")))
		})
	}
}

func mixedText(random *rand.Rand) (text string) {
	pieces := []string{"a", "abcdefghij", "é", "漢", "😀", "\n", "\r\n", "\r", "\t", "\uFEFF"}
	for range random.IntN(30) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

func TestMapperAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	widths := map[encoding]func(rune) int{utf8Columns: utf8.RuneLen, utf16Columns: utf16.RuneLen, utf32Columns: func(rune) int { return 1 }}
	for range 300 {
		text := mixedText(random)
		for unit, width := range widths {
			m, want := newMapper(text, unit), protocol.Position{}
			for offset, r := range text + "x" {
				if r == '\n' && strings.HasSuffix(text[:offset], "\r") {
					continue
				}
				equal(t, m.position(uint32(offset)), want)
				for inside := range width(r) {
					equal(t, m.offset(protocol.Position{Line: want.Line, Character: want.Character + uint32(inside)}), uint32(offset))
				}
				if want.Character += uint32(width(r)); r == '\n' || r == '\r' {
					equal(t, m.offset(protocol.Position{Line: want.Line, Character: 9999}), uint32(offset))
					want = protocol.Position{Line: want.Line + 1}
				}
			}
		}
	}
}

func TestEditedMapperEqualsANewOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, unit := range []encoding{utf8Columns, utf16Columns, utf32Columns} {
		m := newMapper("", unit)
		for range 3000 {
			somewhere := func() protocol.Position {
				return protocol.Position{Line: random.Uint32N(uint32(len(m.lines)) + 1), Character: random.Uint32N(8)}
			}
			m = m.edited(m.span(protocol.Range{Start: somewhere(), End: somewhere()}), mixedText(random))
			if want := newMapper(m.text, unit); !slices.Equal(m.lines, want.lines) || !slices.Equal(m.wide, want.wide) {
				t.Fatalf("got %+v, want %+v", m, want)
			}
		}
	}
}

func TestLineEndingsAreKept(t *testing.T) {
	for _, ending := range []string{"\r\n", "\r"} {
		e := newEditor(t, map[string]string{"util.sfn": "fn help() {}\n"})
		e.openAs("main.sfn", strings.ReplaceAll("/* two\nlines */\n\nfn main( ) {\nhelp();\n  help();\n}\n", "\n", ending))
		equal(t, e.expect("main.sfn", "E0420 E0420")[0].Range, rangeOf(4, 0, 4))
		fix := ask[[]struct {
			Edit workspaceChange `json:"edit"`
		}](e, protocol.MethodTextDocumentCodeAction, with(e.in("main.sfn"), "range", rangeOf(4, 0, 0)))[0]
		equal(t, strings.ReplaceAll(e.results(fix.Edit)["main.sfn"], ending, "|"), `/* two|lines */||import { help } from "./util";||fn main( ) {|help();|  help();|}|`)
		edits := ask[[]protocol.TextEdit](e, protocol.MethodTextDocumentFormatting, e.in("main.sfn"))
		equal(t, strings.ReplaceAll(e.applied(e.text("main.sfn"), edits), ending, "|"), "/* two|lines */|fn main() {|    help();|    help();|}|")
		equal(t, len(edits), 4)
	}
}

func TestByteOrderMarkIsAColumnOnlyInTheEditorsCopy(t *testing.T) {
	const source = "fn f() { nope; }\n"
	e := newEditor(t, map[string]string{"main.sfn": byteOrderMark + source})
	equal(t, e.expect("main.sfn", "E0014")[0].Range, rangeOf(0, 9, 13))
	e.openAs("main.sfn", byteOrderMark+source)
	equal(t, e.expect("main.sfn", "E0014")[0].Range, rangeOf(0, 10, 14))
	e.replace("main.sfn", byteOrderMark, "")
	equal(t, e.expect("main.sfn", "E0014")[0].Range, rangeOf(0, 9, 13))
}

func TestPositionsPastTheEndAreClamped(t *testing.T) {
	e := newEditor(t, nil)
	e.openAs("main.sfn", "let last = 1;\nlet copy = last")
	contains(t, e.hover(with(e.in("main.sfn"), "position", protocol.Position{Line: 1, Character: 500})), "let last: int")
	contains(t, e.hover(with(e.in("main.sfn"), "position", protocol.Position{Line: 500})), "let last: int")
	e.openAs("empty.sfn", "")
	equal(t, e.hover(with(e.in("empty.sfn"), "position", protocol.Position{Line: 3, Character: 3})), "")
	e.expect("empty.sfn", "")
}

func TestChangesInOneNotificationApplyInOrder(t *testing.T) {
	e := newEditor(t, nil)
	e.openAs("main.sfn", "junk")
	e.versions["main.sfn"] = 7
	e.notify(protocol.MethodTextDocumentDidChange, object{
		"textDocument": object{"uri": e.uri("main.sfn"), "version": 7},
		"contentChanges": []object{
			{"text": "let a = 1;"},
			{"range": rangeOf(0, 0, 0), "text": "\n\n"},
			{"range": rangeOf(2, 8, 9), "text": `"one"`},
			{"range": object{"start": object{"line": -1, "character": 0}, "end": object{"line": 0, "character": -5}}, "text": "// Kept."},
			{"range": protocol.Range{Start: protocol.Position{Line: 1}, End: protocol.Position{Line: 2}}, "text": ""},
		},
	})
	e.expect("main.sfn", "")
	equal(t, e.hover(with(e.in("main.sfn"), "position", protocol.Position{Line: 1, Character: 4})), "let a: string = \"one\"\nKept.")
}

func TestEachRequestSeesExactlyTheEditsBeforeIt(t *testing.T) {
	const rounds = 500
	w := startWire(t, t.TempDir())
	w.initialize()
	w.send(`"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1","version":1,"text":""}}`)
	go func() {
		for i := range rounds {
			w.send(fmt.Sprintf(`"method":"textDocument/didChange","params":{"textDocument":{"uri":"untitled:1","version":%d},"contentChanges":[{"text":"let a = %d;"}]}`, 3*i+2, i))
			w.send(fmt.Sprintf(`"id":%d,"method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:1"},"position":{"line":0,"character":4}}`, i))
		}
	}()
	for range rounds {
		reply := w.reply()
		contains(t, string(reply.Result), fmt.Sprintf(`"let a: int = %s"`, reply.ID))
	}
}

func TestDeepAndHugeFilesCostOnlyThemselves(t *testing.T) {
	const size = 50_000
	files := map[string]string{
		"nested.sfn": "fn f() -> int { return " + strings.Repeat("(", size) + "1" + strings.Repeat(")", size) + "; }",
		"chain.sfn":  "fn f(n: int) -> int { return n" + strings.Repeat(" + n", size) + "; } // é",
		"ifs.sfn":    "fn f(n: int) { " + strings.Repeat("if n == 1 {} else ", size/10) + "{} }",
		"binary.sfn": "\x7fELF\x00\x00\x01",
	}
	e := setup{}.start(t, testenv.Folder(t, files))
	for name, findings := range map[string]int{"nested.sfn": 1, "chain.sfn": 0, "ifs.sfn": 0, "binary.sfn": 1} {
		e.open(name)
		equal(t, len(e.settled(name).Diagnostics), findings)
		e.askEverything(name, uint32(min(len(files[name]), 29)))
	}
}
