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

// Batch returns one module that runs the programs of count consecutive seeds, so that one build serves them all.
func Batch(first uint64, count int) string {
	var programs, calls strings.Builder
	for seed := first; seed < first+uint64(count); seed++ {
		programs.WriteString(program(seed))
		fmt.Fprintf(&calls, "    print(\"%s%d\");\n    run_%[2]d();\n", Heading, seed)
	}
	return support + programs.String() + "\nfn main() ![io] {\n" + calls.String() + "}\n"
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

struct Cell<T> {
    mut a: T;
}

interface Described {
    fn describe(self) -> string;
}
`

// program returns declarations whose names all end in the seed, the last of them `fn run_SEED() ![io]`.
// Programs are small and call all their functions, since compiling one costs far more than running it.
func program(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed, shows: map[*valueType]string{}}
	g.types = []*valueType{intType, stringType}
	for range 1 + g.IntN(2) {
		g.declareTypes()
	}
	if g.oneIn(2) {
		g.declareGlobal()
	}
	g.declarations.WriteString("\n" + g.function(nil) + "\n")
	run := g.run()
	return g.declarations.String() + "\n" + run + "\n"
}

type generator struct {
	*rand.Rand
	context
	seed         uint64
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
	return fmt.Sprintf("%s%d_%d", prefix, g.names, g.seed)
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
	for range 1 + g.IntN(2) {
		parameter := place{text: g.name("p"), valueType: g.anyType()}
		parameters = append(parameters, parameter.text+": "+parameter.valueType.text)
		f.parameters = append(f.parameters, parameter.valueType)
		g.variables = append(g.variables, parameter)
	}
	result := f.result.text
	if f.fallible {
		result = "Result<" + result + ", string>"
	}
	lines := append(g.fill(), g.statements(2+g.IntN(2))...)
	body := braced(append(lines, g.returnStatement())...)
	f.cost = g.cost
	g.functions = append(g.functions, f)
	return fmt.Sprintf("fn %s(%s) -> %s %s", f.name, strings.Join(parameters, ", "), result, body)
}

// run writes the entry point. Its variables outlive one step for each function, which may throw.
func (g *generator) run() string {
	g.context, g.cost = context{turns: 1, readOnly: true}, 0
	lines := []string{"digest = 0;", g.let()}
	for _, f := range g.functions {
		if f.receiver != nil {
			lines = append(lines, g.letOf(f.receiver))
		}
	}
	g.readOnly = false
	for _, f := range g.functions {
		leave := g.enter()
		step := []string{g.callStatementOf(f)}
		result := g.variables[len(g.variables)-1]
		step = append(step, g.statements(1)...)
		step = append(step, g.note(result.valueType, result.text))
		leave()
		lines = append(lines, "try "+braced(step...)+" catch (thrown) "+braced("print(thrown);"))
	}
	for _, v := range slices.Concat(g.globals, g.variables) {
		lines = append(lines, "print("+g.show(v.valueType, v.text)+");")
	}
	return fmt.Sprintf("fn run_%d() ![io] %s", g.seed, braced(append(lines, "print(digest);")...))
}
