// Package fuzz holds the fuzz targets of the compiler, and a mutator that keeps programs nearly right.
// Random bytes seldom get past the parser, and almost never past the checker.
package fuzz

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

var (
	typeForms = []string{
		"int", "u8", "i32", "u64", "f32", "f16", "float", "boolean", "string", "any", "void", "%s?", "%s[]", "*%s", "%s | string", "%s | int | null",
		"fn(%s) -> int", "fn() -> %s", "Result<%s, string>", "Affine<%s>", "Task<%s>", "Channel<%s>",
		"i8", "usize", "bf16", "null", "Error", "Self", "Display", "Linear<%s>", "(%s)?[]", "(%s | float)?", "*fn(%s) -> void", "Result<void, %s>",
	}
	expressionForms = []string{
		"0", "-1", "1.5", "true", "null", `""`, "[]", "[%s]", "[%s][0]", "(%s)", "-%s", "!%s", "&%s", "*%s", "%s?", "%s.length", "%s[0]", "%s()", "%s.variant",
		"%s.toString()", `"${%s}"`, `("" + %s)`, "(%[1]s == %[1]s)", "(%[1]s + %[1]s)", "(%[1]s < %[1]s)", "(%s << 1)", "(%s == null)", "(%s is string)",
		"(true ? %[1]s : %[1]s)", "(false ? %s : null)", "(%s as int)", "(%s as u8)", "(%s as float)", "(%s as string)", "(%s as any)", "(%s as *u8)",
		"(fn() => %s)()", "await %s", "spawn %s", "(0..%s)", "[%s].map(fn(x) => x)[0]", "(%[1]s = %[1]s)",
		"(%[1]s += %[1]s)", "(%[1]s %% %[1]s)", "(%[1]s && %[1]s)", "(%s is null)", "(%s as f16)", "(%s as *int)", "(&%s as i64)", "%s.tag", "%s.value", "{ value: %s }",
		"Result.Ok { value: %s }", "[%s, null]", "[%s, 1.5]", "[[], [%s]]", "[%s].push(null)", "[%[1]s].reduce(%[1]s, fn(a, b) => b)", "(%[1]s..%[1]s..%[1]s)",
		"(await spawn fn() -> any { return %s; })", "parallel [fn() => %s]", "channel(%s)", "(fn(x) => x)(%s)", "(fn() { return %s; })()", "print(%s)", "Error { message: %s }",
	}
	statementForms = []string{
		"", "%[1]s %[1]s", "{ %s }", "if true { %s }", "loop { %s break; }", "for _ in 0..2 { %s continue; }", "routine { %s }", "unsafe { %s }",
		"try { %s } catch (e) { print(e); }", "try { %s } finally { }", "try { } finally { %s }", `try { throw "x"; } catch (e) { %s }`,
		"let later = fn() { %s };", "await spawn fn() -> int { %s return 0; };", "fn nested() ![io] { %s }", "return; %s", `throw "x"; %s`, "match 1 { _ => { %s } }",
		"while true { %s }", "with 1 { %s }", "try { return; } finally { %s }", "loop { try { break; } finally { %s } }", "fn generic<T>(t: T) ![io] { %s } generic(1);",
		`match "a" { "b" => { } other if other == "a" => { %s } }`, "let unset: string; %s", "let mut open = []; %s", "let mut nothing = null; %s",
	}
)

// Mutate changes one type, expression or statement of text: it wraps it, or puts another of its sort in its place.
func Mutate(text string, random *rand.Rand) string {
	var tree syntax.Tree
	tree.Parse(text)
	var types, expressions, statements []syntax.Node
	var children []syntax.Node
	for i, d := range tree.Nodes {
		n := syntax.Node(i)
		switch {
		case d.Kind.IsType():
			types = append(types, n)
		case d.Kind == syntax.Block:
			statements = append(statements, tree.List(d.A)...)
		case d.Kind.IsExpression() || d.Kind == syntax.FieldInit || syntax.Let <= d.Kind && d.Kind <= syntax.ExprStmt:
			children = tree.AppendChildren(children[:0], n)
			for j, child := range children {
				isName := j == 0 && (d.Kind == syntax.Let || d.Kind == syntax.For || d.Kind == syntax.FieldInit) || j == 1 && d.Kind == syntax.Member
				if tree.Kind(child).IsExpression() && !isName {
					expressions = append(expressions, child)
				}
			}
		}
	}
	sort := random.IntN(4)
	nodes := [...][]syntax.Node{types, statements, expressions, expressions}[sort]
	forms := [...][]string{typeForms, statementForms, expressionForms, expressionForms}[sort]
	if len(nodes) == 0 {
		return text
	}
	at := random.IntN(len(nodes))
	// A neighbour is likelier than a far node to make sense here.
	replacement := tree.Text(nodes[min(max(at+random.IntN(17)-8, 0), len(nodes)-1)])
	if random.IntN(3) > 0 {
		if replacement = forms[random.IntN(len(forms))]; strings.Contains(replacement, "%") {
			replacement = fmt.Sprintf(replacement, tree.Text(nodes[at]))
		}
	}
	return diagnostics.Edit{Span: tree.Span(nodes[at]), Text: replacement}.Apply(text)
}
