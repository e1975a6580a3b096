package incremental

import (
	"maps"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/runtime"
)

// Loading has two steps. Reading a file gives its summary, and runs in parallel.
// Linking gives it a module that knows its imports, and theirs in turn.

func (e *Engine) read(path string) workspace.Text {
	if text, ok := e.buffers[path]; ok {
		return workspace.Text{Content: text}
	}
	text, exists := workspace.Read(runtime.Files, path)
	if !exists {
		text.Problem = &diagnostics.Diagnostic{Code: diagnostics.Unreadable, Message: "the file was deleted as it was being read"}
	}
	return text
}

func (e *Engine) readInto(f *File, w *worker) {
	start := w.stats.start()
	text := e.read(f.Path)
	start = w.stats.finish(reading, start, 0)
	f.Text, f.problem, f.summary = text.Content, text.Problem, w.summarizer.Summarize(text.Content)
	w.stats.finish(summarizing, start, 0)
}

func newFile(path string) *File { return &File{Path: path, generation: generations.Add(1)} }

// load returns the linked files of paths, which must exist. It gives up, keeping
// what it has read, if the pass is to stop.
func (e *Engine) load(paths []string, r *run) ([]*File, error) {
	files := make([]*File, len(paths))
	var unread []*File
	e.loading.Lock()
	for i, path := range paths {
		if files[i] = e.files[path]; files[i] == nil {
			unread = append(unread, newFile(path))
		}
	}
	e.loading.Unlock()

	// With the lock free meanwhile, an open file is answered before the rest has loaded.
	err := r.each(unread, func(w *worker, f *File) error {
		e.readInto(f, w)
		return nil
	})

	e.loading.Lock()
	defer e.loading.Unlock()
	for _, f := range unread {
		if f.summary != nil && e.files[f.Path] == nil {
			e.files[f.Path] = f
		}
	}
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		files[i] = e.files[path]
	}
	start := r.Stats.start()
	e.link(files, func([]*types.Module) {})
	r.Stats.finish(linking, start, 0)
	return files, nil
}

// A linker links files, and all that they import, in waves.
type linker struct {
	*Engine
	stale func([]*types.Module)
	next  []*File
}

// link tells stale of each module that it changes. Under a snapshot those are all new ones.
func (e *Engine) link(files []*File, stale func([]*types.Module)) {
	l := &linker{Engine: e, stale: stale}
	for _, f := range files {
		l.enlist(f)
	}
	for len(l.next) > 0 {
		wave := l.next
		l.next = nil
		unread := slices.DeleteFunc(slices.Clone(wave), func(f *File) bool { return f.summary != nil })
		e.workers.each(len(unread), func(w *worker, i int) bool {
			e.readInto(unread[i], w)
			return true
		})
		for _, f := range wave {
			if f.Module.Summary() == nil {
				stale(f.Module.SetSummary(f.summary))
			}
			f.concernsLinkage = externs.Concerns(f.Module)
			stale(f.Module.SetEnv(l.environment(f)))
			stale(f.Module.SetTargets(l.targets(f)))
		}
	}
}

// enlist gives a file its module, and puts it in the next wave.
func (l *linker) enlist(f *File) {
	if f.linked {
		return
	}
	f.linked, f.Context = true, l.workspace.Context(f.Path)
	l.next = append(l.next, f)
	role := types.Ordinary
	switch f.Capsule {
	case f.Builtins:
		role = types.EmbeddedRuntime
	case f.Prelude:
		role = types.OwnRuntime
	}
	if f.Module != nil && f.Module.Name == f.Name && f.Module.Role == role {
		return
	}
	l.detach(f)
	f.Module = &types.Module{Path: f.Path, Name: f.Name, Role: role}
	l.graph.Lock()
	defer l.graph.Unlock()
	l.byModule[f.Module] = f
}

func (l *linker) file(path string) *File {
	f := l.files[path]
	if f == nil {
		f = newFile(path)
		l.files[path] = f
	}
	l.enlist(f)
	return f
}

func (l *linker) targets(f *File) []types.Target {
	targets := make([]types.Target, len(f.summary.Imports))
	f.imports = make([]*File, len(targets))
	for i, imported := range f.summary.Imports {
		found := l.workspace.Resolve(f.Path, imported.Path)
		switch {
		case found.Short:
		case found.Path != "":
			f.imports[i] = l.file(found.Path)
			targets[i].Module = f.imports[i].Module
		default:
			targets[i].Problem, targets[i].Hint = found.Problem, found.Hint
		}
	}
	return targets
}

type envKey struct {
	prelude, builtins, capabilities, testCapabilities string
	lenient                                           bool
}

// An environment keeps its address for as long as its content stays the same, since a new one redoes every module.
type environment struct {
	*types.Env
	current bool
}

func (l *linker) environment(f *File) *types.Env {
	var capabilities, testCapabilities []string
	if f.Capsule != nil {
		capabilities, testCapabilities = f.Capsule.Required, f.Capsule.RequiredByTests
	}
	key := envKey{f.Prelude.Prelude, f.Builtins.Dir, strings.Join(capabilities, "\x00"), strings.Join(testCapabilities, "\x00"), f.UnknownBuiltins}
	known := l.envs[key]
	if known != nil && known.current {
		return known.Env
	}
	module := func(path string) *types.Module {
		if !l.workspace.Exists(path) {
			return nil
		}
		return l.file(path).Module
	}
	env := &types.Env{
		Prelude:          module(f.Prelude.Prelude),
		Builtins:         module(f.Builtins.File("sfn/builtins.sfn")),
		Intrinsics:       module(f.Builtins.File("sfn/intrinsics.sfn")),
		Namespaces:       map[string]*types.Module{},
		Capabilities:     capabilities,
		TestCapabilities: testCapabilities,
		Lenient:          f.UnknownBuiltins,
	}
	for name, path := range l.workspace.Namespaces(f.Builtins) {
		env.Namespaces[name] = module(path)
	}
	if known != nil && known.Prelude == env.Prelude && known.Builtins == env.Builtins &&
		known.Intrinsics == env.Intrinsics && maps.Equal(known.Namespaces, env.Namespaces) {
		env = known.Env
	}
	l.envs[key] = &environment{env, true}
	return env
}
