package clang_test

import (
	"errors"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/cache"
	"github.com/sfnd-dev/sfnd/internal/clang"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

const (
	mainText = `@greeting = private constant [12 x i8] c"not @unused\00"
declare i32 @puts(ptr)
declare i32 @"caf\C3\A9"()
define i32 @main() {
  call i32 @puts(ptr @greeting) ; not @unused
  %code = call i32 @"caf\C3\A9"()
  ret i32 %code
}
`
	libraryText = `@status = external global i32
declare void @unused()
define i32 @"café"() {
  %code = load i32, ptr @status
  ret i32 %code
}
define void @unreached() {
  call void @unused()
  ret void
}
`
	unusedText = "define void @unused() {\n  this is not IR\n}\n"
)

func modules(status string) []*clang.Module {
	return []*clang.Module{
		clang.NewModule("main", []byte(mainText)),
		clang.NewModule("unused", []byte(unusedText)),
		clang.NewModule("library", []byte(libraryText)),
		clang.NewModule("status", []byte("@status = global i32 "+status+"\n")),
	}
}

func newLinker(t *testing.T) *clang.Linker {
	t.Helper()
	found := testenv.Clang(t)
	triple, err := exec.Command(found.Path, "-dumpmachine").Output()
	if err != nil {
		t.Fatal(err)
	}
	products, err := cache.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return clang.NewLinker(found, products, clang.Options{Triple: strings.TrimSpace(string(triple))})
}

func TestReachFollowsFunctions(t *testing.T) {
	program := clang.Reach(modules("7"))
	var names []string
	for _, module := range program.Modules {
		names = append(names, module.Name)
	}
	if want := []string{"main", "library", "status"}; !slices.Equal(names, want) {
		t.Errorf("reached %v, want %v", names, want)
	}
	if foreign := slices.Collect(maps.Keys(program.Foreign)); !slices.Equal(foreign, []string{"puts"}) {
		t.Errorf("foreign symbols are %v, want puts alone", foreign)
	}
}

func TestLinkIsCachedByContent(t *testing.T) {
	linker := newLinker(t)
	for _, step := range []struct {
		status string
		exit   int
		cached bool
	}{{"7", 7, false}, {"7", 7, true}, {"9", 9, false}, {"7", 7, true}} {
		executable, err := linker.Link(t.Context(), clang.Reach(modules(step.status)), nil)
		if err != nil {
			t.Fatal(err)
		}
		ran := testenv.Capture(t, testenv.Command(t, executable.Path))
		if ran.Exit != step.exit || ran.Stdout != "not @unused\n" || executable.Cached != step.cached {
			t.Errorf("%+v: got %+v, cached %v", step, ran, executable.Cached)
		}
	}
}

func TestLinkFailuresNameTheirCause(t *testing.T) {
	linker := newLinker(t)
	_, err := linker.Link(t.Context(), clang.Reach(modules("7")[:3]), nil)
	if undefined, ok := errors.AsType[*clang.UndefinedError](err); !ok || !slices.Equal(undefined.Symbols, []string{"status"}) {
		t.Errorf("without a definition: %v", err)
	}
}

func TestInvalidIRIsRefused(t *testing.T) {
	useBeforeDefinition := "define i32 @main() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n"
	program := clang.Reach([]*clang.Module{clang.NewModule("bad.sfn", []byte(useBeforeDefinition))})
	if _, err := newLinker(t).Link(t.Context(), program, nil); err == nil || !strings.Contains(err.Error(), "compiling bad.sfn") {
		t.Errorf("got %v", err)
	}
}

func TestMissingClangSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("SFND_CLANG", "")
	if _, err := clang.Find(); err == nil || !strings.Contains(err.Error(), "apt-get install clang-19") {
		t.Errorf("got %v", err)
	}
}
