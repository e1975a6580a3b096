package syntax

import "strings"

// habits are spellings from other languages. Each is known by the text on the two sides of
// the token where parsing fails: `before` ends the tokens consumed, and one of `at` follows.
var habits = []struct{ before, at, hint string }{
	{"", "<<<<<<< ======= >>>>>>>", "this is a merge conflict marker"},
	{"", "#", "a comment starts with `//`, and a decorator with `@`"},
	{"", "`", "write a string in double quotes; `${x}` works inside them"},
	{"", "function func def", "a function starts with `fn`"},
	{"", "class", "write `struct`, with the methods among its fields"},
	{"", "impl", "methods go inside the `struct`, after its fields"},
	{"", "trait", "write `interface`"},
	{"", "pub public private", "remove it: other modules can import every top-level name"},
	{"", "use require", importHint},
	{"import", "", importHint},
	{"", "var const static", bindingHint},
	{"var", "", bindingHint},
	{"const", "", bindingHint},
	{"", ":=", bindingHint},
	{"", "::", "write `.`, as in `Shape.Circle`"},
	{"new", "", "build a value with `Name { field: value }`"},
	{"for", "(", "write `for i in 0..n { ... }` or `for item in items { ... }`"},
	{"switch", "", "write `match value { pattern => ... }`"},
	{"elif", "", "write `else if`"},
	{"", "and or", logicHint},
	{"not", "", logicHint},
	{"+", "+", "there is no `++`; write `+= 1`"},
	{"--", "; )", "there is no `--`; write `-= 1`"},
	{"==", "=", "write `==`"},
	{"!=", "=", "write `!=`"},
	{"%", "=", assignmentHint},
	{"&", "=", assignmentHint},
	{"|", "=", assignmentHint},
	{"^", "=", assignmentHint},
	{"<<", "=", assignmentHint},
	{">>", "=", assignmentHint},
	{"..", "=", "a range leaves out its end, so write `a..b + 1`"},
	{"", "~", "there is no `~`; write `x ^ -1`"},
	{"", "=>", "a lambda is written `fn (x: int) => x + 1`"},
}

const (
	importHint     = "write `import { name } from \"./module\";`"
	logicHint      = "the logical operators are `&&`, `||` and `!`"
	bindingHint    = "declare a variable with `let` or `let mut`"
	assignmentHint = "only `+ - * /` combine with `=`, so write the assignment out in full"
)

// habitHint says what Sailfin writes instead, if the current token fails because of a habit.
func (p *parser) habitHint(expected string) string {
	before, rest := p.src[:p.previous], p.src[p.Start:]
	if p.Kind == Colon && expected == "`{`" && strings.HasSuffix(before, ")") {
		return "a result type follows `->`"
	}
	for _, habit := range habits {
		head, follows := strings.CutSuffix(before, habit.before)
		if !follows || joins(head, habit.before) {
			continue
		}
		for at := range strings.SplitSeq(habit.at, " ") {
			if tail, starts := strings.CutPrefix(rest, at); starts && !joins(at, tail) {
				return habit.hint
			}
		}
	}
	return ""
}

// joins reports whether one word would span the end of left and the start of right.
func joins(left, right string) bool {
	return left != "" && right != "" && IsWordByte(left[len(left)-1]) && IsWordByte(right[0])
}
