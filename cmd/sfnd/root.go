package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func newRootCommand() *cobra.Command {
	g := &globalFlags{color: "auto"}
	root := &cobra.Command{
		Use:   "sfnd",
		Short: "A language server, checker and compiler for Sailfin",
		Example: `  sfnd check                 # the project around the current folder
  sfnd --once src --out ir   # check, and write LLVM text for each module
  sfnd watch                 # the same, again on each change
  sfnd run hello.sfn`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	g.register(root)
	addOnce(root, g)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, command.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(g),
		newWatchCommand(g),
		newEmitCommand(g),
		newFmtCommand(g),
		newEffectsCommand(g),
		newExplainCommand(),
		newBuildCommand(g),
		newRunCommand(g),
		newTestCommand(g),
		newLSPCommand(g),
		newVersionCommand(),
	)
	return root
}

// globalFlags are the flags that every command takes.
type globalFlags struct {
	capsulePaths []string
	target       string
	color        colorMode
}

func (g *globalFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&g.capsulePaths, "capsule-path", nil, "also look for capsules in `DIR` (repeatable)")
	flags.StringVar(&g.target, "target", "", "compile for `TRIPLE` rather than this machine")
	flags.Var(&g.color, "color", "colour the output: auto, always or never")
	_ = root.MarkPersistentFlagDirname("capsule-path")
	completeWith(root, "color", "auto", "always", "never")
}

// completeWith offers fixed words when a shell completes a flag's value.
func completeWith(command *cobra.Command, flag string, words ...string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// colored reports whether output to a file should be coloured.
func (g *globalFlags) colored(file *os.File) bool {
	return g.color == "always" || g.color == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(file)
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

type colorMode string

func (m *colorMode) Set(value string) error {
	if value != "auto" && value != "always" && value != "never" {
		return fmt.Errorf("write auto, always or never")
	}
	*m = colorMode(value)
	return nil
}

func (m *colorMode) String() string { return string(*m) }

func (*colorMode) Type() string { return "WHEN" }
