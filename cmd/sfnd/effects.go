package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sfnd-dev/sfnd/analysis/effects"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

func newEffectsCommand(g *globalFlags) *cobra.Command {
	var inputs inputFlags
	var asJSON, onlyUnused bool
	command := &cobra.Command{
		Use:   "effects [paths]",
		Short: "List the effects that each function and capsule declares, uses and leaves unused",
		Long: `List the effects that each function and capsule declares, uses and leaves unused.

A function uses what its callees declare. A capsule declares its [capabilities]
and uses what its listed functions declare. Calling an extern uses nothing, so
a function that wraps one shows its effects as unused.`,
		Example: "  sfnd effects\n  sfnd effects src --unused",
		RunE: func(command *cobra.Command, paths []string) error {
			options, err := inputs.options(g, paths)
			if err != nil {
				return err
			}
			snapshot := incremental.New(options).Snapshot()
			defer snapshot.Release()
			listing, err := listEffects(command.Context(), snapshot, namer(snapshot, paths), onlyUnused)
			if err != nil {
				return err
			}
			if asJSON {
				err = json.NewEncoder(os.Stdout).Encode(listing)
			} else {
				err = listing.print(os.Stdout)
			}
			if err != nil {
				return err
			}
			return effectsStatus(snapshot.Inputs())
		},
	}
	inputs.register(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	command.Flags().BoolVar(&onlyUnused, "unused", false, "list only the functions that leave an effect unused")
	return command
}

func effectsStatus(inputs []*incremental.File) error {
	switch {
	case len(inputs) == 0:
		fmt.Fprintln(os.Stderr, "sfnd: no .sfn files found")
	case slices.ContainsFunc(inputs, (*incremental.File).HasErrors):
		fmt.Fprintln(os.Stderr, "sfnd: the sources have errors, so the list may be incomplete (see `sfnd check`)")
	default:
		return nil
	}
	return exitStatus(1)
}

type effectListing struct {
	Files    []fileEffects    `json:"files"`
	Capsules []capsuleEffects `json:"capsules"`
}

type fileEffects struct {
	Path      string             `json:"path"`
	Functions []effects.Function `json:"functions"`
}

type capsuleEffects struct {
	Name string `json:"name"`
	effects.Balance
}

func listEffects(ctx context.Context, snapshot *incremental.Snapshot, name func(string) string, onlyUnused bool) (effectListing, error) {
	var mu sync.Mutex
	functions := map[*incremental.File][]effects.Function{}
	_, err := snapshot.Refresh(ctx, incremental.Pass{Visit: func(unit *incremental.Unit) error {
		found := effects.Functions(unit.Info)
		mu.Lock()
		defer mu.Unlock()
		functions[unit.File] = found
		return nil
	}})
	listing := effectListing{[]fileEffects{}, []capsuleEffects{}}
	var capsules []*workspace.Capsule
	used := map[*workspace.Capsule]types.Effects{}
	for _, file := range snapshot.Inputs() {
		if file.Capsule != nil && !slices.Contains(capsules, file.Capsule) {
			capsules = append(capsules, file.Capsule)
		}
		for _, function := range functions[file] {
			for _, effect := range function.Declared {
				used[file.Capsule] = used[file.Capsule].With(effect)
			}
		}
		listed := slices.DeleteFunc(functions[file], func(f effects.Function) bool { return onlyUnused && len(f.Unused) == 0 })
		if len(listed) > 0 {
			listing.Files = append(listing.Files, fileEffects{name(file.Path), listed})
		}
	}
	for _, capsule := range capsules {
		balance := effects.Compare(capsule.RequiredByTests, used[capsule])
		if len(capsule.Required) == 0 { // An empty list allows everything.
			balance.Missing = types.Effects{}
		}
		listing.Capsules = append(listing.Capsules, capsuleEffects{capsule.Name, balance})
	}
	return listing, err
}

func (l effectListing) print(w io.Writer) error {
	var text strings.Builder
	row := func(name string, b effects.Balance) {
		text.WriteString("  " + render.Printable(name))
		for _, list := range []types.Effects{b.Declared, b.Used, b.Unused, b.Missing} {
			text.WriteString("\t" + cmp.Or(render.Printable(strings.Join(list, ", ")), "-"))
		}
		text.WriteString("\n")
	}
	const heading = "\tdeclares\tuses\tunused\tmissing\n"
	for _, file := range l.Files {
		text.WriteString(render.Printable(file.Path) + heading)
		for _, function := range file.Functions {
			row(function.Name, function.Balance)
		}
		text.WriteString("\n")
	}
	if len(l.Capsules) > 0 {
		text.WriteString("capsules" + heading)
	}
	for _, capsule := range l.Capsules {
		row(capsule.Name, capsule.Balance)
	}
	buffered := bufio.NewWriter(w)
	columns := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(columns, text.String())
	return cmp.Or(err, columns.Flush(), buffered.Flush())
}
