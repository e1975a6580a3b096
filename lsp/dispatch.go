package lsp

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// maxQueued bounds the messages read ahead of the one being handled.
const maxQueued = 128

// codeRequestFailed is LSP's code for a valid request that cannot be granted.
const codeRequestFailed jsonrpc2.Code = -32803

// route decodes and handles one method.
type route func(s *server, ctx context.Context, params []byte) (any, error)

func decode[Params any](raw []byte) (*Params, error) {
	params := new(Params)
	if len(raw) > 0 {
		if err := protocol.Unmarshal(raw, params); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid parameters: %v", err)
		}
	}
	return params, nil
}

func request[Params, Result any](handle func(*server, context.Context, *Params) (Result, error)) route {
	return func(s *server, ctx context.Context, raw []byte) (any, error) {
		params, err := decode[Params](raw)
		if err != nil {
			return nil, err
		}
		return handle(s, ctx, params)
	}
}

func notification[Params any](handle func(*server, *Params) error) route {
	return request(func(s *server, _ context.Context, params *Params) (any, error) { return nil, handle(s, params) })
}

// queue gives messages their turns in arrival order, so a request sees exactly
// the edits sent before it, while the reader stays free to see a cancellation.
type queue struct {
	last    chan struct{} // closed when the newest message has had its turn; the reader's alone
	slots   chan struct{} // one token per message in flight
	drained sync.Once
}

func newQueue() *queue {
	q := &queue{last: make(chan struct{}), slots: make(chan struct{}, maxQueued)}
	close(q.last)
	return q
}

// admit and finish bracket a message. The stream calls them for a request, whose reply is written after its handler returns.
func (q *queue) admit()  { q.slots <- struct{}{} }
func (q *queue) finish() { <-q.slots }

type turnKey struct{}

// inTurn frees the reader, waits for earlier messages, and runs the handler.
func (q *queue) inTurn(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, r *jsonrpc2.Request) (any, error) {
		if !r.IsCall() {
			q.admit()
			defer q.finish()
		}
		previous, mine := q.last, make(chan struct{})
		q.last = mine
		endTurn := sync.OnceFunc(func() { close(mine) })
		defer endTurn()
		// An edit whose turn has come is spared the move to another goroutine. It never writes, so it cannot block the reader.
		if r.Method() != protocol.MethodTextDocumentDidChange || len(q.slots) > 1 {
			jsonrpc2.Async(ctx)
		}
		<-previous
		return handle(context.WithValue(ctx, turnKey{}, endTurn), r)
	}
}

// yieldTurn lets later messages run beside a slow request.
func yieldTurn(ctx context.Context) { ctx.Value(turnKey{}).(func())() }

// drain waits for the messages in flight, or until patience runs out, and lets no more in.
func (q *queue) drain() {
	q.drained.Do(func() {
		deadline := time.After(exitPatience)
		for range maxQueued {
			select {
			case q.slots <- struct{}{}:
			case <-deadline:
				return
			}
		}
	})
}

// handler is the whole chain that a message passes through.
func (s *server) handler() jsonrpc2.Handler {
	next := protocol.CancelHandler(s.queue.inTurn(s.dispatch))
	return func(ctx context.Context, r *jsonrpc2.Request) (any, error) {
		// The library recycles ctx, so nothing may derive a cancellation from it.
		result, err := next(context.WithoutCancel(ctx), r)
		switch _, coded := errors.AsType[*jsonrpc2.Error](err); {
		case err == nil:
			return result, nil
		case !r.IsCall():
			// Returning a notification's error would end the connection.
			s.log.Warn("ignored a notification", zap.String("method", r.Method()), zap.Error(err))
			return nil, nil
		case errors.Is(err, context.Canceled):
			return nil, protocol.ErrRequestCancelled
		case coded:
			return nil, err
		default:
			return nil, jsonrpc2.NewError(codeRequestFailed, err.Error())
		}
	}
}

// dispatch enforces the lifecycle and runs a message's route. A panic costs that message alone.
func (s *server) dispatch(ctx context.Context, r *jsonrpc2.Request) (result any, err error) {
	method, start := r.Method(), time.Now()
	defer func() {
		s.log.Debug(method, zap.Duration("took", time.Since(start)))
		if cause := recover(); cause != nil {
			s.log.Error("internal error", zap.String("method", method), zap.Any("cause", cause), zap.Stack("stack"))
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error in %s: %v", method, cause)
		}
	}()
	handle, known := s.routes[method]
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case method == protocol.MethodExit:
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case s.phase == started && method != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case !known && r.IsCall():
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %q", method)
	case !known:
		return nil, nil
	}
	return handle(s, ctx, r.Params())
}
