package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

const (
	library  = "fn help() -> int { return 1; }\n"
	consumer = "import { help } from \"./util\";\nfn main() -> int { return help(); }\n"
)

// plainLocation keeps the server's spelling.
type plainLocation struct {
	URI string `json:"uri"`
}

func TestOneFileHasManySpellings(t *testing.T) {
	root := testenv.Folder(t, map[string]string{"a b+c#é/util.sfn": library, "a b+c#é/main.sfn": consumer})
	e := setup{}.start(t, root)
	spelt := "file://" + filepath.ToSlash(root) + "/a%20b+c%23%c3%a9/util.sfn"
	e.openAs(spelt, "\n"+library+"let a = nope;")
	e.expect(spelt, "E0014")
	found := ask[[]plainLocation](e, protocol.MethodTextDocumentDefinition, e.at("a b+c#é/main.sfn", "help()"))
	equal(t, found[0].URI, spelt)
	contains(t, e.hover(with(e.in("a b+c#é/util.sfn"), "position", protocol.Position{Line: 1, Character: 4})), "fn help")
	viaHost := strings.Replace(spelt, "file://", "file://localhost", 1)
	contains(t, e.hover(with(e.in(viaHost), "position", protocol.Position{Line: 1, Character: 4})), "fn help")
}

func TestLocationsStayUnderTheLinkThatWasOpened(t *testing.T) {
	target := testenv.Folder(t, map[string]string{"util.sfn": library + "let a = nope;", "main.sfn": consumer})
	link := filepath.Join(t.TempDir(), "link")
	for name, to := range map[string]string{link: target, filepath.Join(target, "loop"): target, filepath.Join(target, "gone.sfn"): "nowhere"} {
		if err := os.Symlink(to, name); err != nil {
			t.Skip(err)
		}
	}
	e := setup{}.start(t, link)
	e.expect("util.sfn", "E0014")
	e.open("main.sfn")
	equal(t, ask[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, e.at("main.sfn", "help()"))[0].URI, e.uri("util.sfn"))

	// The real path is the same file: its buffer counts, and the findings move to its URI.
	direct := string(uri.File(filepath.Join(target, "util.sfn")))
	e.openAs(direct, "fn other() {}")
	e.expect("util.sfn", "")
	if len(e.awaitSome("main.sfn")) == 0 {
		t.Error("the importer did not see the buffer")
	}
}

func TestVirtualBuffersStandAlone(t *testing.T) {
	e := newEditor(t, map[string]string{"util.sfn": library, "main.sfn": consumer})
	e.open("main.sfn")
	e.openAs("untitled:Untitled-1", "fn main() { print(1); }")
	e.expect("untitled:Untitled-1", "E0400")
	e.askEverything("untitled:Untitled-1", 13)

	revision := "git:" + e.uri("util.sfn").Path() + "?ref=HEAD"
	e.openAs(revision, "fn older() {}")
	e.expect(revision, "")
	e.replace("main.sfn", "\n", "\n\n")
	e.expect("main.sfn", "")
	equal(t, len(ask[[]anySymbol](e, protocol.MethodWorkspaceSymbol, object{"query": "older"})), 0)
	e.close("untitled:Untitled-1")
	e.expect("untitled:Untitled-1", "")
}

func TestFileOutsideTheWorkspaceFindsItsOwnManifest(t *testing.T) {
	root := testenv.Folder(t, map[string]string{
		"capsule.toml": "[capsule]\nname = \"app\"\n[capabilities]\nrequired = [\"io\"]\n",
		"src/util.sfn": library, "src/main.sfn": consumer + "fn f() ![net] {}\n",
	})
	e := setup{params: object{"workspaceFolders": nil, "rootUri": nil}}.start(t, root)
	e.open("src/main.sfn")
	e.expect("src/main.sfn", "E0403")
	contains(t, e.hover(e.at("src/main.sfn", "help()")), "fn help() -> int")
}

func TestWorkspaceFoldersComeAndGo(t *testing.T) {
	root := testenv.Folder(t, map[string]string{"one/a.sfn": "let a = nope;", "two/b.sfn": "let b = nope;"})
	folders := func(name string) []object {
		return []object{{"uri": uri.File(filepath.Join(root, name)), "name": name}}
	}
	e := setup{params: object{"workspaceFolders": nil, "rootUri": uri.File(filepath.Join(root, "one"))}}.start(t, root)
	e.expect("one/a.sfn", "E0014")
	e.notify(protocol.MethodWorkspaceDidChangeWorkspaceFolders, object{"event": object{"added": folders("two")}})
	e.expect("two/b.sfn", "E0014")
	e.notify(protocol.MethodWorkspaceDidChangeWorkspaceFolders, object{"event": object{"removed": folders("one")}})
	e.expect("one/a.sfn", "")
	e.expect("two/b.sfn", "E0014")
}

func TestEmbeddedRuntimeOpensAsAReadOnlyFile(t *testing.T) {
	e := newEditor(t, map[string]string{"main.sfn": "fn main() ![io] { fs.readFile(\"a\"); }"})
	found := ask[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, e.at("main.sfn", "readFile"))[0]
	info, err := os.Stat(found.URI.FsPath())
	e.check(err)
	equal(t, info.Mode().Perm()&0o222, 0)

	copied := string(found.URI)
	e.openAs(copied, e.textAt(found.URI))
	e.expect(copied, "")
	contains(t, e.hover(with(e.in(copied), "position", found.Range.Start)), "fn readFile(")
	e.replace(copied, "readFile", "spoilt")
	e.open("main.sfn")
	e.expect("main.sfn", "")
}
