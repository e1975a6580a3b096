package lowering

import (
	"strconv"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/lowering/native"
	"github.com/sfnd-dev/sfnd/syntax"
)

// runtimeAttributes are the decorators with which the embedded runtime steers code generation.
var runtimeAttributes = map[string]native.Attributes{
	"inline": native.Inline, "noinline": native.NoInline, "cold": native.Cold, "noreturn": native.NoReturn,
}

// variadics gives the fixed parameters of the C functions that take more. Sailfin cannot declare that, yet
// some targets pass the rest differently.
var variadics = map[string]int{
	"open": 2, "openat": 3, "fcntl": 2, "ioctl": 2, "mremap": 4, "syscall": 1, "prctl": 1,
	"printf": 1, "fprintf": 2, "dprintf": 2, "sprintf": 2, "snprintf": 3, "sscanf": 2,
}

func (l *Lowerer) signature(t *types.Type, leading ...native.Type) native.Signature {
	for _, parameter := range t.Args {
		leading = append(leading, l.passed(parameter))
	}
	return native.Signature{Parameters: leading, Result: l.passed(t.Elem)}
}

// function returns the symbol of a named function, method or extern.
func (l *Lowerer) function(f types.Func) native.Symbol {
	if known, ok := l.symbols[f.Symbol]; ok {
		return known
	}
	name, signature := l.describe(f)
	symbol := l.b.DeclareFunction(name, signature)
	if len(f.Args) == 0 {
		l.symbols[f.Symbol] = symbol
	}
	return symbol
}

func (l *Lowerer) describe(f types.Func) (name string, signature native.Signature) {
	name, signature = f.LinkName(), l.signature(f.Type())
	if f.Symbol.Kind == types.ExternFuncSymbol {
		if signature.Attributes = native.Foreign; len(signature.Parameters) >= variadics[name] {
			signature.Fixed = variadics[name]
		}
	} else if f.Symbol.Module.Role == types.EmbeddedRuntime {
		tree := f.Symbol.Tree()
		for _, decorator := range tree.List(tree.At(f.Symbol.Node).D) {
			switch word := tree.NameText(tree.At(decorator).A); word {
			case "helper":
				name = native.HelperPrefix + f.Symbol.Name
			case "export":
				name = f.Symbol.Name
			default:
				signature.Attributes |= runtimeAttributes[word]
			}
		}
	}
	return name, signature
}

// functionByValue returns the variant of a function that gives its struct as fields.
func (l *Lowerer) functionByValue(f types.Func) native.Symbol {
	name, signature := l.describe(f)
	signature.Result = l.stored(f.Type().Elem)
	return l.b.DeclareFunction(name+".value", signature)
}

// defaultArgument returns the function that gives the default value of a parameter.
func (l *Lowerer) defaultArgument(f types.Func, position int) native.Symbol {
	signature := native.Signature{Result: l.passed(f.Type().Args[position])}
	if f.Symbol.Module.Role == types.EmbeddedRuntime {
		signature.Attributes = native.Inline
	}
	return l.b.DeclareFunction(f.LinkName()+".default"+strconv.Itoa(position), signature)
}

// builtin returns a function of builtins.sfn that a construct needs.
func (l *Lowerer) builtin(name string, n syntax.Node) native.Symbol {
	var symbol *types.Symbol
	if builtins := l.info.Module.Env().Builtins; builtins != nil {
		symbol = builtins.Provided(name, types.ValueNames, types.Untracked)
	}
	if symbol == nil {
		l.fail(n, "this without the runtime's %s", name)
	}
	return l.function(types.Func{Symbol: symbol})
}

// methodTable returns the table through which an interface calls a struct's methods.
func (l *Lowerer) methodTable(structType, interfaceType *types.Type) native.Symbol {
	var methods []native.Symbol
	for _, method := range interfaceType.Symbol.Methods() {
		methods = append(methods, l.function(structType.Implementation(method)))
	}
	return l.b.MethodTable("sfnd.table."+structType.Key()+" as "+interfaceType.Key(), l.stored(structType), methods)
}

// linkage says who can see a function. Other modules may inline the runtime's, so it hides nothing.
func (l *Lowerer) linkage(importable bool) native.Linkage {
	switch {
	case l.isInstance:
		return native.Merged
	case importable || l.info.Module.Role == types.EmbeddedRuntime:
		return native.Public
	}
	return native.Private
}
