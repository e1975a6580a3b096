//go:build unix

package process

import (
	"bufio"
	"io"
	"os/exec"
	"testing"
)

func TestGrandchildrenEndWithTheGroup(t *testing.T) {
	for name, end := range map[string]func(*Group){
		"killed":        (*Group).Kill,
		"sfnd vanishes": func(group *Group) { group.lifeline.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			command := exec.Command("sh", "-c", "(echo ready; sleep 30; echo survived) & wait")
			pipe, err := command.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			group, err := Start(command)
			if err != nil {
				t.Fatal(err)
			}
			defer group.Kill()
			output := bufio.NewReader(pipe)
			if line, err := output.ReadString('\n'); line != "ready\n" {
				t.Fatalf("read %q, %v", line, err)
			}
			end(group)
			// The pipe ends only when every process that holds it has.
			if rest, _ := io.ReadAll(output); len(rest) > 0 || command.Wait() == nil {
				t.Errorf("the program ran on and printed %q", rest)
			}
		})
	}
}
