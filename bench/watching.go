package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// An edit gives a module's text after the nth save. Each differs from all before it.
type edit func(original string, n int) string

func editBody(original string, n int) string {
	return strings.Replace(original, "% 65521", fmt.Sprint("% ", 65521-n), 1)
}

// editSignature gives a function that other modules import a parameter which they may leave out.
func editSignature(original string, n int) string {
	return strings.Replace(original, "(seed: int)", fmt.Sprintf("(seed: int, spare: int = %d)", n), 1)
}

// timeSaves saves a module again and again under a watcher, which prints a line with verdict in it each time.
func (c command) timeSaves(ctx context.Context, module string, change edit, verdict string) (_ cost, err error) {
	original, err := os.ReadFile(module)
	if err != nil {
		return cost{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, *limit)
	defer cancel()
	watcher := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	watcher.Dir, watcher.Stderr = c.folder, os.Stderr
	pipe, err := watcher.StdoutPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return cost{}, err
	}
	defer func() {
		cancel()
		_ = watcher.Wait() // it was killed
		err = errors.Join(err, os.WriteFile(module, original, 0o666))
	}()

	var samples []cost
	for lines, saved := bufio.NewReader(pipe), time.Now(); len(samples) <= max(1, *runs); {
		line, err := lines.ReadString('\n')
		if err != nil || strings.HasPrefix(line, "FAIL") {
			return cost{}, fmt.Errorf("%s did not print %q", watcher, verdict)
		}
		if !strings.Contains(line, verdict) {
			continue
		}
		samples = append(samples, cost{wall: time.Since(saved)})
		time.Sleep(typingPause)
		saved = time.Now()
		if err := os.WriteFile(module, []byte(change(string(original), len(samples))), 0o666); err != nil {
			return cost{}, err
		}
	}
	return median(samples[1:]), nil // the first is the watcher's start
}
