package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// timeSovereign sets a symbol table of a million entries beside the same program with everything counted.
func timeSovereign(ctx context.Context, tools string) (table, error) {
	var builds []command
	var drops []cost
	for i, flags := range [][]string{nil, {"--oracle=rc"}} {
		executable := filepath.Join(tools, "symbol_table"+strconv.Itoa(i))
		build := append([]string{filepath.Join(tools, "sfnd"), "build", filepath.Join(programSources, "symbol_table.sfn"), "-o", executable}, flags...)
		if _, err := outputOf(ctx, build); err != nil {
			return nil, err
		}
		builds = append(builds, command{tools, 1, []string{executable, "1000000"}})
		samples := make([]cost, max(1, *runs))
		for run := range samples {
			printed, err := outputOf(ctx, builds[i].argv)
			if err != nil {
				return nil, err
			}
			if samples[run].wall, err = time.ParseDuration(strings.TrimSpace(printed) + "us"); err != nil {
				return nil, err
			}
		}
		drops = append(drops, median(samples))
	}
	whole, err := timeInTurn(ctx, builds)
	if err != nil {
		return nil, err
	}
	return table{{"symbol_table", whole[0], "all rc", whole[1]}, {"symbol_table, its drop", drops[0], "all rc", drops[1]}}, nil
}

func outputOf(ctx context.Context, argv []string) (string, error) {
	output, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", argv, err, output)
	}
	return string(output), nil
}
