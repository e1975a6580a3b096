package syntax

import (
	"strings"
	"testing"
)

func TestHabitsGetOneErrorWithAHint(t *testing.T) {
	inBody := func(statement string) string { return "fn f() {\n    " + statement + "\n    g();\n}" }
	for src, want := range map[string]string{
		"<<<<<<< HEAD":                  "conflict",
		"# note":                        "`//`",
		"function f() { }":              "`fn`",
		"pub fn f() { }":                "remove it",
		"impl P { }":                    "inside the `struct`",
		"const A: int = 1;":             "`let`",
		`import a from "./a";`:          "import { name }",
		"fn f(): int { return 1; }":     "`->`",
		inBody("var x = 1;"):            "`let`",
		inBody("x := 1;"):               "`let`",
		inBody("i++;"):                  "`+= 1`",
		inBody("i--;"):                  "`-= 1`",
		inBody("i %= 2;"):               "in full",
		inBody("g(a === b);"):           "`==`",
		inBody("g(C::R);"):              "`.`",
		inBody("g(new P());"):           "Name {",
		inBody("g(`a`);"):               "double quotes",
		inBody("g((x) => x);"):          "lambda",
		inBody("if a and b { }"):        "`&&`",
		inBody("if a { } elif b { }"):   "`else if`",
		inBody("for i in 0..=9 { }"):    "`a..b + 1`",
		inBody("for (i = 0; i; i) { }"): "0..n",
		// A word that only starts or ends like a habit gets no hint.
		"publish f":          "",
		inBody("renew x;"):   "",
		inBody("a android;"): "",
	} {
		found := parse(src).Diagnostics
		if len(found) != 1 || !strings.Contains(found[0].Hint, want) || want == "" && found[0].Hint != "" {
			t.Errorf("%q gives %+v, want one error whose hint has %q", src, found, want)
		}
	}
}
