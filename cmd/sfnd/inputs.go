package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// inputFlags choose the input, together with a command's paths.
type inputFlags struct {
	exclude []string
	runtime bool
}

func (f *inputFlags) register(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.exclude, "exclude", nil, "leave out files and folders that match `GLOB` (repeatable)")
	command.Flags().BoolVar(&f.runtime, "runtime", false, "take the embedded runtime as input")
	command.ValidArgsFunction = completeSources
}

var completeSources = cobra.FixedCompletions([]string{"sfn"}, cobra.ShellCompDirectiveFilterFileExt)

var triple = regexp.MustCompile(`^\w+(-[\w.]+)+$`)

// options describes the input to the engine, and refuses paths and globs that cannot be meant.
func (f *inputFlags) options(g *globalFlags, paths []string) (incremental.Options, error) {
	options := incremental.Options{Paths: paths, Runtime: f.runtime, Exclude: f.exclude, CapsulePaths: g.capsulePaths, Current: ".", Target: g.target}
	if len(paths) == 0 && !f.runtime {
		options.Folders = []string{"."}
	}
	if g.target != "" && !triple.MatchString(g.target) {
		return options, fmt.Errorf("--target %s is not a triple, such as x86_64-unknown-linux-gnu", g.target)
	}
	for _, glob := range f.exclude {
		if !doublestar.ValidatePattern(filepath.ToSlash(glob)) {
			return options, fmt.Errorf("--exclude %s is not a valid glob", glob)
		}
	}
	for _, dir := range g.capsulePaths {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return options, fmt.Errorf("--capsule-path %s is not a folder", dir)
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err
			}
			return options, fmt.Errorf("cannot read %s: %w", path, err)
		}
	}
	return options, nil
}

// namer returns a function that spells a file of the snapshot by the path that reached it.
func namer(snapshot *incremental.Snapshot, given []string) func(path string) string {
	spell := speller(given)
	return func(path string) string { return spell(snapshot.Name(path)) }
}

// speller returns a function that spells an absolute path as the user did, or else from the current folder.
func speller(given []string) func(name string) string {
	roots := append(given[:len(given):len(given)], ".")
	absolute := make([]string, len(roots))
	for i, root := range roots {
		absolute[i], _ = filepath.Abs(root)
	}
	return func(name string) string {
		for i, root := range absolute {
			if workspace.Within(root, name) {
				rest, _ := filepath.Rel(root, name)
				return filepath.Join(roots[i], rest)
			}
		}
		return name
	}
}
