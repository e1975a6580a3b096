// Package progen generates well-typed Sailfin programs that stress the memory model with aliasing,
// closures, throws, tasks and methods that mutate.
//
// Every program ends soon, has no data race, never panics and builds no cycle of references. So all
// builds of one must print the same, and whatever it leaves allocated is a leak.
package progen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Heading starts the line that a batch prints before each program's output. The seed follows it.
const Heading = "program "

// Batch returns files, by name, whose main.sfn runs the programs of count consecutive seeds.
// One link then serves them all.
func Batch(first uint64, count int) map[string]string {
	files := map[string]string{}
	var imports, calls strings.Builder
	for seed := first; seed < first+uint64(count); seed++ {
		files[fmt.Sprintf("p%d.sfn", seed)] = Program(seed)
		fmt.Fprintf(&imports, "import { run as run%[1]d } from \"./p%[1]d\";\n", seed)
		fmt.Fprintf(&calls, "    print(\"%s%d\");\n    run%[2]d();\n", Heading, seed)
	}
	files["main.sfn"] = imports.String() + "\nfn main() ![io] {\n" + calls.String() + "}\n"
	return files
}

// support is in every program. `note` folds what a program observes into a number that it prints.
const support = `let mut digest: int = 0;

fn note(text: string) {
    for i in 0..text.length {
        digest = (digest * 31 + char_code(text[i])) % 1000000007;
    }
}

fn pick<T>(first: boolean, a: T, b: T) -> T {
    if first {
        return a;
    }
    return b;
}

interface Described {
    fn describe(self) -> string;
}
`

// Program returns a module that defines `fn run() ![io]`.
func Program(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), shows: map[*valueType]string{}}
	g.types = []*valueType{intType, stringType}
	g.declarations.WriteString(support)
	for range 2 + g.IntN(3) {
		g.declareTypes()
	}
	g.declareGlobal()
	for range 2 + g.IntN(3) {
		g.declarations.WriteString("\n" + g.function(nil) + "\n")
	}
	run := g.run()
	return g.declarations.String() + "\n" + run + "\n"
}

type generator struct {
	*rand.Rand
	context
	declarations strings.Builder
	types        []*valueType
	functions    []function
	globals      []place
	shows        map[*valueType]string
	names        int
	cost         int // an upper estimate of the statements that the current function runs
}

// context says what may be written at the current point.
type context struct {
	variables []place
	result    *valueType // nil where `return` is not allowed
	fallible  bool       // the result is wrapped in a Result
	nesting   int
	turns     int // how often this point can run for each call
	inLoop    bool
	inLambda  bool // calling closures here could make their cost compound
	readOnly  bool // other tasks may be running
}

// function is a function or method that later code may call.
type function struct {
	name       string
	receiver   *valueType
	parameters []*valueType
	result     *valueType
	fallible   bool
	cost       int
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func choose[T any](g *generator, options []T) T { return options[g.IntN(len(options))] }

// firstOf tries the options in random order, and returns the first text that one of them gives.
func (g *generator) firstOf(options ...func() string) string {
	for _, i := range g.Perm(len(options)) {
		if text := options[i](); text != "" {
			return text
		}
	}
	return ""
}

// enter starts a scope, and returns the function that ends it.
func (g *generator) enter(variables ...place) (leave func()) {
	outer := g.context
	g.variables = append(slices.Clip(g.variables), variables...)
	return func() { g.context = outer }
}

func braced(lines ...string) string {
	return "{\n    " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n    ") + "\n}"
}

func (g *generator) declareGlobal() {
	g.context = context{readOnly: true}
	t := g.anyType()
	global := place{text: g.name("global"), valueType: t, assignable: true}
	declaration := fmt.Sprintf("\nlet mut %s: %s = %s;\n", global.text, t.text, g.construct(t, 0))
	g.declarations.WriteString(declaration)
	g.globals = append(g.globals, global)
}

// function writes a function, or a method of receiver.
func (g *generator) function(receiver *valueType) string {
	f := function{name: g.name("f"), receiver: receiver, result: g.anyType(), fallible: g.oneIn(5)}
	g.context, g.cost = context{result: f.result, fallible: f.fallible, turns: 1}, 0
	var parameters []string
	if receiver != nil {
		parameters = append(parameters, "self")
		g.variables = append(g.variables, place{text: "self", valueType: receiver})
	}
	for range 1 + g.IntN(3) {
		parameter := place{text: g.name("p"), valueType: g.anyType()}
		parameters = append(parameters, parameter.text+": "+parameter.valueType.text)
		f.parameters = append(f.parameters, parameter.valueType)
		g.variables = append(g.variables, parameter)
	}
	result := f.result.text
	if f.fallible {
		result = "Result<" + result + ", string>"
	}
	body := braced(append(g.statements(2+g.IntN(4)), g.returnStatement())...)
	f.cost = g.cost
	g.functions = append(g.functions, f)
	return fmt.Sprintf("fn %s(%s) -> %s %s", f.name, strings.Join(parameters, ", "), result, body)
}

// run writes the entry point. Its variables outlive several steps that may each throw.
func (g *generator) run() string {
	g.context, g.cost = context{turns: 1, readOnly: true}, 0
	var lines []string
	for range 4 {
		lines = append(lines, g.let())
	}
	g.readOnly = false
	for range 3 {
		leave := g.enter()
		step := g.statements(4)
		shown := choose(g, g.variables)
		step = append(step, "print("+g.show(shown.valueType, shown.text)+");")
		leave()
		lines = append(lines, "try "+braced(step...)+" catch (thrown) "+braced("print(thrown);"))
	}
	return "fn run() ![io] " + braced(append(lines, "print(digest);")...)
}
