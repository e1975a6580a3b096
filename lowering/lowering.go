// Package lowering turns a checked module into native IR, by the module's ownership plan.
//
// What checks clean, lowers. Lowering never makes up a value or drops a statement: a gap is an error.
package lowering

import (
	"fmt"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/ownership"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Options adjust lowering.
type Options struct {
	CountEverything bool // as in ownership.Options
	Debug           bool // name variables and their scopes for debuggers
}

// Lowerer lowers one module at a time, and reuses its memory. The zero value is ready.
type Lowerer struct {
	b       native.Builder
	planner ownership.Planner
	options Options

	types      map[*types.Type]native.Type
	symbols    map[*types.Symbol]native.Symbol
	constants  map[*types.Symbol]constant
	ownLines   syntax.Lines
	lineTables map[*syntax.Tree]syntax.Lines

	// The module, or the generic instance, that is being lowered.
	info       *check.Info
	tree       *syntax.Tree
	plan       *ownership.Plan
	lines      syntax.Lines
	line       int // of the latest span
	file       string
	isInstance bool
	variables  []place // by binding
	pointees   map[syntax.Node][]ownership.BindingID
	thunks     []func()

	body
}

// A gap is something that checked clean and that lowering has no rule for.
type gap struct{ error }

func reportGap(err *error) {
	switch failure := recover().(type) {
	case nil:
	case gap:
		*err = failure.error
	default:
		panic(failure)
	}
}

// Lower returns the IR of a module that has no errors. The result is valid until the next call.
func (l *Lowerer) Lower(info *check.Info, options Options) (module *native.Module, err error) {
	defer reportGap(&err)
	l.reset(info, options)
	l.enter(info, false)
	l.ownTypes()
	l.globals()
	l.functions()
	l.entryPoints()
	for _, instance := range info.Instances {
		l.enter(instance, true)
		l.functions()
	}
	return l.b.Finish()
}

// Bytes is the memory that the last module's plan and IR took.
func (l *Lowerer) Bytes() int { return l.planner.Bytes() + l.b.Size() }

func (l *Lowerer) reset(info *check.Info, options Options) {
	if l.types == nil {
		l.types, l.symbols = map[*types.Type]native.Type{}, map[*types.Symbol]native.Symbol{}
		l.constants, l.lineTables = map[*types.Symbol]constant{}, map[*syntax.Tree]syntax.Lines{}
		l.pointees = map[syntax.Node][]ownership.BindingID{}
	}
	clear(l.types)
	clear(l.symbols)
	clear(l.constants)
	clear(l.lineTables)
	l.b.Reset(info.Module.Path)
	l.b.Instructions = slices.Grow(l.b.Instructions, len(info.Tree.Nodes)*3/4) // or a huge module's are copied many times
	l.options, l.thunks = options, nil
	l.ownLines = syntax.AppendLines(l.ownLines[:0], info.Tree.Source)
	l.lineTables[info.Tree] = l.ownLines
}

func (l *Lowerer) enter(info *check.Info, isInstance bool) {
	l.info, l.tree, l.isInstance, l.file = info, info.Tree, isInstance, info.Module.Path
	if isInstance {
		l.file = info.Functions[0].Func.Symbol.Module.Path
	}
	if l.lines = l.lineTables[l.tree]; l.lines == nil {
		l.lines = syntax.AppendLines(nil, l.tree.Source)
		l.lineTables[l.tree] = l.lines
	}
	l.plan = l.planner.Plan(info, ownership.Options{CountEverything: l.options.CountEverything})
	l.variables = append(l.variables[:0], make([]place, len(l.plan.Bindings))...)
	clear(l.pointees)
	for id := range l.plan.Bindings {
		if binding := &l.plan.Bindings[id]; binding.Symbol == nil && binding.Owned && l.tree.Kind(binding.Node).IsExpression() {
			l.pointees[binding.Function] = append(l.pointees[binding.Function], ownership.BindingID(id))
		}
	}
}

func (l *Lowerer) span(start, end uint32) native.Span {
	// Nearly every span starts on the line of the last one, or on the next.
	for line := l.line; line <= l.line+1 && line+1 < len(l.lines); line++ {
		if l.lines[line] <= start && start < l.lines[line+1] {
			l.line = line
			return native.Span{Start: start, End: end, Line: uint32(line) + 1}
		}
	}
	l.line = l.lines.Line(start)
	return native.Span{Start: start, End: end, Line: uint32(l.line) + 1}
}

func (l *Lowerer) spanOf(n syntax.Node) native.Span {
	d := l.tree.At(n)
	return l.span(d.Start, d.End)
}

// at makes n the source of the instructions that follow.
func (l *Lowerer) at(n syntax.Node) { l.b.At(l.spanOf(n)) }

// position spells where a node starts, as compilers do.
func (l *Lowerer) position(n syntax.Node) string {
	start := l.tree.At(n).Start
	line := l.lines.Line(start)
	return fmt.Sprintf("%s:%d:%d", l.file, line+1, start-l.lines[line]+1)
}

func (l *Lowerer) fail(n syntax.Node, format string, arguments ...any) {
	panic(gap{fmt.Errorf("%s: internal error: cannot lower %s", l.position(n), fmt.Sprintf(format, arguments...))})
}

// stop ends the program with a panic of the given kind.
func (l *Lowerer) stop(kind, message string) {
	l.b.CallHelper(native.HelperPanic, 0, l.b.String(kind), l.b.String(message))
}
