package incremental

import (
	"context"
	"errors"
	"sync"

	"github.com/sfnd-dev/sfnd/incremental/watch"
)

// Watch makes the engine follow the disk until stop is called. Call it before the first Snapshot.
func (e *Engine) Watch(options watch.Options) (stop func()) {
	watcher := watch.New(options, isRelevant)
	e.watcher.Store(watcher)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { watcher.Run(ctx, func(paths []string) { e.Touch(paths...) }) })
	return func() {
		e.watcher.CompareAndSwap(watcher, nil)
		cancel()
		running.Wait()
	}
}

// observe is called before a folder is listed, so that no later change to it goes unseen.
func (e *Engine) observe(dir string) {
	if watcher := e.watcher.Load(); watcher != nil {
		watcher.Add(dir)
	}
}

func (e *Engine) dropUnusedWatches() {
	if watcher := e.watcher.Load(); watcher != nil {
		watcher.Retain(e.workspace.Listed)
	}
}

// Loop watches the disk, and calls rebuild at once and after each change, until
// ctx ends or rebuild fails with anything but ErrSuperseded.
func (e *Engine) Loop(ctx context.Context, options watch.Options, rebuild func(*Snapshot) error) error {
	defer e.Watch(options)()
	var finished uint64
	for ctx.Err() == nil {
		var err error
		snapshot := e.Snapshot()
		if e.revision != finished {
			if err = rebuild(snapshot); err == nil {
				finished = e.revision
			}
		}
		snapshot.Release()
		if err != nil && !errors.Is(err, ErrSuperseded) && ctx.Err() == nil {
			return err
		}
		select {
		case <-e.Changed():
		case <-ctx.Done():
		}
	}
	return nil
}
