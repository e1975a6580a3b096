//go:build unix

// Package process runs programs so that neither they nor their children outlive sfnd.
package process

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// Group is a started program and whatever it starts in turn.
type Group struct {
	guard    *exec.Cmd
	lifeline *os.File
	kill     sync.Once
}

// Start starts a command in a process group of its own. The caller must wait for the command and call Kill.
//
// The group is led by a shell that waits on a pipe from sfnd and then kills the group. The pipe closes however sfnd
// ends, SIGKILL included.
func Start(command *exec.Cmd) (*Group, error) {
	reader, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	guard := exec.Command("/bin/sh", "-c", `trap "" TERM INT HUP; read -r line; kill -s KILL 0`)
	guard.Stdin = reader
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := guard.Start(); err != nil {
		lifeline.Close()
		return nil, err
	}
	group := &Group{guard: guard, lifeline: lifeline}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := command.Start(); err != nil {
		group.Kill()
		return nil, err
	}
	return group, nil
}

// Kill ends every process of the group. It may be called again, and from any goroutine.
func (g *Group) Kill() {
	g.kill.Do(func() {
		// The guard has not been waited for, so its id cannot have passed to another group.
		_ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGKILL) // fails only if all are gone
		g.lifeline.Close()
		_ = g.guard.Wait() // reports the signal just sent
	})
}
