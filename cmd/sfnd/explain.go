package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [CODE]",
		Short:   "Explain a diagnostic code, or list them all",
		Example: "  sfnd explain E0400",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return codeList("\t"), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				_, err := fmt.Fprintln(command.OutOrStdout(), strings.Join(codeList("  "), "\n"))
				return err
			}
			entry, err := diagnostics.Lookup(args[0])
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "%s: %s\n\n%s", entry.Code, entry.Title, entry.Markdown())
			return err
		},
	}
}

// codeList gives each code and its title.
func codeList(separator string) []string {
	var lines []string
	for _, entry := range diagnostics.Catalogue() {
		lines = append(lines, string(entry.Code)+separator+entry.Title)
	}
	return lines
}
