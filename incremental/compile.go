package incremental

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

// ErrHasErrors says that a module has no IR, because it or a declaration that it uses has errors.
var ErrHasErrors = errors.New("the module has errors")

// Native lowers a unit, for a caller who keeps the result.
func (u *Unit) Native(options lowering.Options) (module *native.Module, err error) {
	if u.HasErrors() {
		return nil, ErrHasErrors // at no cost of a worker
	}
	err = guarded(u.File, func() error {
		w := u.engine.workers.take()
		if module, err = u.lower(&w.lowerer, options); err == nil { // else it may have stopped halfway
			module, _ = module.Relocate(nil)
			u.engine.workers.put(w)
		}
		return err
	})
	return module, err
}

func (u *Unit) lower(lowerer *lowering.Lowerer, options lowering.Options) (module *native.Module, err error) {
	if u.HasErrors() {
		return nil, ErrHasErrors
	}
	err = caught(u.File, func() error {
		if module, err = lowerer.Lower(u.Info, options); err != nil {
			return &InternalError{Path: u.Path, Cause: err}
		}
		return nil
	})
	if err != nil && u.blameDependency() {
		return nil, ErrHasErrors
	}
	return module, err
}

// blameDependency reports whether an error in an imported module explains why
// this one did not lower. If that module is not reported on, this one says so.
func (u *Unit) blameDependency() bool {
	e := u.engine
	for _, dependency := range closure(u.Imports()) {
		if e.diagnose(dependency) != nil || !dependency.HasErrors() {
			continue
		}
		e.recordReads(u.File, []check.Read{{Module: dependency.Module, Text: true}}, false)
		if inputs := e.inputs.Load(); inputs != nil && inputs.byPath[dependency.Path] == nil && inputs.byPath[u.Path] != nil {
			findings := dependency.Diagnostics()
			cause := findings[slices.IndexFunc(findings, isError)]
			u.addFinding(diagnostics.Diagnostic{
				Code:    diagnostics.BrokenDependency,
				Message: fmt.Sprintf("this module cannot be compiled, because `%s` has errors", dependency.Name),
				Related: []diagnostics.Related{{Path: dependency.Path, Span: cause.Span, Message: cause.Message}},
			})
		}
		return true
	}
	return false
}

// textPerInstruction is a generous estimate. Pages that stay unwritten cost nothing, while growing would copy the text.
const textPerInstruction = 80

// compile takes a checked module through native IR to LLVM text.
func (r *run) compile(w *worker, unit *Unit) error {
	f, start := unit.File, w.stats.start()
	module, err := unit.lower(&w.lowerer, r.Lowering)
	if errors.Is(err, ErrHasErrors) {
		w.lowerer = lowering.Lowerer{} // it may have stopped halfway
		return nil
	} else if err != nil {
		return err
	}
	held := w.bytes() + w.lowerer.Bytes()
	start = w.stats.finish(loweringPhase, start, held)

	// From here on only the flat buffer is read, so the front half's slabs are free for the next module.
	if size := module.Size(); size < w.bytes() && os.Getenv("SAILFIN_ARENA_PHASE_REWIND") != "0" {
		module, w.flat = module.Relocate(w.flat)
		w.rewind()
		held = size
		w.stats.finish(rewinding, start, held)
	}
	if r.Native != nil {
		if err := r.Native(f, module); err != nil {
			return err
		}
	}
	if r.Emit == nil {
		return nil
	}
	start = w.stats.start()
	if room := textPerInstruction * len(module.Instructions); cap(w.text) < room {
		w.text = make([]byte, 0, room)
	}
	w.text = w.emitter.Append(w.text[:0], module, r.LLVM)
	w.stats.finish(emitting, start, held+len(w.text))
	return r.Emit(f, w.text)
}
