package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	keepUnused   = 5 * 24 * time.Hour
	keepAlways   = 30 * time.Minute // another build may be about to use such an entry
	mostBytes    = 2 << 30          // a watcher adds executables at every save, so age alone is no bound
	trimInterval = 10 * time.Minute
)

// Trim removes old entries, and the least recently used of a cache that is too large. It ignores failures.
func (c *Cache) Trim() {
	stamp := filepath.Join(c.folder, "trimmed")
	if olderThan(stamp, trimInterval) && os.WriteFile(stamp, []byte(time.Now().String()), 0o600) == nil {
		c.trimTo(mostBytes)
	}
}

func (c *Cache) trimTo(room int64) {
	entries, _ := os.ReadDir(c.folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		room -= file.Size()
		if age := time.Since(file.ModTime()); age > keepUnused || room < 0 && age > keepAlways {
			os.RemoveAll(filepath.Join(c.folder, file.Name()))
		}
	}
}

func olderThan(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err != nil || time.Since(info.ModTime()) > age
}
