package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/lowering"
	"github.com/sfnd-dev/sfnd/lowering/llvm"
)

// Options say what kind of executables to build. The engine's options give the target.
type Options struct {
	Optimize  int // 0 to 2
	Debug     bool
	Sanitizer string   // one of Sanitizers, or ""
	Oracles   []string // of Oracles
	Cache     string   // the cache's folder, or "" for the user's
	// Progress, if set, follows each stage that goes module by module. A stage ends with done equal to total.
	Progress func(done, total int)
}

// The values that options may take.
var (
	Sanitizers = []string{"address", "thread"}
	Oracles    = []string{"rc", "heap", "malloc"}
	Targets    = []string{"x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "arm64-apple-darwin"}
)

func (o Options) validate() error {
	if o.Optimize < 0 || o.Optimize > 2 {
		return errors.New("-O takes 0, 1 or 2")
	}
	if o.Sanitizer != "" && !slices.Contains(Sanitizers, o.Sanitizer) {
		return errors.New("--sanitize takes address or thread")
	}
	for _, oracle := range o.Oracles {
		if !slices.Contains(Oracles, oracle) {
			return errors.New("--oracle takes rc, heap or malloc")
		}
	}
	return nil
}

func (o Options) lowering() lowering.Options {
	return lowering.Options{CountEverything: slices.Contains(o.Oracles, "rc"), Debug: o.Debug}
}

// inlines says whether the runtime's hot paths are copied into their callers.
func (o Options) inlines() bool { return o.Optimize > 0 }

func (o Options) llvm(triple string) llvm.Options {
	// A sanitizer's report names source lines only if there is debug information.
	options := llvm.Options{Target: triple, Sanitizer: o.Sanitizer, Debug: o.Debug || o.Sanitizer != ""}
	if slices.Contains(o.Oracles, "heap") {
		options.Heap = "check"
	} else if slices.Contains(o.Oracles, "malloc") {
		options.Heap = "malloc"
	}
	return options
}

// supportedTriple returns the usual spelling of a target for which the runtime has platform files.
func supportedTriple(target string) (string, error) {
	for _, triple := range Targets {
		if workspace.SameTarget(triple, target) {
			return triple, nil
		}
	}
	return "", fmt.Errorf("programs cannot be built for %s; --target takes %s", target, strings.Join(Targets, ", "))
}
