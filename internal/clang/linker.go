package clang

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"github.com/sfnd-dev/sfnd/internal/cache"
)

// Options say what kind of machine code to make.
type Options struct {
	Optimize  int    // 0 to 2
	Sanitizer string // "", "address" or "thread"
	Triple    string
	// Progress, if set, is told how many of the modules that now await clang are done.
	Progress func(done, total int)
}

// Linker makes objects and executables. Its methods may be called at once; they share work and processors.
type Linker struct {
	clang    *Clang
	cache    *cache.Cache
	options  Options
	slots    chan struct{}
	inFlight singleflight.Group

	counting    sync.Mutex
	done, total int
}

// NewLinker returns a linker that keeps its products in a cache.
func NewLinker(clang *Clang, products *cache.Cache, options Options) *Linker {
	return &Linker{clang: clang, cache: products, options: options, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// UndefinedError lists symbols that neither a module nor a library defines.
type UndefinedError struct{ Symbols []string }

func (e *UndefinedError) Error() string {
	return "nothing defines " + strings.Join(e.Symbols, ", ")
}

// Executable is a linked program in the cache.
type Executable struct {
	Path   string
	Cached bool // nothing had to be compiled or linked
}

// Link makes an executable of a program and system libraries, such as "-lm".
func (l *Linker) Link(ctx context.Context, program Program, libraries []string) (Executable, error) {
	flags := l.linkFlags(libraries)
	key := l.key(program.Key(), flags...)
	if path, ok := l.cache.Get(key); ok {
		return Executable{path, true}, nil
	}
	objects, err := l.Compile(ctx, program)
	if err != nil {
		return Executable{}, err
	}
	path, err := l.produce(ctx, key, nil, append(objects, flags...))
	l.cache.Trim()
	return Executable{Path: path}, explainLink(err, program)
}

// Compile returns the path of an object file for each module of a program.
func (l *Linker) Compile(ctx context.Context, program Program) ([]string, error) {
	objects := make([]string, len(program.Modules))
	var missing []int
	for i, module := range program.Modules {
		var cached bool
		if objects[i], cached = l.cache.Get(l.key(module.Key)); !cached {
			missing = append(missing, i)
		}
	}
	l.count(0, len(missing))
	// The largest go first, so that no processor is left alone with one at the end.
	slices.SortFunc(missing, func(a, b int) int { return len(program.Modules[b].Text) - len(program.Modules[a].Text) })

	var group errgroup.Group
	group.SetLimit(cap(l.slots))
	for _, i := range missing {
		group.Go(func() (err error) {
			defer l.count(1, 0)
			module := program.Modules[i]
			if objects[i], err = l.produce(ctx, l.key(module.Key), module.Text, l.compileFlags()); err != nil {
				return fmt.Errorf("compiling %s: %w", module.Name, err)
			}
			return nil
		})
	}
	return objects, group.Wait()
}

func (l *Linker) count(done, queued int) {
	if l.options.Progress == nil {
		return
	}
	l.counting.Lock()
	defer l.counting.Unlock()
	l.done, l.total = l.done+done, l.total+queued
	if l.options.Progress(l.done, l.total); l.done == l.total {
		l.done, l.total = 0, 0
	}
}

// key covers clang, its flags and the LLVM text, which in turn reflects the source and sfnd itself.
func (l *Linker) key(text cache.Key, linkFlags ...string) cache.Key {
	return cache.NewKey(slices.Concat(l.compileFlags(), linkFlags, []string{l.clang.identity, string(text)})...)
}

// produce returns a cache entry, and runs clang to make it if need be.
func (l *Linker) produce(ctx context.Context, key cache.Key, stdin []byte, args []string) (string, error) {
	path, err, _ := l.inFlight.Do(string(key), func() (any, error) {
		if path, ok := l.cache.Get(key); ok {
			return path, nil
		}
		l.slots <- struct{}{}
		defer func() { <-l.slots }()
		return l.cache.Put(key, func(path string) error {
			return l.clang.run(ctx, stdin, append(args, "-o", path)...)
		})
	})
	return path.(string), err
}

func (l *Linker) commonFlags() []string {
	flags := []string{"--target=" + l.options.Triple}
	if l.options.Sanitizer != "" {
		flags = append(flags, "-fsanitize="+l.options.Sanitizer)
	}
	return flags
}

// Only -O3 makes a copy of a loop without its bounds checks.
var optimisations = [...]string{"-O0", "-O1", "-O3"}

func (l *Linker) compileFlags() []string {
	flags := l.commonFlags()
	if strings.HasPrefix(l.options.Triple, "x86_64") {
		flags = append(flags,
			"-mbranches-within-32B-boundaries",    // Skylake and its kin cannot cache a jump that crosses one
			"-mllvm", "-x86-cmov-converter=false") // it guesses that a choice between two values is predictable
	}
	return append(flags, optimisations[l.options.Optimize], "-c", "-fPIE", "-Wno-override-module",
		"-ffunction-sections", "-fdata-sections", // for the linker to drop one by one
		"-fverify-intermediate-code",           // clang otherwise compiles invalid IR in silence
		"-mllvm", "-min-jump-table-entries=12", // a few branches are predicted better than one indirect jump
		"-x", "ir", "-")
}

func (l *Linker) linkFlags(libraries []string) []string {
	flags := l.commonFlags()
	if strings.Contains(l.options.Triple, "apple") {
		flags = append(flags, "-Wl,-dead_strip")
	} else {
		flags = append(flags, "-Wl,--gc-sections", "-Wl,--as-needed")
		if l.clang.hasLLD {
			flags = append(flags, "-fuse-ld=lld", "-Wl,--error-limit=0")
		}
	}
	return append(flags, libraries...)
}

// undefinedPattern matches the complaints of lld, GNU ld and Apple's linker, in that order.
var undefinedPattern = regexp.MustCompile("undefined (?:hidden )?symbol: (.+)|undefined reference to `(.+)'|\"?_(\\w+)\"?, referenced from")

// explainLink replaces the linker's output with its cause, where that is known.
func explainLink(err error, program Program) error {
	failed, ok := errors.AsType[*failure](err)
	if !ok {
		return err
	}
	var symbols []string
	for _, match := range undefinedPattern.FindAllStringSubmatch(failed.output, -1) {
		if symbol := strings.Join(match[1:], ""); program.Foreign[symbol] != nil {
			symbols = append(symbols, symbol)
		}
	}
	if symbols == nil {
		return fmt.Errorf("linking: %w", err)
	}
	slices.Sort(symbols)
	return &UndefinedError{slices.Compact(symbols)}
}
