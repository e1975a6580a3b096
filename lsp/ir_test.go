package lsp

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

const twoFunctions = "fn first(n: int) -> int {\n    return n * 111;\n}\n\nfn second(n: int) -> int {\n    return n * 222;\n}\n"

// sourceLine returns the source line of the IR line that holds part.
func (result irResult) sourceLine(part string) int {
	for _, mapping := range result.Mappings {
		if strings.Contains(lines(result.Text)[mapping.Line], part) {
			return int(mapping.Range.Start.Line)
		}
	}
	return -1
}

func TestIRFollowsUnsavedTextAndOutlivesErrors(t *testing.T) {
	e := newEditor(t, nil)
	e.openAs("main.sfn", twoFunctions+"junk")
	whole := with(e.in("main.sfn"), "format", "llvm")
	none := ask[irResult](e, methodIR, whole)
	equal(t, none.Stale, true)
	contains(t, none.Text, "errors")

	e.replace("main.sfn", "junk", "")
	module := ask[irResult](e, methodIR, whole)
	equal(t, module.Stale, false)
	equal(t, module.sourceLine("111"), 1)
	equal(t, module.sourceLine("222"), 5)
	contains(t, module.Text, "as compiled by sfnd")

	e.replace("main.sfn", "111;", "111;\n\n\n    oops(")
	stale := ask[irResult](e, methodIR, with(e.at("main.sfn", "222"), "format", "native"))
	equal(t, stale.Stale, true)
	equal(t, stale.sourceLine("222"), 8)
	equal(t, strings.Contains(stale.Text, " 111"), false)
	contains(t, ask[[]protocol.CodeLens](e, protocol.MethodTextDocumentCodeLens, e.in("main.sfn"))[1].Command.Title, "stale")

	e.replace("main.sfn", "oops(", "")
	e.replace("main.sfn", "222", "333")
	e.check(testenv.VerifyIR(t, []byte(ask[irResult](e, methodIR, whole).Text)))
	equal(t, ask[irResult](e, methodIR, whole).sourceLine("333"), 8)
}

func (e *editor) execute(command protocol.Command) error {
	return e.Call(e.ctx, protocol.MethodWorkspaceExecuteCommand, object{"command": command.Command, "arguments": command.Arguments}, nil)
}

func TestIRReachesAnEditorWithNoPlugIn(t *testing.T) {
	e := newEditor(t, nil)
	e.openAs("main.sfn", twoFunctions)
	actions := ask[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction, with(e.in("main.sfn"), "range", rangeOf(5, 4, 4)))
	e.check(e.execute(actions[0].Command))
	var shown protocol.ShowDocumentParams
	e.check(protocol.Unmarshal([]byte(e.message(protocol.MethodWindowShowDocument, ".ll")), &shown))
	contains(t, e.textAt(shown.URI), "222")

	e.edit("main.sfn", insertion(0, strings.Repeat("\n", 9)))
	e.replace("main.sfn", "222", "333")
	for !strings.Contains(e.textAt(shown.URI), " 333") {
		e.check(e.ctx.Err())
		time.Sleep(time.Millisecond)
	}
	equal(t, strings.Contains(e.textAt(shown.URI), " 111"), false)

	plain := setup{capabilities: "{}"}.start(t, e.root)
	plain.openAs("main.sfn", twoFunctions)
	plain.check(plain.execute(actions[1].Command))
	plain.message(protocol.MethodWindowShowMessage, "main.sfn.ir")
}

func TestLensRunsOneTest(t *testing.T) {
	testenv.Clang(t)
	const tests = "test \"-sum\" { assert 1 + 1 == 2; }\n\ntest \"-sum, wrong\" { assert 1 + 1 == 3; }\n"
	root := testenv.Folder(t, map[string]string{"sum_test.sfn": tests})
	e := setup{executable: testenv.Sfnd(t), settings: `{"codeLens": {"costs": false}, "capsulePaths": ["absent"]}`}.start(t, root)
	e.open("sum_test.sfn")
	lenses := ask[[]protocol.CodeLens](e, protocol.MethodTextDocumentCodeLens, e.in("sum_test.sfn"))
	e.check(e.execute(lenses[0].Command))
	contains(t, e.message(protocol.MethodWindowShowMessage, "1 passed"), `"type":3`)
	e.check(e.execute(lenses[1].Command))
	contains(t, e.message(protocol.MethodWindowShowMessage, "1 failed"), `"type":1`, "sum_test.sfn:3")

	e.replace("sum_test.sfn", "3", "2")
	contains(t, fmt.Sprint(e.execute(lenses[1].Command)), "save sum_test.sfn first")
}
