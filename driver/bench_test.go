package driver_test

import (
	"path/filepath"
	"testing"

	"github.com/sfnd-dev/sfnd/driver"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// BenchmarkWarmBuild times all that `sfnd run` does before it starts a program that is in the cache.
func BenchmarkWarmBuild(b *testing.B) {
	testenv.Clang(b)
	path := filepath.Join(testenv.Folder(b, files{"hello.sfn": hello}), "hello.sfn")
	build := func() error {
		snapshot := incremental.New(incremental.Options{Paths: []string{path}, Linked: true}).Snapshot()
		defer snapshot.Release()
		builder, err := driver.New(snapshot, driver.Options{Optimize: 2})
		if err != nil {
			return err
		}
		entry := snapshot.File(path)
		if err := builder.Lower(b.Context(), snapshot, []*incremental.File{entry}); err != nil {
			return err
		}
		program, err := builder.Program(snapshot, entry)
		if err == nil {
			_, err = program.Link(b.Context())
		}
		return err
	}
	err := build()
	for err == nil && b.Loop() {
		err = build()
	}
	if err != nil {
		b.Fatal(err)
	}
}
