// Command bench times sfnd beside go/parser + go/types and gopls, on the same program in both languages.
//
//	go run ./bench                      300,000 lines in many small modules
//	go run ./bench -editor=false        commands only
//	go run ./bench -programs .          compiled programs beside their twins in Go
//	go run ./bench -builds              run, test and watch --test
//	go run ./bench -lines 3000,30000,300000,3000000 -shapes many,huge,chain,hub
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sfnd-dev/sfnd/bench/twin"
)

const goplsPackage = "golang.org/x/tools/gopls@v0.23.0"

var (
	lineCounts = flag.String("lines", "300000", "workspace sizes, separated by commas")
	shapes     = flag.String("shapes", string(twin.Many), fmt.Sprintf("workspace shapes, of %v, separated by commas", twin.Shapes))
	runs       = flag.Int("runs", 5, "how often to run each command")
	commands   = flag.Bool("commands", true, "time the commands")
	editor     = flag.Bool("editor", true, "time the language server")
	withGopls  = flag.Bool("gopls", true, "time gopls too, which `go install` fetches")
	limit      = flag.Duration("limit", 5*time.Minute, "give up on one process after this long")
	folder     = flag.String("keep", "", "write the workspaces to this `folder` and leave them there")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

// trial is one pair of workspaces, and the folder that holds the programs to time on them.
type trial struct {
	tools           string
	sailfin, golang twin.Workspace
}

func (t trial) tool(name string) string { return filepath.Join(t.tools, name) }

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "sfnd-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := install(ctx, scratch); err != nil {
		return err
	}
	if *timingBuilds {
		return timeBuilds(ctx, scratch)
	}
	if *programPattern != "" {
		return timePrograms(ctx, scratch)
	}
	for shape := range strings.SplitSeq(*shapes, ",") {
		var smaller table
		for count := range strings.SplitSeq(*lineCounts, ",") {
			lines, err := strconv.Atoi(count)
			if err != nil {
				return err
			}
			t, err := newTrial(scratch, twin.Shape(shape), lines)
			if err != nil {
				return err
			}
			results, err := t.measure(ctx)
			if err != nil {
				return err
			}
			fmt.Printf("\n%d lines, shape %s, %d modules\n\n", lines, shape, len(t.sailfin.Modules))
			if err := results.print(os.Stdout, smaller); err != nil {
				return err
			}
			smaller = results
		}
	}
	return nil
}

func install(ctx context.Context, tools string) error {
	builds := [][]string{{"github.com/sfnd-dev/sfnd/cmd/sfnd", "github.com/sfnd-dev/sfnd/bench/gotypes"}}
	if *editor && *withGopls && *programPattern == "" && !*timingBuilds {
		builds = append(builds, []string{goplsPackage})
	}
	for _, packages := range builds {
		command := exec.CommandContext(ctx, "go", append([]string{"install"}, packages...)...)
		command.Env, command.Stderr = append(os.Environ(), "GOBIN="+tools), os.Stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s: %w", command, err)
		}
	}
	return nil
}

func newTrial(scratch string, shape twin.Shape, lines int) (t trial, err error) {
	root, err := filepath.Abs(filepath.Join(cmp.Or(*folder, scratch), fmt.Sprintf("%s-%d", shape, lines)))
	if err != nil {
		return t, err
	}
	t.tools = scratch
	if t.sailfin, err = twin.Sailfin.Write(filepath.Join(root, "sailfin"), shape, lines); err != nil {
		return t, err
	}
	t.golang, err = twin.Go.Write(filepath.Join(root, "go"), shape, lines)
	return t, err
}

func (t trial) measure(ctx context.Context) (results table, err error) {
	if *commands {
		if results, err = t.timeCommands(ctx); err != nil {
			return nil, err
		}
	}
	if !*editor {
		return results, nil
	}
	rows, err := t.timeEditing(ctx)
	return append(results, rows...), err
}
