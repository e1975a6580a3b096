package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/internal/lspclient"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// awaitSome waits until a file has findings.
func (e *editor) awaitSome(name string) []protocol.Diagnostic {
	e.t.Helper()
	published, err := e.Diagnostics(e.ctx, e.uri(name), func(p lspclient.Published) bool { return len(p.Diagnostics) > 0 })
	e.check(err)
	return published.Diagnostics
}

func TestEveryVersionIsAnsweredEvenWithTheSameList(t *testing.T) {
	e := newEditor(t, nil)
	e.openAs("main.sfn", "extern fn puts(text: string) -> i32;\nfn main() { print(1); }\n")
	e.expect("main.sfn", "E0801 E0400")
	e.replace("main.sfn", "main", "main")
	e.expect("main.sfn", "E0801 E0400")
	e.replace("main.sfn", "string", "*u8")
	e.replace("main.sfn", "main()", "main() ![io]")
	e.expect("main.sfn", "")
	if _, err := os.Stat(filepath.Join(e.root, "main.sfn")); err == nil {
		t.Error("the server wrote the buffer to disk")
	}
}

func TestClosedImportersFollowAnUnsavedEdit(t *testing.T) {
	e := newEditor(t, map[string]string{"util.sfn": library, "main.sfn": consumer})
	e.open("util.sfn")
	e.replace("util.sfn", "help()", "help(n: int)")
	e.expect("main.sfn", "E0423")

	// The buffer wins over the disk until it is closed.
	e.write("util.sfn", "fn help() -> string { return \"\"; }\n")
	e.notify(protocol.MethodTextDocumentDidSave, e.in("util.sfn"))
	contains(t, e.hover(e.at("main.sfn", "help()")), "fn help(n: int)")
	e.close("util.sfn")
	e.expect("main.sfn", "E0309")
}

func TestDeletedFilesAreForgottenAndMissingOnesNoticed(t *testing.T) {
	e := newEditor(t, map[string]string{"lib/deep/util.sfn": library + "let a = nope;", "main.sfn": strings.Replace(consumer, "./", "./lib/deep/", 1)})
	e.expect("lib/deep/util.sfn", "E0014")
	e.check(os.Rename(filepath.Join(e.root, "lib"), filepath.Join(e.root, "moved")))
	e.expect("lib/deep/util.sfn", "")
	e.expect("moved/deep/util.sfn", "E0014")
	e.expect("main.sfn", "E0430")

	e.check(os.Remove(filepath.Join(e.root, "moved/deep/util.sfn")))
	e.expect("moved/deep/util.sfn", "")
	equal(t, len(ask[[]anySymbol](e, protocol.MethodWorkspaceSymbol, object{"query": "help"})), 0)
	e.write("lib/deep/util.sfn", library)
	e.expect("main.sfn", "")
}

func TestClosingAFileOutsideTheProjectClearsIt(t *testing.T) {
	e := newEditor(t, map[string]string{"capsule.toml": "[capsule]\nname = \"app\"\n", "tests/wrong.sfn": "let a = nope;"})
	e.open("tests/wrong.sfn")
	e.expect("tests/wrong.sfn", "E0014")
	e.close("tests/wrong.sfn")
	e.expect("tests/wrong.sfn", "")
}

func TestHalfTypedManifestIsReportedOnItself(t *testing.T) {
	const manifest = "[capsule]\nname = \"app\"\n[capabilities]\nrequired = [\"io\"]\n"
	e := newEditor(t, map[string]string{"capsule.toml": manifest, "src/mod.sfn": "fn f() ![net] {}\n"})
	e.expect("src/mod.sfn", "E0403")
	e.open("capsule.toml")
	e.replace("capsule.toml", `"io"]`, "\"net\"]\n[build")
	equal(t, e.awaitSome("capsule.toml")[0].Range.Start.Line, 4)
	e.expect("src/mod.sfn", "")
	equal(t, e.hover(e.at("capsule.toml", "name")), "")
	e.close("capsule.toml")
	e.expect("capsule.toml", "")
	e.expect("src/mod.sfn", "E0403")
}

func TestSettingsChangeWhatIsReported(t *testing.T) {
	root := testenv.Folder(t, map[string]string{
		"app/closed.sfn":                "fn f() { let a = 1; a = 2; }\n",
		"app/main.sfn":                  "import { help } from \"acme/util\";\n",
		"vendor/acme/util/capsule.toml": "[capsule]\nname = \"acme/util\"\n", "vendor/acme/util/src/mod.sfn": library,
	})
	e := setup{}.start(t, filepath.Join(root, "app"))
	warning := string(e.awaitSome("closed.sfn")[0].Code.(protocol.String))
	e.open("main.sfn")
	e.expect("main.sfn", "E0430")

	e.check(e.Configure(e.ctx, object{"capsulePaths": []string{"../vendor"}}))
	e.expect("main.sfn", "")
	e.check(e.Configure(e.ctx, object{"anotherServer": object{}}))
	e.replace("main.sfn", "\n", "\n\n")
	e.expect("main.sfn", "")
	e.check(e.Configure(e.ctx, object{"capsulePaths": []string{"../vendor"}, "allow": []string{warning}}))
	e.expect("closed.sfn", "")
	e.check(e.Configure(e.ctx, object{"sfnd": object{"deny": []string{warning}}}))
	equal(t, e.expect("closed.sfn", warning)[0].Severity, protocol.DiagnosticSeverityError)

	e.check(e.Configure(e.ctx, object{"allow": []string{"W9999"}}))
	e.message(protocol.MethodWindowShowMessage, "W9999")
	e.check(e.Configure(e.ctx, object{"poll": "often"}))
	e.message(protocol.MethodWindowShowMessage, "poll")
}

func TestPollingNoticesChanges(t *testing.T) {
	for name, settings := range map[string]string{"from the start": `{"poll": true}`, "later": ""} {
		t.Run(name, func(t *testing.T) {
			e := setup{settings: settings}.start(t, testenv.Folder(t, map[string]string{"deep/a.sfn": "let a = nope;"}))
			e.expect("deep/a.sfn", "E0014")
			e.check(e.Configure(e.ctx, object{"poll": true, "codeLens": object{"tests": false}}))
			e.message(protocol.MethodWorkspaceInlayHintRefresh, "")
			e.write("deep/a.sfn", "let a = 1;")
			e.expect("deep/a.sfn", "")
		})
	}
}

func TestOlderListsNeverOvertakeNewerOnes(t *testing.T) {
	e := newEditor(t, nil)
	e.openAs("main.sfn", "let a = nope;\n")
	for range 300 {
		e.edit("main.sfn", insertion(0, "\n"))
	}
	var newest int32
	_, err := e.Diagnostics(e.ctx, e.uri("main.sfn"), func(p lspclient.Published) bool {
		if p.Version < newest || int32(p.Diagnostics[0].Range.Start.Line) != p.Version-1 {
			t.Errorf("after version %d came %+v", newest, p)
		}
		newest = p.Version
		return newest == e.versions["main.sfn"]
	})
	e.check(err)
}

func TestHalfTypedCodeIsOneMistake(t *testing.T) {
	for _, broken := range []string{"fn first() {\n    if true {\n}\n", "fn first() {\n    let s = \"open;\n}\n"} {
		e := newEditor(t, map[string]string{"util.sfn": library, "main.sfn": consumer})
		e.open("main.sfn")
		e.openAs("util.sfn", broken+library)
		equal(t, len(e.settled("util.sfn").Diagnostics), 1)
		e.replace("main.sfn", "\n", "\n\n")
		e.expect("main.sfn", "")
		contains(t, e.hover(e.at("main.sfn", "help()")), "fn help() -> int")
	}
}

func TestLoadingShowsProgressOnlyWhereItIsSupported(t *testing.T) {
	files := map[string]string{"z.sfn": "let a = nope;"}
	for i := range 100 {
		files[fmt.Sprint(i, ".sfn")] = library
	}
	root := testenv.Folder(t, files)
	e := setup{}.start(t, root)
	contains(t, e.message(methodStatus, "ready"), `"total":101`)
	e.message(protocol.MethodWindowWorkDoneProgressCreate, "")
	e.message(protocol.MethodProgress, `"begin"`)
	e.message(protocol.MethodProgress, `"end"`)

	plain := setup{capabilities: "{}"}.start(t, root)
	plain.expect("z.sfn", "E0014")
	equal(t, len(plain.Messages()), 0)
}

func TestHintsAreRefreshedWhenAnotherFileChangesThem(t *testing.T) {
	e := newEditor(t, map[string]string{"util.sfn": library, "main.sfn": consumer})
	e.open("main.sfn")
	e.loaded()
	e.write("util.sfn", strings.Replace(library, "int", "i32", 1))
	e.message(protocol.MethodWorkspaceInlayHintRefresh, "")
}
