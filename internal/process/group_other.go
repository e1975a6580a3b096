//go:build !unix

package process

import (
	"errors"
	"os/exec"
)

// Group is a started program. There are none here, since the runtime has no port to this system.
type Group struct{}

// Start refuses to start a command.
func Start(*exec.Cmd) (*Group, error) { return nil, errors.ErrUnsupported }

// Kill has nothing to end.
func (*Group) Kill() {}
