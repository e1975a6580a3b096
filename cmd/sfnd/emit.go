package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/lowering/llvm"
	"github.com/sfnd-dev/sfnd/lowering/native"
)

func newEmitCommand(g *globalFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "emit native|llvm FILE",
		Short: "Print one module's IR",
		Long: `Print one module's IR, as compiled by sfnd.

Native IR shows types, retains and drops. LLVM text is what clang is given.`,
		Example: "  sfnd emit llvm src/main.sfn",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[0] != "native" && args[0] != "llvm" {
				return errors.New("name a format, native or llvm, then one file")
			}
			if info, err := os.Stat(args[1]); err == nil && info.IsDir() {
				return fmt.Errorf("%[1]s is a folder; `sfnd --once %[1]s --out DIR` writes each module's IR", args[1])
			}
			return nil
		},
		ValidArgsFunction: func(command *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []string{"native", "llvm"}, cobra.ShellCompDirectiveNoFileComp
			}
			return completeSources(command, args, word)
		},
		RunE: func(command *cobra.Command, args []string) error {
			start, paths := time.Now(), args[1:]
			options, err := new(inputFlags).options(g, paths)
			if err != nil {
				return err
			}
			snapshot := incremental.New(options).Snapshot()
			defer snapshot.Release()
			if _, err := snapshot.Refresh(command.Context(), printingPass(args[0], g.target)); err != nil {
				return err
			}
			file := snapshot.File(workspace.Canonical(paths[0]))
			if file == nil {
				return fmt.Errorf("%s is not a source file", paths[0])
			}
			report := new(findingFlags).report(snapshot, []*incremental.File{file}, paths, start)
			if err := report.Write(os.Stderr, render.Text, g.colored(os.Stderr)); err != nil || !file.HasErrors() {
				return err
			}
			return exitStatus(1)
		},
	}
}

func printingPass(format, target string) incremental.Pass {
	write := func(_ *incremental.File, text []byte) error {
		_, err := os.Stdout.Write(text)
		return err
	}
	if format == "llvm" {
		return incremental.Pass{Emit: write, LLVM: llvm.Options{Target: target}}
	}
	return incremental.Pass{Native: func(file *incremental.File, module *native.Module) error {
		text, _ := module.Listing(nil)
		return write(file, text)
	}}
}
