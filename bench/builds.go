package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sfnd-dev/sfnd/bench/twin"
)

var timingBuilds = flag.Bool("builds", false, "time run, test and watch --test, and nothing else")

const testedLines = 30_000

func timeBuilds(ctx context.Context, tools string) error {
	capsule, err := twin.Sailfin.Write(filepath.Join(tools, "tested"), twin.Chain, testedLines)
	if err != nil {
		return err
	}
	// The test imports the end of the chain, so it depends on every module.
	edited := capsule.Modules[len(capsule.Modules)-1]
	relative, _ := filepath.Rel(capsule.Root, strings.TrimSuffix(edited, ".sfn"))
	test := fmt.Sprintf("import { total_%[1]s } from \"./%[2]s\";\ntest \"total\" { assert total_%[1]s(7) < 65521; }\n", filepath.Base(relative), relative)
	if err := os.WriteFile(filepath.Join(capsule.Root, "total_test.sfn"), []byte(test), 0o666); err != nil {
		return err
	}

	sfnd, cores := filepath.Join(tools, "sfnd"), runtime.GOMAXPROCS(0)
	hello, err := timeColdAndWarm(ctx, "run, hello world", command{"examples", cores, []string{sfnd, "run", "hello.sfn"}}, tools, *runs)
	if err != nil {
		return err
	}
	suite, err := timeColdAndWarm(ctx, fmt.Sprintf("test, %d lines", testedLines), command{capsule.Root, cores, []string{sfnd, "test"}}, tools, 1)
	if err != nil {
		return err
	}
	saved, err := command{capsule.Root, cores, []string{sfnd, "watch", "--test"}}.timeSaves(ctx, edited, editBody, "1 passed, 0 failed")
	if err != nil {
		return err
	}
	return append(append(hello, suite...), row{name: "watch --test, save to result", ours: saved}).print(os.Stdout, nil)
}

// timeColdAndWarm leaves SFND_CACHE naming a cache that the command has filled.
func timeColdAndWarm(ctx context.Context, name string, c command, scratch string, coldRuns int) (table, error) {
	var cold []cost
	for range max(1, coldRuns) {
		cache, err := os.MkdirTemp(scratch, "cache")
		if err = errors.Join(err, os.Setenv("SFND_CACHE", cache)); err != nil {
			return nil, err
		}
		sample, err := c.run(ctx)
		if err != nil {
			return nil, err
		}
		cold = append(cold, sample)
	}
	warm, err := timeInTurn(ctx, []command{c})
	if err != nil {
		return nil, err
	}
	return table{{name: name + ", empty cache", ours: median(cold)}, {name: name + ", warm cache", ours: warm[0]}}, nil
}
