package lsp

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/bench/twin"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/syntax"
)

var corpus = flag.String("corpus", "", "a `folder` of real code to try definitions, renames and half-typed code on, in place of our test programs; it is only read")

// sampleCode copies the programs that the compiler's tests run, and a workspace whose files import each other.
func sampleCode(t *testing.T) string {
	root, _ := generated(t, twin.Many)
	if err := os.CopyFS(filepath.Join(root, "programs"), os.DirFS(filepath.Join(testenv.Root(), "testdata/run"))); err != nil {
		t.Fatal(err)
	}
	return root
}

// written is a name in a file.
type written struct {
	file, text string
	offset     uint32
}

// project is real code, with an editor on it and an engine of its own to judge by.
type project struct {
	*editor
	judge *incremental.Engine
	// names has the identifiers that some Sailfin source could declare.
	names []written
}

func openCorpus(t *testing.T) project {
	root := workspace.Canonical(cmp.Or(*corpus, sampleCode(t)))
	p := project{editor: setup{}.start(t, root), judge: incremental.New(incremental.Options{Folders: []string{root}})}
	snapshot := p.judge.Snapshot()
	defer snapshot.Release()
	for _, f := range snapshot.Inputs() {
		unit, err := snapshot.Unit(f.Path)
		p.check(err)
		for _, n := range declarableNames(unit.Info) {
			p.names = append(p.names, written{filepath.ToSlash(f.Path[len(root)+1:]), unit.Tree.Text(n), unit.Tree.At(n).Start})
		}
	}
	return p
}

// declarableNames leaves out what the language itself defines, and members that are found only at run time.
func declarableNames(in *check.Info) (names []syntax.Node) {
	tree, builtIn := in.Tree, map[syntax.Node]bool{}
	for n := syntax.Node(len(tree.Nodes) - 1); n > syntax.None; n-- { // parents first
		switch d := tree.At(n); d.Kind {
		case syntax.Ident:
			if !builtIn[n] && tree.Text(n) != "_" && tree.Text(n) != "" {
				names = append(names, n)
			}
		case syntax.NamedType:
			builtIn[d.A] = types.Primitives[tree.Text(d.A)] != nil || slices.Contains([]string{"Self", "null", "opaque"}, tree.Text(d.A))
		case syntax.Effects:
			for _, effect := range tree.List(d.A) {
				builtIn[effect] = true
			}
		case syntax.Test:
			builtIn[d.A] = true
		case syntax.Decorator:
			builtIn[d.A] = slices.Contains([]string{"decorator", "logExecution", "trace", "tag"}, tree.Text(d.A))
		case syntax.Member:
			builtIn[d.B] = in.AccessOf(n) == check.DynamicAccess ||
				in.SymbolOf(d.B) == nil && slices.Contains([]string{"length", "push", "variant", "tag", "toString"}, tree.Text(d.B))
		}
	}
	return names
}

func TestDefinitionAnswersForRealCode(t *testing.T) {
	p := openCorpus(t)
	mappers, missed, aliased, misses := map[string]*mapper{}, map[string]written{}, 0, 0
	positions := func(path string) *mapper {
		if mappers[path] == nil {
			text, err := os.ReadFile(path)
			p.check(err)
			mappers[path] = newMapper(string(text), p.encoding)
		}
		return mappers[path]
	}
	asked := 0
	for stride := range slices.Chunk(p.names, 1+len(p.names)/(5000**scale)) {
		name := stride[0]
		asked++
		if _, open := p.texts[name.file]; !open {
			for other := range p.texts {
				p.close(other)
			}
			p.open(name.file)
		}
		position := positions(filepath.Join(p.root, name.file)).position(name.offset)
		found := ask[[]protocol.Location](p.editor, protocol.MethodTextDocumentDefinition, with(p.in(name.file), "position", position))
		if len(found) == 0 {
			misses++
			missed[name.text] = name
			continue
		}
		// A namespace is declared by a whole file.
		target := positions(found[0].URI.FsPath())
		if span := target.span(found[0].Range); span.End > 0 && target.text[span.Start:span.End] != name.text {
			if aliased++; !strings.Contains(p.text(name.file), " as "+name.text) {
				t.Logf("%v leads to %s", name, p.showLocation(found[0]))
			}
		}
	}
	t.Logf("asked about %d of %d names: %d have no answer, and %d lead to another spelling", asked, len(p.names), misses, aliased)
	for _, name := range slices.Sorted(maps.Keys(missed)) {
		t.Log("no answer:", missed[name])
	}
	if asked < 1000 || misses+aliased > asked/200 {
		t.Error("too few names were answered")
	}
}

// findings counts the judge's errors and warnings by file and code, with some texts in place of those on disk.
func (p project) findings(texts map[string]string) map[string]int {
	for name, text := range texts {
		p.judge.SetBuffer(filepath.Join(p.root, name), text)
		defer p.judge.CloseBuffer(filepath.Join(p.root, name))
	}
	snapshot := p.judge.Snapshot()
	defer snapshot.Release()
	_, err := snapshot.Refresh(p.ctx, incremental.Pass{})
	p.check(err)
	counts := map[string]int{}
	for _, f := range snapshot.Reported() {
		for _, finding := range f.Diagnostics() {
			if finding.Severity != diagnostics.Hint {
				counts[fmt.Sprint(f.Path, " ", finding.Code)]++
			}
		}
	}
	return counts
}

func TestRenamesLeaveRealCodeClean(t *testing.T) {
	p, random := openCorpus(t), rand.New(rand.NewPCG(*seed, 5))
	distinct := slices.SortedStableFunc(slices.Values(p.names), func(a, b written) int { return strings.Compare(a.text, b.text) })
	distinct = slices.CompactFunc(distinct, func(a, b written) bool { return a.text == b.text })
	before, refused, edited := p.findings(nil), 0, 0
	for granted := 0; granted < 200**scale; {
		// Every other turn gives a rare name the same chance as a common one.
		names := [...][]written{p.names, distinct}[granted%2]
		name := names[random.IntN(len(names))]
		var change workspaceChange
		if err := p.Call(p.ctx, protocol.MethodTextDocumentRename, with(p.atOffset(name.file, name.offset), "newName", name.text+"_renamed"), &change); err != nil {
			if refused++; name.text != "self" && !strings.Contains(err.Error(), "outside the workspace") {
				t.Logf("%v: %v", name, err)
			}
			if refused > 50+granted {
				t.Fatal("most renames are refused")
			}
			continue
		}
		texts := p.results(change)
		granted, edited = granted+1, edited+len(texts)
		if !strings.Contains(texts[name.file], name.text+"_renamed") {
			t.Errorf("renaming %v did not change it", name)
		}
		for finding, count := range p.findings(texts) {
			if count > before[finding] {
				t.Errorf("renaming %v gave %s", name, finding)
			}
		}
	}
	t.Logf("%d renames edited %d files, and %d more were refused", 200**scale, edited, refused)
}
