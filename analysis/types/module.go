package types

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sfnd-dev/sfnd/analysis/summary"
)

// Role says whether a module is part of a runtime.
type Role uint8

// Module roles.
const (
	Ordinary        Role = iota
	EmbeddedRuntime      // sfnd's own runtime, which may declare intrinsics
	OwnRuntime           // a workspace's `kind = "runtime"` capsule, whose functions keep their bare names
)

// RuntimeNamespace is the namespace whose unknown members are external functions.
const RuntimeNamespace = "runtime"

// Env is what a module sees without importing it. It is immutable, and modules may share one.
type Env struct {
	// Prelude is the embedded prelude or the workspace's own. Any of the three may be nil.
	Prelude, Builtins, Intrinsics *Module
	// Namespaces holds `fs`, `print`, `array` and their kin by name.
	Namespaces map[string]*Module
	// Capabilities is the capsule's `[capabilities] required`. An empty list allows everything.
	Capabilities Effects
	// TestCapabilities adds `dev-required`, which only tests may use.
	TestCapabilities Effects
	// Lenient makes an unknown builtin member or `sailfin_intrinsic_*` a warning: the
	// workspace pins a newer toolchain, or has its own runtime.
	Lenient bool
}

// Target is where one import leads.
type Target struct {
	Module *Module
	// Problem says why Module is nil. With neither, the path is a short name such as "fs" that loads nothing.
	Problem, Hint string
}

// Module is the stable handle of one source file. Set its summary, environment and targets before a check reads it.
type Module struct {
	Path string // as shown in Related locations
	Name string // unique in a program and the same on every machine; it goes into link names
	Role Role

	summary *summary.Summary
	env     *Env
	targets []Target
	scope   atomic.Pointer[scope]
	// kept holds the type symbols, while only the other declarations are to be made again.
	kept      []*Symbol
	namespace atomic.Pointer[Symbol]

	mu      sync.Mutex
	reads   map[*Module]dependence // by this module's declarations
	readers map[*Module]dependence
}

// dependence says how much of a module some declaration was resolved from.
type dependence uint8

const (
	onTypes dependence = iota + 1
	onValues
)

// Summary returns the latest summary.
func (m *Module) Summary() *summary.Summary { return m.summary }

// Env returns the module's environment.
func (m *Module) Env() *Env { return m.env }

// Targets returns where each of Summary().Imports leads.
func (m *Module) Targets() []Target { return m.targets }

// SetSummary gives the module a newer text. It returns the modules whose
// declarations went stale: none after a body edit, else m and any resolved from
// it. A check that read a stale module, or is of one, must be redone.
func (m *Module) SetSummary(s *summary.Summary) (stale []*Module) {
	old := m.summary
	m.summary = s
	switch {
	case old == nil || old.Types != s.Types:
		return m.invalidate(onTypes)
	case old.Values != s.Values:
		return m.invalidate(onValues)
	}
	return nil
}

// SetTargets says where each of Summary().Imports leads, and returns what went stale.
func (m *Module) SetTargets(targets []Target) (stale []*Module) {
	if slices.Equal(m.targets, targets) {
		return nil
	}
	m.targets = targets
	return m.invalidate(onTypes)
}

// SetEnv gives the module its environment, and returns what went stale.
func (m *Module) SetEnv(env *Env) (stale []*Module) {
	if m.env == env {
		return nil
	}
	m.env = env
	return m.invalidate(onTypes)
}

// Remove detaches a module that no longer exists, and returns what went stale.
func (m *Module) Remove() (stale []*Module) { return m.invalidate(onTypes) }

// invalidate forgets what was resolved from m's types, or only from its values.
func (m *Module) invalidate(changed dependence) (stale []*Module) {
	if m.scope.Load() == nil && m.kept == nil && len(m.readers) == 0 {
		return []*Module{m}
	}
	type change struct {
		module *Module
		what   dependence
	}
	done := map[*Module]dependence{}
	for queue := []change{{m, changed}}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if before := done[next.module]; before == 0 {
			stale = append(stale, next.module)
		} else if before <= next.what {
			continue
		}
		done[next.module] = next.what
		for reader, on := range next.module.readers {
			if on >= next.what {
				queue = append(queue, change{reader, next.what})
			}
		}
		next.module.forget(next.what)
	}
	return stale
}

func (m *Module) forget(what dependence) {
	old := m.scope.Swap(nil)
	if what == onValues {
		if old != nil {
			m.kept = slices.DeleteFunc(old.decls, func(s *Symbol) bool { return s == nil || !s.IsType() })
		}
		return
	}
	for read := range m.reads {
		delete(read.readers, m)
	}
	m.kept, m.reads = nil, nil
}

// Reader is told of each module that a lookup reads, whether or not it finds the name there.
type Reader interface{ Read(*Module) }

type typeReader struct{ *Module }

func (r typeReader) Read(target *Module) { r.dependOn(target, onTypes) }

// DependOnValues records that the type of one of m's globals was worked out from target.
func (m *Module) DependOnValues(target *Module) { m.dependOn(target, onValues) }

func (m *Module) dependOn(target *Module, on dependence) {
	if target != m && m.raise(&m.reads, target, on) {
		target.raise(&target.readers, m, on)
	}
}

func (m *Module) raise(edges *map[*Module]dependence, other *Module, on dependence) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if (*edges)[other] >= on {
		return false
	}
	if *edges == nil {
		*edges = map[*Module]dependence{}
	}
	(*edges)[other] = on
	return true
}
