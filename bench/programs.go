package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
)

var programPattern = flag.String("programs", "", "time the compiled programs whose names match this `regexp`, beside their Go twins, and nothing else")

const programSources = "bench/testdata/programs"

// A program is NAME.sfn and NAME.go in testdata/programs. Both take a size, and print the same.
type program struct {
	name        string
	size, small int
}

var programs = []program{
	{"trees", 18, 8},
	{"interpreter", 300_000, 100},
	{"bytecode", 15_000_000, 100},
	{"text_building", 20_000, 3},
	{"text_splitting", 300, 1},
	{"word_counts", 8_000_000, 1000},
	{"hash_table", 60, 1},
	{"sorting", 40, 1},
	{"matrices", 100, 1},
	{"bodies", 5_000_000, 1000},
	{"closures", 250_000, 20},
	{"channels", 2_000_000, 1000},
	// Written after the compiler was tuned on those above.
	{"shortest_paths", 50, 1},
	{"json_parsing", 600, 1},
	{"life", 2000, 3},
}

// build compiles both twins from sources into folder, and checks that they print the same at the given size.
func (p program) build(ctx context.Context, sfnd, sources, folder string, size int) (twins [2]command, err error) {
	source, ours, theirs := filepath.Join(sources, p.name), filepath.Join(folder, p.name), filepath.Join(folder, p.name+"_go")
	for i, executable := range []string{ours, theirs} {
		twins[i] = command{folder, runtime.GOMAXPROCS(0), []string{executable, strconv.Itoa(size)}}
	}
	var outputs [4]string
	for i, argv := range [][]string{
		{sfnd, "build", source + ".sfn", "-o", ours}, {"go", "build", "-o", theirs, source + ".go"}, twins[0].argv, twins[1].argv,
	} {
		if outputs[i], err = outputOf(ctx, argv); err != nil {
			return twins, err
		}
	}
	if outputs[2] != outputs[3] {
		return twins, fmt.Errorf("%s prints\n%sbut its Go twin prints\n%s", p.name, outputs[2], outputs[3])
	}
	return twins, nil
}

// smallPeak asks GNU time for a program's peak memory, since a child of this process starts at this process's 7 MB.
func smallPeak(ctx context.Context, argv []string, report string) (bytes int64, err error) {
	if _, err := outputOf(ctx, append([]string{"time", "-f", "%M", "-o", report}, argv...)); err != nil {
		return 0, err
	}
	kibibytes, err := os.ReadFile(report)
	if err == nil {
		_, err = fmt.Sscan(string(kibibytes), &bytes)
	}
	return bytes << 10, err
}

func timePrograms(ctx context.Context, tools string) error {
	pattern, err := regexp.Compile(*programPattern)
	if err != nil {
		return err
	}
	var results table
	speed := 1.0
	for _, p := range programs {
		if !pattern.MatchString(p.name) {
			continue
		}
		twins, err := p.build(ctx, filepath.Join(tools, "sfnd"), programSources, tools, p.size)
		if err != nil {
			return err
		}
		costs, err := timeInTurn(ctx, twins[:])
		if err != nil {
			return err
		}
		for i, twin := range twins {
			if costs[i].peak, err = smallPeak(ctx, twin.argv, filepath.Join(tools, "peak")); err != nil {
				return err
			}
		}
		results = append(results, row{p.name, costs[0], "Go", costs[1]})
		speed *= float64(costs[1].wall) / float64(costs[0].wall)
	}
	if len(results) > 0 {
		fmt.Printf("Geometric mean of %d programs: %.2fx Go's speed\n\n", len(results), math.Pow(speed, 1/float64(len(results))))
	}
	if pattern.MatchString("symbol_table") {
		rows, err := timeSovereign(ctx, tools)
		if err != nil {
			return err
		}
		results = append(results, rows...)
	}
	return results.print(os.Stdout, nil)
}
