package native

import (
	"reflect"
	"strings"
	"testing"
)

func finish(t *testing.T, b *Builder) *Module {
	t.Helper()
	m, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func sample(b *Builder) {
	b.Reset("greet.sfn")
	greet := b.DeclareFunction("greet", Signature{Parameters: []Type{String}, Result: String})
	b.BeginFunction(greet, Public, "greet", "greet.sfn", Span{0, 60, 1})
	b.At(Span{30, 50, 2})
	b.Return(b.Concat(Heap, b.String("hello\n"), b.Parameter(0)))
	b.EndFunction()
}

func TestListingMapsLinesToSource(t *testing.T) {
	var b Builder
	sample(&b)
	m := finish(t, &b)
	text, mappings := m.Listing(m.FunctionAt(40))
	want := "fn @greet(%0: string) -> string {\n  %1: string = concat \"hello\\n\", %0\n  return %1\n}\n"
	if string(text) != want {
		t.Errorf("got\n%swant\n%s", text, want)
	}
	if want := []Mapping{{0, 0, 60}, {1, 30, 50}, {2, 30, 50}}; !reflect.DeepEqual(mappings, want) {
		t.Errorf("got %v, want %v", mappings, want)
	}
}

func TestRelocatedModuleOutlivesItsBuilder(t *testing.T) {
	var b Builder
	sample(&b)
	m := finish(t, &b)
	want, _ := m.Listing(nil)
	moved, _ := m.Relocate(nil)
	b.Reset("another file, whose name overwrites the old text")
	b.Zero(I64)
	if got, _ := moved.Listing(nil); string(got) != string(want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTablesHoldNoPointers(t *testing.T) {
	var check func(path string, of reflect.Type)
	check = func(path string, of reflect.Type) {
		if of.Kind() == reflect.Struct {
			for field := range of.Fields() {
				check(path+"."+field.Name, field.Type)
			}
		} else if of.Kind() > reflect.Float64 {
			t.Errorf("%s is a %s, which Relocate would hide from the collector", path, of)
		}
	}
	for table := range reflect.TypeFor[Module]().Fields() {
		if table.Type.Kind() == reflect.Slice {
			check(table.Name, table.Type.Elem())
		}
	}
}

func TestLayoutsFollowC(t *testing.T) {
	var b Builder
	b.Reset("")
	outer, _ := b.DeclareType(KindStruct, "Outer", "Outer")
	choice, _ := b.DeclareType(KindEnum, "Choice", "Choice")
	b.DefineStruct(outer, []FieldSpec{{"a", U8}, {"b", b.OptionalOf(I32)}, {"c", choice}, {"d", Bool}})
	b.DefineEnum(choice, []VariantSpec{{"None", nil}, {"Small", []FieldSpec{{"n", U8}}}, {"Big", []FieldSpec{{"s", String}, {"next", b.RefTo(outer)}}}})
	m := finish(t, &b)
	var got []uint32
	for _, field := range m.Fields {
		got = append(got, field.Offset)
	}
	got = append(got, m.Types[choice].Size, m.Types[outer].Size)
	if want := []uint32{0, 4, 16, 48, 8, 8, 24, 32, 56}; !reflect.DeepEqual(got, want) {
		t.Errorf("offsets and sizes are %v, want %v", got, want)
	}
}

func TestFinishRefusesBadModules(t *testing.T) {
	for want, build := range map[string]func(b *Builder){
		"holds itself": func(b *Builder) {
			loop, _ := b.DeclareType(KindStruct, "Loop", "Loop")
			b.DefineStruct(loop, []FieldSpec{{"self", loop}})
		},
		"wrong arguments for greet": func(b *Builder) {
			b.BeginFunction(b.DeclareFunction("caller", Signature{}), Public, "caller", "", Span{})
			b.Call(b.Functions[0].Symbol, 0, b.Zero(Ptr))
			b.EndFunction()
		},
	} {
		var b Builder
		sample(&b)
		build(&b)
		if _, err := b.Finish(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
