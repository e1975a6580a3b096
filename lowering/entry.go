package lowering

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// The link names of a module's entry points are these, then the module's name. No module's IR depends
// on whether it is the one that a program starts from.
const (
	initialiserPrefix = native.HelperPrefix + "init."
	mainPrefix        = native.HelperPrefix + "main."
	testsPrefix       = native.HelperPrefix + "tests."
)

// testHarness is the runtime's function that runs a module's tests, given the function that runs one.
const testHarness = "sfnd_test_main"

var (
	mainSignature  = native.Signature{Result: native.I64}
	testsSignature = native.Signature{Parameters: []native.Type{native.I64}}
)

// Initialiser returns the link name of the function that computes a module's globals, or "" if it needs none.
func Initialiser(m *native.Module) string { return entryPoint(m, initialiserPrefix) }

func entryPoint(m *native.Module, prefix string) string {
	for _, f := range m.Functions {
		symbol := &m.Symbols[f.Symbol]
		if name := m.Text(symbol.Name); symbol.Linkage == native.Public && bytes.HasPrefix(name, []byte(prefix)) {
			return string(name)
		}
	}
	return ""
}

// Entry returns the module that defines C's main. That starts the runtime, calls the initialisers in
// order, and runs the entry module's `main`, or its tests.
func Entry(entry *native.Module, initialisers []string, test bool) (*native.Module, error) {
	file, prefix, missing := string(entry.Text(entry.File)), mainPrefix, "no `main` function"
	if test {
		prefix, missing = testsPrefix, "no tests"
	}
	start := entryPoint(entry, prefix)
	if start == "" {
		return nil, fmt.Errorf("%s has %s", file, missing)
	}
	b := new(native.Builder)
	b.Reset("start-up")
	span := native.Span{Line: 1}
	program := b.DeclareFunction(native.HelperPrefix+"program", mainSignature)
	b.BeginFunction(program, native.Private, "program", "start-up", span)
	for _, initialiser := range initialisers {
		b.Call(b.DeclareFunction(initialiser, native.Signature{}), 0)
	}
	if test {
		harness := b.DeclareFunction(testHarness, native.Signature{Parameters: []native.Type{native.Ptr}})
		b.Call(harness, 0, b.FunctionAddress(b.DeclareFunction(start, testsSignature)))
		b.Return(b.Int(native.I64, 0))
	} else {
		b.Return(b.Call(b.DeclareFunction(start, mainSignature), 0))
	}
	b.EndFunction()

	main := b.DeclareFunction("main", native.Signature{Parameters: []native.Type{native.I32, native.Ptr}, Result: native.I32})
	b.BeginFunction(main, native.Public, "start", "start-up", span)
	b.Return(b.CallHelper(native.HelperRunMain, 0, b.Parameter(0), b.Parameter(1), b.FunctionAddress(program)))
	b.EndFunction()
	return b.Finish()
}

func (l *Lowerer) testBlock(f *check.Function) native.Symbol {
	name := native.HelperPrefix + "test" + strconv.Itoa(int(f.Node)) + "." + l.info.Module.Name
	return l.b.DeclareFunction(name, native.Signature{})
}

// entryPoints defines the wrapper of `main`, and the function that runs a test or hook by its place in the file.
func (l *Lowerer) entryPoints() {
	var tests []*check.Function
	for _, decl := range l.tree.Decls {
		switch d := l.tree.At(decl); {
		case d.Kind == syntax.Test:
			tests = append(tests, l.info.FunctionOf(decl))
		case d.Kind == syntax.Fn && l.tree.NameText(d.A) == "main" && !l.info.FunctionOf(decl).Template:
			l.wrapMain(l.info.FunctionOf(decl))
		}
	}
	if len(tests) == 0 {
		return
	}
	l.beginEntryPoint(testsPrefix, testsSignature, tests[0].Node)
	cases, end := make([]native.Case, len(tests)), l.b.NewBlock()
	for i := range cases {
		cases[i] = native.Case{Value: int32(i), To: l.b.NewBlock()}
	}
	l.b.Switch(l.b.Parameter(0), cases, end)
	for i, test := range tests {
		l.b.Start(cases[i].To)
		l.b.Call(l.testBlock(test), 0)
		l.b.Jump(end)
	}
	l.b.Start(end)
	l.b.Return(0)
	l.end()
}

// beginEntryPoint opens a function that has no source of its own, next to a declaration.
func (l *Lowerer) beginEntryPoint(prefix string, signature native.Signature, near syntax.Node) {
	l.begin(l.b.DeclareFunction(prefix+l.info.Module.Name, signature), native.Public, "entry", syntax.None, types.Void)
	l.node = near
	l.b.At(l.span(l.tree.At(near).Start, l.tree.At(near).Start))
}

// wrapMain calls `main` with the program's arguments, and makes an exit status of its result.
func (l *Lowerer) wrapMain(f *check.Function) {
	var arguments []native.Value
	texts := types.ArrayOf(types.String)
	for _, t := range f.Type.Args {
		if check.ConversionOf(texts, t) == check.NoConversion {
			return // a function that only happens to be called `main`
		}
	}
	l.beginEntryPoint(mainPrefix, mainSignature, f.Node)
	for _, t := range f.Type.Args {
		arguments = append(arguments, l.borrow(l.convert(owned(l.b.CallHelper(native.HelperArguments, 0), texts), t, syntax.None)))
	}
	status := l.borrow(owned(l.b.Call(l.function(f.Func), l.unwind(), arguments...), f.Type.Elem))
	if l.releaseTemporaries(0); !f.Type.Elem.IsNumber() {
		status = l.b.Int(native.I64, 0)
	}
	l.b.Return(l.b.Convert(native.I64, status))
	l.end()
}
