package lsp

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/bench/twin"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/internal/lspclient"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the property tests")
	scale = flag.Int("scale", 1, "multiplies the rounds of the property tests")
)

// askEverything sends every request about a place, and returns the replies. Only a rename may be refused.
func (e *editor) askEverything(name string, offset uint32) map[string]string {
	e.t.Helper()
	params := e.atOffset(name, offset)
	position := params["position"]
	for key, value := range (object{
		"range": everywhere, "positions": []any{position}, "newName": "renamed", "format": "llvm", "context": object{"includeDeclaration": true},
		"item": object{"uri": e.uri(name), "selectionRange": object{"start": position}}, "query": "a",
	}) {
		params[key] = value
	}
	replies := map[string]string{}
	for _, method := range sortedNames(routes) {
		isQuestion := strings.HasPrefix(method, "textDocument/") || strings.HasPrefix(method, "sfnd/") ||
			strings.HasPrefix(method, "callHierarchy/") || method == protocol.MethodWorkspaceSymbol
		if !isQuestion || strings.Contains(method, "/did") {
			continue
		}
		var reply protocol.LSPAny
		if err := e.Call(e.ctx, method, params, &reply); err != nil {
			if reply = protocol.LSPAny(err.Error()); !strings.Contains(strings.ToLower(method), "rename") || strings.Contains(err.Error(), "internal error") {
				around := e.text(name)[max(offset, 200)-200:]
				e.t.Errorf("%s in %s at %v: %v, near:\n%.400s", method, name, position, err, around)
				return replies
			}
		}
		replies[method] = string(reply)
	}
	return replies
}

// programs lists the single-file programs that the compiler's tests run.
func programs(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(testenv.Root(), "testdata/run/*/*.sfn"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	return convert(paths, func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	})
}

var fragments = []string{"", "", "", ".", "(", ")", "{", "}", "[", "\"", ",", ":", "\n", "é", "${ ", "fn ", "let ", "x", "<", "//", "![", "@", "import { ", "self"}

// slip returns a small random edit, such as a typist makes.
func slip(random *rand.Rand, text string) diagnostics.Edit {
	boundary := func(offset int) uint32 {
		return uint32(len(strings.ToValidUTF8(text[:min(offset, len(text))], "")))
	}
	start := random.IntN(len(text) + 1)
	span := diagnostics.Span{Start: boundary(start), End: boundary(start + random.IntN(3)*random.IntN(12))}
	return diagnostics.Edit{Span: span, Text: fragments[random.IntN(len(fragments))]}
}

func TestEveryRequestSurvivesHalfTypedCode(t *testing.T) {
	random, e := rand.New(rand.NewPCG(*seed, 1)), openCorpus(t)
	for range 40 * *scale {
		name := e.names[random.IntN(len(e.names))].file
		e.open(name)
		for range 4 {
			edit := slip(random, e.text(name))
			e.edit(name, edit)
			e.askEverything(name, edit.Span.Start+uint32(len(edit.Text)))
		}
		e.close(name)
	}
}

// generated writes a workspace of several modules, and returns their names.
func generated(t *testing.T, shape twin.Shape) (root string, names []string) {
	project, err := twin.Sailfin.Write(t.TempDir(), shape, 1500)
	if err != nil {
		t.Fatal(err)
	}
	return project.Root, convert(project.Modules, func(path string) string { return filepath.ToSlash(strings.TrimPrefix(path, project.Root))[1:] })
}

// wander makes random slips and takes most of them back, so that the code stays near to working.
func (e *editor) wander(random *rand.Rand, names []string, edits int) {
	for ; edits > 0; edits -= 2 {
		name := names[random.IntN(len(names))]
		edit, before := slip(random, e.text(name)), e.text(name)
		e.edit(name, edit)
		if e.settled(name); edits%16 == 0 {
			e.hover(e.atOffset(name, edit.Span.Start))
		}
		e.edit(name, diagnostics.Edit{
			Span: diagnostics.Span{Start: edit.Span.Start, End: edit.Span.Start + uint32(len(edit.Text))}, Text: before[edit.Span.Start:edit.Span.End],
		})
		e.settled(name)
	}
}

// agreeWithFresh compares every answer at some random places with those of a new server on the same text.
func (e *editor) agreeWithFresh(t *testing.T, random *rand.Rand, names []string) {
	t.Run("fresh", func(t *testing.T) {
		fresh := setup{}.start(t, e.root)
		for name, text := range e.texts {
			fresh.openAs(name, text)
			fresh.versions[name] = e.versions[name]
			fresh.check(fresh.Edit(fresh.ctx, e.uri(name), e.versions[name]))
		}
		name := names[random.IntN(len(names))]
		words := wordPattern.FindAllStringIndex(e.text(name), -1)
		for range 3 {
			offset := uint32(words[random.IntN(len(words))][0])
			got, want := e.askEverything(name, offset), fresh.askEverything(name, offset)
			for method := range want {
				// Only the long-lived server has a last good IR to show.
				if got[method] != want[method] && !strings.Contains(got[method], `"stale":true`) && !strings.Contains(got[method], "(stale)") {
					t.Fatalf("%s at %s:%d\nkept:  %.2000s\nfresh: %.2000s", method, name, offset, got[method], want[method])
				}
			}
		}
		for name := range e.texts {
			want := fmt.Sprint(fresh.settled(name).Diagnostics)
			_, err := e.Diagnostics(e.ctx, e.uri(name), func(p lspclient.Published) bool { return fmt.Sprint(p.Diagnostics) == want })
			fresh.check(err)
		}
	})
}

var wordPattern = regexp.MustCompile(`[A-Za-z_]\w*`)

func TestAnswersEqualAFreshServers(t *testing.T) {
	root, names := generated(t, twin.Hub)
	random, e := rand.New(rand.NewPCG(*seed, 2)), setup{}.start(t, root)
	for range 8 * *scale {
		name := names[random.IntN(len(names))]
		if _, open := e.texts[name]; !open {
			e.open(name)
		}
		e.edit(name, slip(random, e.text(name)))
		if random.IntN(3) == 0 {
			e.write(name, e.text(name))
		}
		if random.IntN(3) == 0 {
			e.close(name)
		}
		e.agreeWithFresh(t, random, names)
	}
}

func TestMemoryFollowsTheProjectNotTheEdits(t *testing.T) {
	root, names := generated(t, twin.Many)
	random, e := rand.New(rand.NewPCG(*seed, 3)), setup{}.start(t, root)
	for _, name := range names[:3] {
		e.open(name)
	}
	measure := func(edits int) (heap uint64, goroutines int) {
		e.wander(random, names[:3], edits)
		e.askEverything(names[0], 0)
		runtime.GC()
		runtime.GC() // the second empties sync.Pool
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc, runtime.NumGoroutine()
	}
	earlyHeap, earlyGoroutines := measure(1000)
	lateHeap, lateGoroutines := measure(2000 * *scale)
	t.Logf("heap %d then %d bytes; goroutines %d then %d", earlyHeap, lateHeap, earlyGoroutines, lateGoroutines)
	const arenaNoise = 512 << 10 // which workers are idle, and what their slabs last grew to
	if lateHeap > earlyHeap+max(earlyHeap/10, arenaNoise) || lateGoroutines > earlyGoroutines+5 {
		t.Error("the server grew with the number of edits")
	}
	e.agreeWithFresh(t, random, names)
}

func TestRandomRenamesLeaveProgramsClean(t *testing.T) {
	random, e, renamed := rand.New(rand.NewPCG(*seed, 4)), newEditor(t, nil), 0
	for _, program := range programs(t) {
		e.openAs("main.sfn", program)
		before := codes(e.settled("main.sfn"))
		for round := range 6 * *scale {
			// A name that the file has already is the likeliest to collide.
			words := wordPattern.FindAllStringIndex(e.text("main.sfn"), -1)
			from, other := words[random.IntN(len(words))], words[random.IntN(len(words))]
			to := [...]string{fmt.Sprint("Fresh", round), e.text("main.sfn")[other[0]:other[1]]}[round%2]
			var change workspaceChange
			params := with(e.atOffset("main.sfn", uint32(from[0])), "newName", to)
			if e.Call(e.ctx, protocol.MethodTextDocumentRename, params, &change) != nil || len(change.Versioned) == 0 {
				continue
			}
			renamed++
			old := e.text("main.sfn")
			first := change.Versioned[0].Edits[0]
			mentions := func() int {
				return len(ask[[]any](e, protocol.MethodTextDocumentDocumentHighlight, with(e.in("main.sfn"), "position", first.Range.Start)))
			}
			had := mentions()
			e.replace("main.sfn", old, e.results(change)["main.sfn"])
			if first.NewText == to && mentions() != had {
				t.Errorf("renaming %s to %s changed what names mean in:\n%s", old[from[0]:from[1]], to, old)
			}
			if after := e.settled("main.sfn"); codes(after) != before {
				t.Errorf("renaming %s to %s turned %q into %v:\n%s", old[from[0]:from[1]], to, before, after.Diagnostics, differingLines(old, e.text("main.sfn")).Text)
				break
			}
		}
		e.close("main.sfn")
		e.expect("main.sfn", "")
	}
	if renamed < 50 {
		t.Errorf("only %d renames were granted", renamed)
	}
}
