package watch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newWatcher(options Options) *Watcher {
	return New(options, func(name string) bool { return strings.HasSuffix(name, ".sfn") })
}

// run starts a watcher, and returns a function that waits until it reports a path.
func run(t *testing.T, w *Watcher) (await func(path string)) {
	batches, done := make(chan []string, 1000), make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer close(done)
		w.Run(ctx, func(paths []string) { batches <- paths })
	}()
	t.Cleanup(func() { cancel(); <-done })
	return func(path string) {
		t.Helper()
		for timeout := time.After(time.Minute); ; {
			select {
			case batch := <-batches:
				if slices.Contains(batch, path) {
					return
				}
			case <-timeout:
				t.Fatalf("%s was never reported", path)
			}
		}
	}
}

func TestTheWatchLimitIsNamedOnceAndPollingTakesOver(t *testing.T) {
	var warnings []string
	w := newWatcher(Options{Warn: func(err error) { warnings = append(warnings, err.Error()) }})
	w.addWatch = func(string) error { return syscall.ENOSPC }
	first, second := t.TempDir(), t.TempDir()
	w.Add(first)
	w.Add(second)
	if len(warnings) != 1 || !strings.Contains(warnings[0], "max_user_watches") {
		t.Errorf("warnings = %q", warnings)
	}
	await := run(t, w)
	path := filepath.Join(second, "a.sfn")
	testenv.WriteFile(t, path, "")
	await(path)
}

func TestPollingSeesASecondWriteWithinOneTick(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{"new.sfn": "1", "old.sfn": "1"})
	path, now, past := filepath.Join(dir, "new.sfn"), time.Now(), time.Now().Add(-time.Hour)
	_ = os.Chtimes(filepath.Join(dir, "old.sfn"), past, past)
	_ = os.Chtimes(path, now, now)
	w := newWatcher(Options{Poll: time.Hour})
	w.Add(dir)
	testenv.WriteFile(t, path, "2")
	_ = os.Chtimes(path, now, now)
	if got := w.poll(); !slices.Equal(got, []string{path}) {
		t.Errorf("reported %q, want only %s", got, path)
	}
}

func TestAnOverflowReportsEveryFolder(t *testing.T) {
	dir := t.TempDir()
	w := newWatcher(Options{})
	w.Add(dir)
	await := run(t, w)
	w.system.Errors <- fsnotify.ErrEventOverflow
	await(dir)
}

func TestAMovedFolderReportsUnderItsNewName(t *testing.T) {
	root := testenv.Folder(t, map[string]string{"old/inner/a.sfn": ""})
	w := newWatcher(Options{})
	for _, dir := range []string{"", "old", "old/inner"} {
		w.Add(filepath.Join(root, dir))
	}
	await := run(t, w)
	if err := os.Rename(filepath.Join(root, "old"), filepath.Join(root, "new")); err != nil {
		t.Fatal(err)
	}
	await(filepath.Join(root, "new"))
	w.Add(filepath.Join(root, "new", "inner"))
	path := filepath.Join(root, "new", "inner", "a.sfn")
	testenv.WriteFile(t, path, "changed")
	await(path)
}
