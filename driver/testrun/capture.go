package testrun

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
)

// keptOutput is how much of the end of one block's output is kept, so that a runaway loop cannot fill memory.
const keptOutput = 1 << 20

// capture collects what a process prints, block by block. To find where a block's output ends, it writes a marker
// into the same pipe.
type capture struct {
	pipe
	marker []byte
	chunks chan string
}

func newCapture(output pipe) *capture {
	c := &capture{output, []byte(rand.Text() + "\n"), make(chan string, 1)}
	go c.collect()
	return c
}

func (c *capture) collect() {
	defer close(c.chunks)
	lines := bufio.NewReader(c.reader)
	var text []byte
	dropped := 0
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
		var ended bool
		text, ended = bytes.CutSuffix(append(text, line...), c.marker)
		if excess := len(text) - keptOutput; excess > 0 {
			text, dropped = text[excess:], dropped+excess
		}
		if !ended {
			continue
		}
		if dropped > 0 {
			text = append(fmt.Appendf(nil, "[%d earlier bytes are left out]\n", dropped), text...)
		}
		c.chunks <- string(text)
		text, dropped = nil, 0
	}
}

// take returns what has been printed since the last call.
func (c *capture) take() string {
	if _, err := c.writer.Write(c.marker); err != nil {
		return fmt.Sprintf("[the output was lost: %v]\n", err)
	}
	return <-c.chunks
}

func (c *capture) close() {
	c.reader.Close()
	c.writer.Close()
}
