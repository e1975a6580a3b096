package lsp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// maxMessageSize is the largest body the server reads.
const maxMessageSize = 64 << 20

// stream frames messages with Content-Length headers. Unlike the library's
// stream, it bounds what a peer can make it allocate and survives a bad body.
type stream struct {
	in    *bufio.Reader
	queue *queue
	// inputEnded runs when input ends, while replies can still be written.
	inputEnded func(error)
	// broken is told of a failed write.
	broken func(error)

	writing sync.Mutex
	out     *bufio.Writer
}

// Read returns the next well-formed message, answering the others with an error.
func (s *stream) Read(context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, err := s.next()
		refusal, refused := errors.AsType[*jsonrpc2.Error](err)
		if !refused {
			if err != nil {
				s.inputEnded(err)
			} else if _, isCall := message.(*jsonrpc2.Call); isCall {
				s.queue.admit()
			}
			return message, 0, err
		}
		if _, err := s.write(jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal)); err != nil {
			return nil, 0, err
		}
	}
}

func (s *stream) next() (jsonrpc2.Message, error) {
	length, err := s.readHeader()
	if err != nil {
		return nil, err
	}
	if length > maxMessageSize {
		if _, err := io.CopyN(io.Discard, s.in, length); err != nil {
			return nil, err
		}
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "a message of %d bytes is over the limit of 64 MiB", length)
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, fmt.Errorf("reading a message of %d bytes: %w", length, err)
	}
	return jsonrpc2.DecodeMessage(body)
}

// readHeader returns the length of the body that follows. With no length there
// is no way to find the next message, so a bad header ends the connection.
func (s *stream) readHeader() (int64, error) {
	length := int64(-1)
	for fields := 0; ; {
		line, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, errors.New("a message header line is too long")
		} else if err != nil {
			return 0, err
		}
		line = bytes.TrimSpace(line)
		switch {
		case len(line) > 0:
			fields++
		case fields == 0:
			continue
		case length < 0:
			return 0, errors.New("a message header has no valid Content-Length")
		default:
			return length, nil
		}
		if name, value, _ := bytes.Cut(line, []byte(":")); bytes.EqualFold(name, []byte("Content-Length")) {
			if length, err = strconv.ParseInt(string(bytes.TrimSpace(value)), 10, 64); err != nil {
				return 0, fmt.Errorf("bad Content-Length: %w", err)
			}
		}
	}
}

// incomingKey marks the contexts of incoming messages. Only a reply is written with one, and its type is not exported.
type incomingKey struct{}

// Write sends one message.
func (s *stream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	if ctx.Value(incomingKey{}) != nil {
		defer s.queue.finish()
	}
	return s.write(message)
}

// write is the only writer of the output.
func (s *stream) write(message jsonrpc2.Message) (int64, error) {
	body := jsonrpc2.AppendMessage(nil, message)
	s.writing.Lock()
	defer s.writing.Unlock()
	// A bufio.Writer keeps its first error, and Flush returns it.
	_, _ = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n", len(body))
	_, _ = s.out.Write(body)
	err := s.out.Flush()
	if err != nil {
		s.broken(err)
	}
	return int64(len(body)), err
}

// Close leaves the pipes to the caller of Serve.
func (s *stream) Close() error { return nil }

// codec knows the protocol's unions; the library does not export its own.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }
