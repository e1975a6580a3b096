package llvm

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

const awkward = "a \"b\" $c\\\n;@é\x00"

func verify(t *testing.T, text []byte) {
	t.Helper()
	command := testenv.Command(t, testenv.Clang(t).Path, "-x", "ir", "-", "-Wno-override-module", "-fverify-intermediate-code", "-Werror", "-c", "-o", os.DevNull)
	command.Stdin = bytes.NewReader(text)
	if result := testenv.Capture(t, command); result.Exit != 0 {
		t.Fatalf("%.3000s", result.Stderr)
	}
}

func finish(t *testing.T, b *native.Builder) *native.Module {
	t.Helper()
	m, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func begin(b *native.Builder, name string, signature native.Signature) native.Symbol {
	symbol := b.DeclareFunction(name, signature)
	b.BeginFunction(symbol, native.Public, name, string(b.Text(b.File)), native.Span{End: 100, Line: 1})
	return symbol
}

func everyKindOfType(b *native.Builder) []native.Type {
	node, _ := b.DeclareType(native.KindStruct, "Node of "+awkward[:8], "Node")
	unit, _ := b.DeclareType(native.KindEnum, "Unit", "Unit")
	choice, _ := b.DeclareType(native.KindEnum, "Choice", "Choice")
	b.DefineStruct(node, []native.FieldSpec{{Name: "name", Type: native.String}, {Name: "next", Type: b.OptionalOf(b.RefTo(node))}})
	b.DefineEnum(unit, []native.VariantSpec{{Name: "Only"}})
	b.DefineEnum(choice, []native.VariantSpec{{Name: "None"}, {Name: "Some", Fields: []native.FieldSpec{{Name: "node", Type: node}}}})
	types := []native.Type{node, unit, choice, b.RefTo(node), b.ArrayOf(node), b.OptionalOf(native.U8), b.OptionalOf(choice)}
	for t := native.Void; t <= native.Object; t++ {
		types = append(types, t)
	}
	return types
}

// everyInstruction applies to each type every instruction that takes any type.
func everyInstruction(b *native.Builder) {
	b.Reset(awkward[:len(awkward)-1])
	for i, t := range everyKindOfType(b) {
		global := b.DeclareGlobal(fmt.Sprint("global", i), t, native.ThreadLocal)
		b.DefineGlobal(global, native.Public, 0)
		self := begin(b, fmt.Sprint("use ", i), native.Signature{Parameters: []native.Type{t, native.I64}, Result: t})
		v, n, slot, pad := b.Parameter(0), b.Parameter(1), b.Slot(t, "local"), b.NewBlock()
		b.Store(slot, b.Retain(v))
		b.Variable("parameter", slot, t)
		b.EndParameters()
		b.Variable("local", b.AddressOf(v), t)
		b.EndScope(0)
		b.Store(b.Address(b.New(t, native.Placement(i%3))), b.Select(b.IsNull(b.Some(v)), b.Unwrap(b.Some(v)), b.Zero(t)))
		b.Release(b.SwapShared(b.SymbolAddress(global), b.LoadShared(t, b.SymbolAddress(global))))
		array := b.NewArray(t, v)
		b.Push(array, b.Load(t, b.ElementAddress(array, n, native.Run{Counter: n, Start: n, End: n})))
		b.DropElements(b.NewStackArray(t, v))
		b.IsSole(b.New(t, native.Heap))
		b.PushSovereign(b.NewArray(native.String), b.String(""))
		b.ShareInto(b.HoldElements(array), v)
		text := b.Append(b.Concat(native.Arena, b.String(awkward), v), v, b.Length(array))
		b.CheckNull(b.ByteAt(text, n))
		b.Is(b.Box(v), t)
		b.CallClosure(t, b.FunctionValue(self), pad, v, n)
		b.CallPointer(t, b.FunctionAddress(self), pad, v, n)
		b.CallMethod(t, b.Zero(native.Interface), 0, pad, v)
		b.Return(b.Call(self, pad, b.Unbox(t, b.Zero(native.Any)), n))
		b.Start(pad)
		b.Drop(slot, t)
		b.Resume()
		b.EndFunction()
	}
	for t := native.I8; t <= native.F64; t++ {
		begin(b, fmt.Sprint("number", t), native.Signature{Parameters: []native.Type{t}})
		v := b.Negate(b.Parameter(0))
		for op := native.OpAdd; op <= native.OpGreaterEqual; op++ {
			if t.IsInteger() || op < native.OpAnd || op > native.OpShiftRight {
				b.Binary(op, v, v)
			}
		}
		for to := native.Bool; to <= native.Ptr; to++ {
			b.Convert(t, b.Convert(to, v))
		}
		b.Return(0)
		b.EndFunction()
	}
}

func TestEveryInstructionVerifies(t *testing.T) {
	var b native.Builder
	var e Emitter
	everyInstruction(&b)
	m := finish(t, &b)
	plain := e.Append(nil, m, Options{})
	verify(t, plain)
	verify(t, e.Append(nil, m, Options{Debug: true, Sanitizer: "address", Heap: "check", Directory: awkward}))
	if !bytes.Equal(plain, e.Append(nil, m, Options{})) {
		t.Error("a reused emitter wrote different text")
	}
}

func TestSupportNamesOnlyWhatExists(t *testing.T) {
	for _, r := range supportRoutines {
		for _, h := range r.helpers {
			if int(h) >= len(native.Helpers) {
				t.Errorf("%s uses a name that is neither a routine nor a helper", r.name)
			}
		}
	}
}

func TestInlineFunctionsAreCopied(t *testing.T) {
	var library, user native.Builder
	signature := native.Signature{Result: native.String, Attributes: native.Inline}
	library.Reset("library.sfn")
	begin(&library, "greeting", signature)
	library.Return(library.String("hello"))
	library.EndFunction()
	user.Reset("user.sfn")
	begin(&user, "caller", native.Signature{Result: native.String})
	user.Return(user.Call(user.DeclareFunction("greeting", signature), 0))
	user.EndFunction()
	text := new(Emitter).Append(nil, finish(t, &user), Options{Inline: []*native.Module{finish(t, &library)}})
	verify(t, text)
	if !bytes.Contains(text, []byte("define available_externally dso_local { ptr, i64 } @greeting()")) {
		t.Errorf("no copy of greeting in\n%s", text)
	}
}

func TestListingMapsLinesToSource(t *testing.T) {
	var b native.Builder
	b.Reset("sum.sfn")
	begin(&b, "twice", native.Signature{Parameters: []native.Type{native.I64}, Result: native.I64})
	b.Slot(native.I64, "unused")
	b.At(native.Span{Start: 40, End: 45, Line: 2})
	sum := b.Binary(native.OpAdd, b.Parameter(0), b.Parameter(0))
	b.At(native.Span{Start: 33, End: 46, Line: 2})
	b.Return(sum)
	b.EndFunction()
	m := finish(t, &b)
	for _, only := range []*native.Function{nil, &m.Functions[0]} {
		text, mappings := new(Emitter).Listing(m, only, Options{})
		lines, got := strings.Split(string(text), "\n"), ""
		for _, mapping := range mappings {
			got += fmt.Sprintf("%d-%d %.12s|", mapping.Start, mapping.End, strings.TrimSpace(lines[mapping.Line]))
		}
		if want := "0-100 define dso_l|40-45 %t1 = add i6|33-46 ret i64 %t1|"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNarrowFloatsRoundAsGoDoes(t *testing.T) {
	for _, x := range []float64{0, 0.1, -1e-40, 1e-46, 16777217, math.MaxFloat32, 3.5e38, math.Inf(-1)} {
		if got := math.Float64frombits(uint64(floatConstant(native.F32, x).number)); got != float64(float32(x)) {
			t.Errorf("%g rounds to %g, want %g", x, got, float32(x))
		}
	}
}
