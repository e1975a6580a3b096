package driver

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/driver/testrun"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/clang"
	"github.com/sfnd-dev/sfnd/syntax"
)

// TestSources loads the test files of a snapshot's input, sorted by path. A file that is named outright is one,
// whatever its name.
func TestSources(snapshot *incremental.Snapshot, named []string) []*incremental.File {
	var files []*incremental.File
	for _, input := range snapshot.Inputs() {
		isNamed := slices.ContainsFunc(named, func(path string) bool { return workspace.Canonical(path) == input.Path })
		if isNamed || strings.HasSuffix(input.Path, "_test"+workspace.Extension) {
			files = append(files, input)
		}
	}
	return files
}

// TestFile describes the blocks of a file. It can be run once Prepare has seen it.
func TestFile(f *incremental.File, shown string) *testrun.File {
	file := &testrun.File{Path: shown}
	outline, lines := f.Module.Summary().Outline(), syntax.AppendLines(nil, f.Text)
	for _, decl := range outline.Decls {
		if outline.Kind(decl) == syntax.Test {
			file.Blocks = append(file.Blocks, block(outline, decl, lines))
		}
	}
	if file.Blocks == nil && hasMain(f) {
		file.Whole, file.Blocks = true, []testrun.Block{{Name: filepath.Base(f.Path)}}
	}
	return file
}

func block(outline *syntax.Tree, decl syntax.Node, lines syntax.Lines) testrun.Block {
	d := outline.At(decl)
	block := testrun.Block{Line: lines.Line(outline.At(d.A).Start) + 1, Effects: types.EffectsOf(outline, outline.At(d.B).D)}
	switch {
	case d.Has(syntax.Hook):
		block.Hook = outline.NameText(d.A)
	case outline.Kind(d.A) == syntax.Ident:
		block.Name = outline.NameText(d.A)
	default:
		block.Name = outline.StringValue(d.A)
	}
	for _, decorator := range outline.List(d.D) {
		if outline.NameText(outline.At(decorator).A) != "tag" {
			continue
		}
		for _, argument := range outline.List(outline.At(decorator).B) {
			if outline.Kind(argument) == syntax.StringLit {
				block.Tags = append(block.Tags, outline.StringValue(argument))
			}
		}
	}
	return block
}

// Prepare makes the description of a lowered test file runnable. If it cannot be built, its tests will fail.
func (b *Builder) Prepare(snapshot *incremental.Snapshot, f *incremental.File, file *testrun.File) {
	if file.Blocks == nil && !f.HasErrors() {
		return
	}
	program, err := b.program(snapshot, f, !file.Whole)
	if err == nil {
		file.Link, file.State = program.Link, fmt.Sprint(program.Key(), file.Blocks)
		return
	}
	file.Link = func(context.Context) (clang.Executable, error) { return clang.Executable{}, err }
	if file.Blocks == nil {
		file.Blocks = []testrun.Block{{Name: filepath.Base(f.Path)}} // its tests may be what did not parse
	}
	file.State = fmt.Sprint(err, file.Blocks)
}
