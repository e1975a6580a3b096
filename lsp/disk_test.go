package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// The client in these tests reports no change of the disk, as Neovim does not.

const mistaken = "let a = nope;\n"

func (e *editor) move(from, to string) {
	e.t.Helper()
	e.check(os.Rename(filepath.Join(e.root, from), filepath.Join(e.root, to)))
}

func (e *editor) declarations(name string) int {
	return len(ask[[]anySymbol](e, protocol.MethodWorkspaceSymbol, object{"query": name}))
}

func TestEveryAtomicSaveIsNoticed(t *testing.T) {
	e := newEditor(t, map[string]string{"util.sfn": mistaken, ".util.sfn.swp": mistaken, ".#util.sfn": library})
	e.expect("util.sfn", "E0014")
	for range 3 {
		e.write("util.sfn.tmp", library)
		e.move("util.sfn.tmp", "util.sfn")
		e.expect("util.sfn", "")
		e.move("util.sfn", "util.sfn~")
		e.write("util.sfn", mistaken)
		e.expect("util.sfn", "E0014")
	}
	equal(t, e.declarations("help"), 0)
}

func TestABranchSwitchEndsInTheNewState(t *testing.T) {
	const files = 300
	e := newEditor(t, nil)
	e.loaded()
	for _, text := range []string{mistaken, library, "fn f() { print(1); }"} {
		for i := range files {
			e.write(fmt.Sprintf("part%d/%d.sfn", i%10, i), text)
		}
	}
	for i := range files {
		e.expect(fmt.Sprintf("part%d/%d.sfn", i%10, i), "E0400")
	}
}

func TestAFolderThatIsFilledAtOnceIsSeenAndThenWatched(t *testing.T) {
	e := newEditor(t, nil)
	e.loaded()
	e.write("a/b/c/new.sfn", mistaken)
	e.expect("a/b/c/new.sfn", "E0014")
	e.write("a/b/c/new.sfn", library)
	e.expect("a/b/c/new.sfn", "")
}

func TestAWriteWithTheSameTimeAndSizeIsNoticed(t *testing.T) {
	for _, settings := range []string{`{"poll": false}`, `{"poll": true}`} {
		e := setup{settings: settings}.start(t, testenv.Folder(t, map[string]string{"a.sfn": mistaken}))
		path := filepath.Join(e.root, "a.sfn")
		before, err := os.Stat(path)
		e.check(err)
		e.write("a.sfn", strings.Replace(mistaken, "nope", "oops", 1))
		e.check(os.Chtimes(path, before.ModTime(), before.ModTime()))
		e.expect("a.sfn", "E0014")
		e.write("a.sfn", strings.Replace(mistaken, "nope", "true", 1))
		e.check(os.Chtimes(path, before.ModTime(), before.ModTime()))
		e.expect("a.sfn", "")
	}
}

func TestARenameOfCaseAloneLeavesOneFile(t *testing.T) {
	e := newEditor(t, map[string]string{"Util.sfn": library + mistaken, "main.sfn": consumer})
	e.expect("Util.sfn", "E0014")
	e.move("Util.sfn", "util.sfn")
	e.expect("Util.sfn", "")
	e.expect("util.sfn", "E0014")
	e.open("main.sfn")
	e.expect("main.sfn", "")
	equal(t, e.declarations("help"), 1)
}

func TestOpeningAndSavingLookAtADiskThatSendsNoEvents(t *testing.T) {
	e := newEditor(t, map[string]string{"util.sfn": library + mistaken, "main.sfn": consumer})
	// A write through a hard link in another folder tells no watcher of this one.
	backDoor := filepath.Join(t.TempDir(), "link")
	e.check(os.Link(filepath.Join(e.root, "util.sfn"), backDoor))
	e.expect("util.sfn", "E0014")

	testenv.WriteFile(t, backDoor, "fn help(n: int) -> int { return n; }")
	e.open("main.sfn")
	e.expect("main.sfn", "E0423")
	testenv.WriteFile(t, backDoor, library)
	e.notify(protocol.MethodTextDocumentDidSave, e.in("main.sfn"))
	e.expect("main.sfn", "")
}
