package testrun

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sfnd-dev/sfnd/internal/process"
)

// child is a running test executable. It reads a block's index from descriptor 3 and answers on descriptor 4 with a
// status, a length and a message. Numbers are 64-bit words. It also answers once, unasked, when it is ready.
type child struct {
	group    *process.Group
	requests pipe
	replies  pipe
	output   *capture
	timeout  time.Duration
	exited   chan struct{}
	exit     error // valid once exited is closed
	dead     bool
}

var replyStatuses = [...]Status{Pass, Fail, Skip}

type pipe struct{ reader, writer *os.File }

func startChild(ctx context.Context, executable string, environment []string, timeout time.Duration) (c *child, err error) {
	c = &child{timeout: timeout, exited: make(chan struct{})}
	var output pipe
	for _, p := range []*pipe{&c.requests, &c.replies, &output} {
		if err == nil {
			p.reader, p.writer, err = os.Pipe()
		}
	}
	c.output = newCapture(output)
	if err == nil {
		command := exec.CommandContext(ctx, executable)
		command.Env = environment
		command.Stdout, command.Stderr = output.writer, output.writer
		command.ExtraFiles = []*os.File{c.requests.reader, c.replies.writer}
		err = c.start(command)
	}
	c.requests.reader.Close()
	c.replies.writer.Close()
	if err != nil {
		c.closePipes()
		return nil, fmt.Errorf("starting the test program: %w", err)
	}
	return c, nil
}

func (c *child) start(command *exec.Cmd) (err error) {
	if c.group, err = process.Start(command); err != nil {
		return err
	}
	go func() {
		c.exit = command.Wait()
		c.group.Kill() // a process that a test left behind would hold the pipes open
		close(c.exited)
	}()
	return nil
}

// run runs one block.
func (c *child) run(index int) Result {
	_ = binary.Write(c.requests.writer, binary.LittleEndian, int64(index)) // a dead child is noticed by its silence
	return c.await()
}

// await waits for the next reply.
func (c *child) await() Result {
	return c.timed(func() Result {
		if result, err := c.readReply(); err == nil {
			return result
		}
		<-c.exited
		c.dead = true
		if c.exit == nil {
			return Result{Status: Fail, Message: "the program exited before the test ended"}
		}
		return c.exitResult()
	})
}

func (c *child) readReply() (Result, error) {
	var header struct{ Status, Length uint64 }
	if err := binary.Read(c.replies.reader, binary.LittleEndian, &header); err != nil {
		return Result{}, err
	}
	if header.Status >= uint64(len(replyStatuses)) {
		c.group.Kill()
		return Result{}, errors.New("the test wrote to the harness's descriptor")
	}
	var message strings.Builder
	_, err := io.CopyN(&message, c.replies.reader, int64(header.Length))
	at, text := cutPlace(message.String())
	return Result{Status: replyStatuses[header.Status], Message: text, Assertion: at}, err
}

// finish lets the process end, and judges it by its exit status.
func (c *child) finish() Result {
	c.requests.writer.Close()
	return c.timed(func() Result {
		<-c.exited
		return c.exitResult()
	})
}

func (c *child) exitResult() Result {
	if c.exit != nil {
		return Result{Status: Fail, Message: "the program ended with " + c.exit.Error()}
	}
	return Result{Status: Pass}
}

// timed waits for a step within the time limit, and adds its duration and output to its result.
func (c *child) timed(step func() Result) Result {
	started := time.Now()
	limit := time.AfterFunc(c.timeout, c.group.Kill)
	result := step()
	if !limit.Stop() {
		c.dead = true
		result = Result{Status: Fail, Message: fmt.Sprintf("timed out after %v", c.timeout)}
	}
	result.Duration, result.Output = time.Since(started), c.output.take()
	return result
}

func (c *child) close() {
	c.group.Kill()
	<-c.exited
	c.closePipes()
}

func (c *child) closePipes() {
	c.requests.writer.Close()
	c.replies.reader.Close()
	c.output.close()
}
