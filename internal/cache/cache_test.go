package cache

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func open(t *testing.T) *Cache {
	t.Helper()
	c, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func put(t *testing.T, c *Cache, key Key) string {
	t.Helper()
	path, err := c.Put(key, func(path string) error { return os.WriteFile(path, []byte("object code"), 0o700) })
	if err != nil {
		t.Error(err)
	}
	return path
}

func TestKeysKeepInputsApart(t *testing.T) {
	if NewKey("ab", "c") == NewKey("a", "bc") {
		t.Error("moving a boundary between inputs left the key unchanged")
	}
}

func TestDamagedEntryIsMadeAgain(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"truncated":      func(path string) error { return os.Truncate(path, 3) },
		"overwritten":    func(path string) error { return os.WriteFile(path, []byte("object c0de"), 0o700) },
		"removed":        os.Remove,
		"not executable": func(path string) error { return os.Chmod(path, 0o600) },
		"no checksum":    func(path string) error { return os.Remove(path + ".sum") },
	} {
		t.Run(name, func(t *testing.T) {
			c, key := open(t), NewKey("input")
			if err := damage(put(t, c, key)); err != nil {
				t.Fatal(err)
			}
			if _, ok := c.Get(key); ok {
				t.Fatal("the damaged entry was served")
			}
			put(t, c, key)
			if _, ok := c.Get(key); !ok {
				t.Error("the entry was not repaired")
			}
		})
	}
}

func TestFailedStepLeavesNothing(t *testing.T) {
	c, failure := open(t), errors.New("disk full")
	_, err := c.Put(NewKey("input"), func(path string) error {
		return errors.Join(os.WriteFile(path, []byte("half"), 0o600), failure)
	})
	if entries, _ := os.ReadDir(c.folder); !errors.Is(err, failure) || len(entries) != 0 {
		t.Errorf("got error %v and entries %v", err, entries)
	}
}

func TestWritersShareAKey(t *testing.T) {
	c, key := open(t), NewKey("input")
	var writers sync.WaitGroup
	for range 16 {
		writers.Go(func() {
			if text, err := os.ReadFile(put(t, c, key)); string(text) != "object code" {
				t.Errorf("read %q, %v", text, err)
			}
		})
	}
	writers.Wait()
}

func TestTrimKeepsWhatIsUsed(t *testing.T) {
	c, used, unused := open(t), NewKey("used"), NewKey("unused")
	put(t, c, used)
	put(t, c, unused)
	neighbour := filepath.Join(filepath.Dir(c.folder), "notes.txt")
	if err := os.WriteFile(neighbour, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(c.folder, "*"))
	long := time.Now().Add(-2 * keepUnused)
	for _, file := range append(files, neighbour) {
		if err := os.Chtimes(file, long, long); err != nil {
			t.Fatal(err)
		}
	}
	c.Get(used)
	c.Trim()
	_, hasUsed := c.Get(used)
	_, hasUnused := c.Get(unused)
	if _, err := os.Stat(neighbour); !hasUsed || hasUnused || err != nil {
		t.Errorf("used kept: %v, unused kept: %v, neighbour: %v", hasUsed, hasUnused, err)
	}
}

func TestFullCacheLosesItsLeastRecentlyUsed(t *testing.T) {
	c := open(t)
	ages := []time.Duration{0, 2 * keepAlways, 3 * keepAlways}
	for _, age := range ages {
		then := time.Now().Add(-age)
		if err := os.Chtimes(put(t, c, NewKey(age.String())), then, then); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(c.folder, "*"))
	var size int64
	for _, file := range files {
		info, _ := os.Stat(file)
		size += info.Size()
	}
	for _, step := range []struct {
		room int64
		kept int
	}{{size, 3}, {size - 1, 2}, {0, 1}} {
		c.trimTo(step.room)
		for i, age := range ages {
			if _, err := os.Stat(filepath.Join(c.folder, string(NewKey(age.String())))); (err == nil) != (i < step.kept) {
				t.Errorf("with room for %d bytes, the entry last used %v ago: %v", step.room, age, err)
			}
		}
	}
}
