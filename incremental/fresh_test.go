package incremental

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/syntax"
)

var (
	seeds = flag.Int("seeds", 6, "how many sequences of changes to compare with fresh runs")
	edits = flag.Int("edits", 2000, "how many edits the test of memory makes")
)

// An editor makes random changes to a project, as a person and their tools do.
type editor struct {
	*project
	random   *rand.Rand
	original map[string]string
	disk     map[string]string
	open     map[string]string
	history  []string
}

func newEditor(t *testing.T, seed int) *editor {
	archive, err := txtar.ParseFile("testdata/workspace.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return &editor{newProject(t, files), rand.New(rand.NewPCG(uint64(seed), 0)), files, maps.Clone(files), map[string]string{}, nil}
}

func pick[T any](e *editor, items []T) T { return items[e.random.IntN(len(items))] }

func (e *editor) text(name string) string {
	if text, ok := e.open[name]; ok {
		return text
	}
	return e.disk[name]
}

// rewrites mostly keep the code valid, so that there is IR to compare.
var rewrites = [][2]string{
	{"int", "float"}, {"int", "i32"}, {"i32", "i64"}, {"10", "11"}, {"10", "2.5"}, {"1", "7"}, {"\n", "\n\n"}, {"\n", "\r\n"}, {"\n", " // é\n"},
	{"{\n", "{\n    let _ = [\"a\" + 1];\n"}, {"{\n", "{\n    print(1);\n"}, {"{\n", "{\n    let n = 1;\n    n = 2;\n"},
	{"    total: int;", "    label: string?;\n    total: int;"}, {"    left: T;\n    right: T;", "    right: T;\n    left: T;"},
	{"Shape {\n    Square", "Shape {\n    Dot,\n    Square"}, {" ![io]", ""}, {") {", ") ![io] {"}, {") -> int {", ") -> int ![clock] {"},
	{"world", "there"}, {"\nfn ", "\nfn added() {}\nfn "}, {"\nfn ", "\nfn print(x: any) {}\nfn "}, {"tally", "talley"}, {"Pair", "Pear"},
	{"./pair", "./shape"}, {"./helper", "../src/main"}, {"import", "export"}, {"\"io\"", "\"net\""}, {"acme/shapes", "acme/forms"}, {"\"app\", ", ""},
	{"binary", "runtime"}, {"[capsule]", "[toolchain]\nsfn = \"9.0.0\"\n[capsule]"}, {"\"app\"\n", "\"renamed\"\n"},
}

func (e *editor) mutate(text string) string {
	at := e.random.IntN(len(text) + 1)
	switch e.random.IntN(8) {
	case 0:
		return text[:at] + pick(e, []string{"{", "}", "\"", "(", ";", ".", "x", " ", "/*", "\n", "fn "}) + text[at:]
	case 1:
		return text[:at] + text[min(len(text), at+1+e.random.IntN(12)):]
	case 2:
		lines := strings.SplitAfter(text, "\n")
		i := e.random.IntN(len(lines))
		return strings.Join(slices.Replace(lines, i, i+1, pick(e, []string{"", lines[i] + lines[i]})), "")
	}
	for range 20 {
		rewrite := pick(e, rewrites)
		if found := regexp.MustCompile(regexp.QuoteMeta(rewrite[0])).FindAllStringIndex(text, -1); found != nil {
			place := pick(e, found)
			return text[:place[0]] + rewrite[1] + text[place[1]:]
		}
	}
	return text
}

func (e *editor) note(format string, args ...any) {
	e.history = append(e.history[max(len(e.history)-8, 0):], fmt.Sprintf(format, args...))
}

func (e *editor) save(name, text string) {
	e.note("save %s:\n%s", name, text)
	e.disk[name] = text
	e.write(name, text)
}

func (e *editor) typeText(name, text string) {
	e.note("type in %s:\n%s", name, text)
	e.open[name] = text
	e.SetBuffer(e.path(name), text)
}

func (e *editor) close(name string) {
	e.note("close %s", name)
	delete(e.open, name)
	e.CloseBuffer(e.path(name))
}

// move renames a file or a folder, or deletes it if to is "". Only the two paths are touched, as a watcher would report.
func (e *editor) move(from, to string) {
	if _, err := os.Stat(e.path(from)); err != nil {
		return
	}
	e.note("move %s to %q", from, to)
	if to == "" {
		e.remove(from)
	} else if os.MkdirAll(filepath.Dir(e.path(to)), 0o777) != nil || os.Rename(e.path(from), e.path(to)) != nil {
		return
	} else {
		e.Touch(e.path(from), e.path(to))
	}
	for name, text := range maps.Clone(e.disk) {
		if rest, ok := strings.CutPrefix(name+"/", from+"/"); ok {
			if delete(e.disk, name); to != "" {
				e.disk[path.Join(to, rest)] = text
			}
		}
	}
}

// repair undoes everything, since a workspace that only decays soon has nothing left to compare.
func (e *editor) repair() {
	for _, name := range slices.Sorted(maps.Keys(e.disk)) {
		if _, ok := e.original[name]; !ok {
			e.move(name, "")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.original)) {
		if e.disk[name] != e.original[name] {
			e.save(name, e.original[name])
		}
		if text, ok := e.open[name]; ok && text != e.original[name] {
			e.typeText(name, e.original[name])
		}
	}
}

func (e *editor) change() {
	name := pick(e, slices.Sorted(maps.Keys(e.original)))
	switch n := e.random.IntN(40); {
	case n < 17:
		e.typeText(name, e.mutate(e.text(name)))
	case n < 25:
		e.save(name, e.mutate(e.text(name)))
	case n < 29:
		e.close(name)
	case n < 30:
		e.move(name, "")
	case n < 31:
		e.move(name, strings.Replace(name, ".sfn", pick(e, []string{"/mod.sfn", "2.sfn"}), 1))
	case n < 32 && path.Dir(name) != ".":
		e.move(path.Dir(name), pick(e, []string{"", path.Dir(name) + "2"}))
	default:
		e.repair()
	}
}

// keystroke does what the language server does before it refreshes, and returns the open files' findings.
func (e *editor) keystroke() map[string]string {
	s := e.Snapshot()
	defer s.Release()
	findings := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(e.open)) {
		f, err := s.Diagnose(e.path(name))
		e.must(err)
		if r := f.result.Load(); f.IsSource() {
			findings[f.Path] = fmt.Sprintf("%+v", r.diagnostics)
		}
	}
	return findings
}

// answers is everything that a user can ask of a project.
func (p *project) answers() string {
	p.refresh()
	s := p.Snapshot()
	defer s.Release()
	var out strings.Builder
	for _, f := range s.Reported() {
		fmt.Fprintf(&out, "== %s\n", p.name(f.Path))
		for _, finding := range f.Diagnostics() {
			fmt.Fprintf(&out, "%+v\n", finding)
		}
		out.WriteString(p.ir[f.Path])
		if _, open := p.buffers[f.Path]; open && f.IsSource() {
			unit, err := s.Unit(f.Path)
			p.must(err)
			out.WriteString(hovers(unit))
		}
	}
	return out.String()
}

// hovers is what an editor shows for each name of a module.
func hovers(unit *Unit) string {
	var out strings.Builder
	var ownership query.Ownership
	ownership.Plan(unit.Info, syntax.AppendLines(nil, unit.Text))
	for _, node := range unit.Tree.Nodes {
		if node.Kind != syntax.Ident {
			continue
		}
		if hover := query.HoverAt(unit.Info, node.Start); hover != nil {
			if hover.Symbol != nil && hover.Symbol.IsLocal() {
				hover.Add("", ownership.Summary(node.Start)...)
			}
			fmt.Fprintln(&out, hover.Span, hover.Blocks)
			for _, declared := range query.Declarations(unit.Info, node.Start) {
				fmt.Fprintln(&out, declared.Module.Path, declared.Span)
			}
		}
	}
	return out.String()
}

func (e *editor) compareWithFresh(quick map[string]string) {
	e.t.Helper()
	fresh := openProject(e.t, e.root)
	for name, text := range e.open {
		fresh.SetBuffer(e.path(name), text)
	}
	got, want := e.answers(), fresh.answers()
	for path, findings := range quick {
		got, want = got+findings+"\n", want+fmt.Sprintf("%+v\n", fresh.files[path].result.Load().diagnostics)
	}
	if got != want {
		e.t.Fatalf("after\n%s\n%s", strings.Join(e.history, "\n"), diff.Diff("incremental", []byte(got), "fresh", []byte(want)))
	}
}

func TestIncrementalEqualsFresh(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			e := newEditor(t, seed)
			if e.refresh(); e.codes() != "app/tests/store_test.sfn:W0210" {
				t.Fatalf("the workspace starts with %s", e.codes())
			}
			for range 40 {
				var quick map[string]string
				for range 1 + e.random.IntN(3) {
					e.change()
					quick = e.keystroke()
				}
				e.compareWithFresh(quick)
			}
		})
	}
}

func TestMemoryFollowsTheProjectAndNotTheEdits(t *testing.T) {
	e := newEditor(t, 1)
	heapAfter := func(count int) uint64 {
		for i := range count {
			e.change()
			e.SetBuffer(fmt.Sprint("untitled:", i), fmt.Sprintf("fn name%d() { }", e.random.Uint64()))
			e.keystroke()
			if i%4 == 0 {
				e.refresh()
			}
			e.CloseBuffer(fmt.Sprint("untitled:", i))
		}
		e.compareWithFresh(nil)
		e.repair()
		for name, text := range e.original {
			e.typeText(name, text)
		}
		e.refresh()
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	early := heapAfter(1000)
	late := heapAfter(*edits - 1000)
	t.Logf("the heap holds %d KiB after 1,000 edits and %d KiB after %d", early>>10, late>>10, *edits)
	if late > early+early/10 {
		t.Error("memory grew by more than a tenth")
	}
	runtime.KeepAlive(e)
}
