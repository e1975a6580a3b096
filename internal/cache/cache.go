// Package cache keeps build products on disk under a hash of all that went into them.
//
// An entry is a file and its checksum, each put in place by a rename, and is used only if the two agree. So builds
// may share the cache, a killed build leaves nothing half written, and a damaged entry is simply made again.
package cache

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// touchInterval is how stale an entry's time of last use may be.
const touchInterval = time.Minute

// Key names an entry.
type Key string

// NewKey hashes the inputs of a build step.
func NewKey(inputs ...string) Key {
	hash := sha256.New()
	for _, input := range inputs {
		hash.Write(binary.AppendUvarint(nil, uint64(len(input))))
		hash.Write([]byte(input))
	}
	return Key(hex.EncodeToString(hash.Sum(nil)[:16]))
}

// Identity stands for a program among the inputs of a key. It changes when the program is replaced.
func Identity(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()), nil
}

// Cache is a folder of entries.
type Cache struct{ folder string }

// Open opens the cache under a folder, creating it if need be. With "" it opens the user's: $SFND_CACHE, or sfnd in
// the system's cache folder.
func Open(parent string) (*Cache, error) {
	if parent = cmp.Or(parent, os.Getenv("SFND_CACHE")); parent == "" {
		system, err := os.UserCacheDir()
		if err != nil {
			return nil, unusable(err)
		}
		parent = filepath.Join(system, "sfnd")
	}
	// Entries get a folder of their own, so that trimming never meets a user's files.
	folder, err := filepath.Abs(filepath.Join(parent, "sfnd-builds"))
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return nil, unusable(err)
	}
	return &Cache{folder}, nil
}

func unusable(cause error) error {
	return fmt.Errorf("cannot use the build cache (set SFND_CACHE to move it): %w", cause)
}

// Get returns the path of an entry, if it is there and whole.
func (c *Cache) Get(key Key) (path string, ok bool) {
	path = filepath.Join(c.folder, string(key))
	want, err := os.ReadFile(path + ".sum")
	if err != nil {
		return "", false
	}
	if got, err := checksum(path); err != nil || got != string(want) {
		return "", false
	}
	if olderThan(path, touchInterval) {
		now := time.Now()
		_ = os.Chtimes(path, now, now) // on failure the entry is merely trimmed sooner
		_ = os.Chtimes(path+".sum", now, now)
	}
	return path, true
}

// Put has produce write a file, which it may surround with others, and stores it as an entry.
func (c *Cache) Put(key Key, produce func(path string) error) (path string, err error) {
	scratch, err := os.MkdirTemp(c.folder, "scratch-")
	if err != nil {
		return "", unusable(err)
	}
	defer os.RemoveAll(scratch)
	product := filepath.Join(scratch, "product")
	if err := produce(product); err != nil {
		return "", err
	}
	path = filepath.Join(c.folder, string(key))
	if err := install(product, path); err != nil {
		return "", unusable(err)
	}
	return path, nil
}

func install(product, path string) error {
	sum, err := checksum(product)
	if err != nil {
		return err
	}
	if err := os.WriteFile(product+".sum", []byte(sum), 0o600); err != nil {
		return err
	}
	if err := os.Rename(product, path); err != nil {
		return err
	}
	return os.Rename(product+".sum", path+".sum")
}

// checksum covers a file's bytes and whether it can be run.
func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x %o", hash.Sum(nil), info.Mode()&0o100), err
}
