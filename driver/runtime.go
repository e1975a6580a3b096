package driver

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"

	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/internal/cache"
	"github.com/sfnd-dev/sfnd/internal/clang"
	"github.com/sfnd-dev/sfnd/lowering/llvm"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

// loweredRuntime is what builds need of the embedded runtime. Making it is most of a small build, so it is cached.
type loweredRuntime struct {
	Modules []*clang.Module
	Inline  []*native.Module
}

func (b *Builder) loadRuntime(ctx context.Context, snapshot *incremental.Snapshot) error {
	key, err := b.runtimeKey()
	if err != nil {
		return err
	}
	if path, ok := b.cache.Get(key); ok {
		var cached loweredRuntime
		if data, err := os.ReadFile(path); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&cached) == nil {
			b.runtime, b.llvm.Inline = cached.Modules, cached.Inline
			return nil
		}
	}
	if err := b.lowerRuntime(ctx, snapshot); err != nil {
		return err
	}
	_, err = b.cache.Put(key, func(path string) error {
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(loweredRuntime{b.runtime, b.llvm.Inline}); err != nil {
			return err
		}
		return os.WriteFile(path, data.Bytes(), 0o600)
	})
	return err
}

// runtimeKey covers sfnd, which holds both the runtime's source and its compiler, and the options of that compiler.
func (b *Builder) runtimeKey() (cache.Key, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	identity, err := cache.Identity(self)
	return cache.NewKey(identity, fmt.Sprintf("%+v %+v %v", b.options.lowering(), b.llvm, b.options.inlines())), err
}

func (b *Builder) lowerRuntime(ctx context.Context, snapshot *incremental.Snapshot) error {
	files := snapshot.Runtime()
	lowered, err := b.lower(ctx, snapshot, files)
	if err != nil {
		return err
	}
	if faulty := withErrors(files); len(faulty) > 0 {
		return &incremental.InternalError{Path: faulty[0].Path, Cause: "the runtime does not compile: " + faulty[0].Diagnostics()[0].Message}
	}
	for _, u := range lowered {
		if b.options.inlines() && llvm.OffersInlining(u.native) {
			b.llvm.Inline = append(b.llvm.Inline, u.native)
		}
	}
	b.emit(lowered)
	for _, u := range lowered {
		b.runtime = append(b.runtime, u.llvm)
	}
	return nil
}
