package ownership

import (
	"strconv"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Reason says why a binding has its kind and owner. Plan.Explain puts it in words.
type Reason struct {
	Cause cause
	At    syntax.Node // where it happens
	What  syntax.Node // the variable, place or function involved
}

type cause uint8

const (
	noCause cause = iota
	plainValue
	neverLeaves
	literal
	parameter
	lent
	lentByOutside
	returned
	thrown
	stored
	captured
	keptByCallee
	passedToUnknown
	converted
	chosen
	madeHere
	reassigned
	outlivesLender
	mayBeOverwritten
	changedElsewhere
	tooManyBindings
	ownsArena
	oracle
)

// In these texts, $ stands for Reason.What and # for the line of Reason.At.
var causeTexts = [...]string{
	plainValue:       "it is a plain value, held in the function's frame",
	neverLeaves:      "it does not outlive its scope",
	literal:          "it is a constant",
	parameter:        "the caller keeps it alive",
	lent:             "$ keeps it alive for as long as it is used",
	lentByOutside:    "it is read from a place that does not change while it is used",
	returned:         "it is returned at line #",
	thrown:           "it is thrown at line #",
	stored:           "it is stored in $ (line #)",
	captured:         "a closure that outlives the scope may capture it (line #)",
	keptByCallee:     "it is passed to $ (line #), which keeps it",
	passedToUnknown:  "it is passed to $ (line #), which may keep it",
	converted:        "it is converted to a type that keeps it (line #)",
	chosen:           "it is the value of a conditional expression (line #)",
	madeHere:         "it is made on the heap at line #",
	reassigned:       "it is assigned new values",
	outlivesLender:   "it outlives $, from which it is assigned (line #)",
	mayBeOverwritten: "the place that it is read from may be overwritten while it is used (line #)",
	changedElsewhere: "a closure or a pointer can change it",
	tooManyBindings:  "more than 63 bindings that hold memory are in scope, so it is not analysed",
	ownsArena:        "the strings that its methods add (line #) lie in its own arena, which is freed with it in one step",
	oracle:           "every value is counted in this build",
}

// Explain says why a binding has its kind and owner, as in "it is returned at line 9".
func (p *Plan) Explain(id BindingID, lines syntax.Lines) string {
	binding, tree := &p.Bindings[id], p.info.Tree
	why := binding.Reason
	text := causeTexts[why.Cause]
	if value := tree.At(tree.Unparen(why.At)); why.Cause == madeHere && value.Kind == syntax.Call {
		text, why.What = "it is the result of $ (line #)", value.A
	}
	text = strings.Replace(text, "#", strconv.Itoa(lines.Line(tree.At(why.At).Start)+1), 1)
	return strings.Replace(text, "$", describe(tree, why.What), 1)
}

func describe(tree *syntax.Tree, n syntax.Node) string {
	const longest = 40
	switch d := tree.At(n); d.Kind {
	case syntax.Let, syntax.Param, syntax.FieldPattern, syntax.PathPattern:
		n = d.A
	case syntax.For:
		return "the array that the loop runs over"
	case syntax.Match:
		return "the value that is matched"
	case syntax.ArrayLit, syntax.Parallel:
		return "an array"
	case syntax.StructLit:
		if n = d.A; n == syntax.None {
			return "a struct"
		}
	}
	if text := tree.Text(n); len(text) <= longest && !strings.ContainsAny(text, "`\r\n") {
		return "`" + text + "`"
	}
	return "another value"
}

func (e Exit) String() string {
	return [...]string{
		EndOfBlock: "at the end of the block", EndOfFunction: "at the end of the function",
		EndOfLoopBody: "at the end of the loop body", EndOfArm: "at the end of the match arm",
		EndOfStatement: "at the end of the statement", AtFailedGuard: "when the guard fails",
		AtReturn: "at `return`", AtBreak: "at `break`", AtContinue: "at `continue`",
		AtPropagation: "when `?` returns", AtAssignment: "when it is assigned",
	}[e]
}

// DropSpan returns the source of a drop: the last character of what ends, or the whole of what leaves or assigns.
func (p *Plan) DropSpan(drop Drop) diagnostics.Span {
	span := p.info.Tree.Span(drop.Site)
	if drop.Exit <= EndOfStatement || drop.Exit == AtPropagation {
		span.Start = max(span.Start+1, span.End) - 1
	}
	return span
}
