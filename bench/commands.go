package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// command is a program to time in a folder, with a bound on the cores it uses.
type command struct {
	folder string
	cores  int
	argv   []string
}

func (t trial) timeCommands(ctx context.Context) (table, error) {
	all := runtime.GOMAXPROCS(0)
	sfnd := func(cores int, args ...string) command {
		return command{t.sailfin.Root, cores, append([]string{t.tool("sfnd")}, args...)}
	}
	timed := []command{
		{t.golang.Root, 1, []string{t.tool("gotypes")}},
		sfnd(1, "check"), sfnd(1, "--once"), sfnd(all, "check"), sfnd(all, "--once"),
		sfnd(all, "effects"), sfnd(all, "fmt", "src"), sfnd(all, "emit", "llvm", t.sailfin.Modules[len(t.sailfin.Modules)-1]),
	}
	costs, err := timeInTurn(ctx, timed)
	if err != nil {
		return nil, err
	}
	var saves [2]cost
	for i, change := range []edit{editBody, editSignature} {
		if saves[i], err = sfnd(all, "watch", "--json").timeSaves(ctx, t.sailfin.Middle(), change, `"exit_code":0`); err != nil {
			return nil, err
		}
	}
	goTypes, check, once := costs[0], costs[1], costs[2]
	cores := fmt.Sprintf(", %d cores", all)
	return table{
		{"check, 1 core", check, "go/types", goTypes},
		{"--once, 1 core", once, "go/types", goTypes},
		{"check" + cores, costs[3], "1 core", check},
		{"--once" + cores, costs[4], "1 core", once},
		{name: "effects", ours: costs[5]},
		{name: "fmt", ours: costs[6]},
		{name: "emit llvm, 1 module", ours: costs[7]},
		{name: "watch, body saved", ours: saves[0]},
		{name: "watch, signature saved", ours: saves[1]},
	}, nil
}

// timeInTurn runs the commands in turn, round after round, so that a noisy moment hurts all alike.
func timeInTurn(ctx context.Context, timed []command) ([]cost, error) {
	samples := make([][]cost, len(timed))
	for range max(1, *runs) {
		for i, c := range timed {
			sample, err := c.run(ctx)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	medians := make([]cost, len(timed))
	for i := range timed {
		medians[i] = median(samples[i])
	}
	return medians, nil
}

func (c command) run(ctx context.Context) (cost, error) {
	ctx, cancel := context.WithTimeout(ctx, *limit)
	defer cancel()
	var stderr strings.Builder
	process := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	process.Dir, process.Stderr = c.folder, &stderr
	process.Env = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(c.cores))
	forgetOwnPeak()
	start := time.Now()
	if err := process.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%.2000s", process, err, &stderr)
	}
	state := process.ProcessState
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), peakBytes(state)}, nil
}

// median takes the median of each measure apart.
func median(samples []cost) cost {
	of := func(measure func(cost) int64) int64 {
		values := make([]int64, len(samples))
		for i, sample := range samples {
			values[i] = measure(sample)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return cost{
		wall: time.Duration(of(func(c cost) int64 { return int64(c.wall) })),
		cpu:  time.Duration(of(func(c cost) int64 { return int64(c.cpu) })),
		peak: of(func(c cost) int64 { return c.peak }),
	}
}
