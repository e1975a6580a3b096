package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/driver"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/atomicfile"
)

type buildJob struct {
	compilation
	capsule, output string
	objects         bool
}

func newBuildCommand(g *globalFlags) *cobra.Command {
	j := &buildJob{compilation: compilation{global: g}}
	command := &cobra.Command{
		Use:   "build [FILE]",
		Short: "Compile a file, a capsule or a workspace",
		Long: `Compile a program through clang. With no file, build the capsule around the
current folder, or else the workspace's default members.`,
		Example: `  sfnd build hello.sfn -o hello
  sfnd build -p tools/report -g`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			if j.capsule != "" {
				paths = append(paths, j.capsule)
			}
			if len(paths) > 1 {
				return errors.New("name a file or a capsule, not both")
			}
			return j.explained(j.build(command.Context(), paths))
		},
	}
	j.register(command)
	flags := command.Flags()
	flags.StringVarP(&j.output, "output", "o", "", "write the executable to `PATH` rather than under build/bin")
	flags.StringVarP(&j.capsule, "capsule", "p", "", "build the capsule at `PATH`, a folder or a manifest")
	flags.BoolVar(&j.objects, "objects", false, "write the object files into a folder, and do not link")
	return command
}

// subject is the one path that says what to build or run.
func subject(paths []string) string { return append(paths, ".")[0] }

func (j *buildJob) build(ctx context.Context, paths []string) error {
	if workspace.IsSource(j.output) || workspace.IsManifest(j.output) {
		return fmt.Errorf("-o %s has the name of a source file", j.output)
	}
	if err := j.start(paths); err != nil {
		return err
	}
	snapshot := j.engine.Snapshot()
	defer snapshot.Release()
	products, err := j.products(snapshot)
	if err != nil {
		return j.blameManifests(snapshot, err)
	}
	var entries []*incremental.File
	for _, product := range products {
		entries = append(entries, product.Entry)
	}
	if clean, err := j.lower(ctx, snapshot, entries); !clean || err != nil {
		return cmp.Or[error](err, statusErrors)
	}
	for _, product := range products {
		if product.Library {
			err = j.builder.CompileLibrary(ctx, snapshot, product.Entry)
		} else {
			err = j.write(ctx, snapshot, product)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// products says what to build, and where each executable goes.
func (j *buildJob) products(snapshot *incremental.Snapshot) ([]driver.Product, error) {
	if j.output == "" {
		products, err := driver.Products(snapshot, subject(j.paths))
		return products, cmp.Or(err, driver.CheckOutputs(products))
	}
	product, err := driver.Runnable(snapshot, subject(j.paths))
	if err == nil && workspace.Canonical(j.output) == product.Entry.Path {
		err = fmt.Errorf("-o %s is the source file", j.output)
	}
	product.Output = j.output
	return []driver.Product{product}, err
}

func (j *buildJob) write(ctx context.Context, snapshot *incremental.Snapshot, product driver.Product) error {
	program, err := j.builder.Program(snapshot, product.Entry)
	if err != nil {
		return err
	}
	if j.objects {
		return writeObjects(ctx, program, product.Output)
	}
	executable, err := program.Link(ctx)
	if err != nil {
		return err
	}
	if err := atomicfile.Copy(product.Output, executable.Path); err != nil {
		return err
	}
	if j.output == "" {
		fmt.Fprintln(os.Stderr, "built", speller(nil)(product.Output))
	}
	return nil
}

// writeObjects also removes the surplus of an earlier build, which would be linked with these.
func writeObjects(ctx context.Context, program *driver.Program, folder string) error {
	objects, err := program.Objects(ctx)
	if err != nil {
		return err
	}
	name := func(i int) string { return filepath.Join(folder, fmt.Sprintf("%03d.o", i)) }
	for i, object := range objects {
		if err := atomicfile.Copy(name(i), object); err != nil {
			return err
		}
	}
	for i := len(objects); os.Remove(name(i)) == nil; {
		i++
	}
	return nil
}
