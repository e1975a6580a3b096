package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReplaceKeepsLinksAndPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "a.sfn"), filepath.Join(dir, "link.sfn")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Symlink(target, link))
	must(t, Replace(link, []byte("new")))

	text, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	linkInfo, _ := os.Lstat(link)
	if string(text) != "new" || info.Mode() != 0o600 || linkInfo.Mode()&os.ModeSymlink == 0 {
		t.Errorf("text %q, mode %v, link mode %v", text, info.Mode(), linkInfo.Mode())
	}
}

func TestReplaceRefusesAReadOnlyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.sfn")
	must(t, os.WriteFile(path, []byte("old"), 0o444))
	if err := Replace(path, []byte("new")); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("error = %v", err)
	}
}

func TestAFailedWriteLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.ll")
	must(t, os.Mkdir(path, 0o777))
	err := Write(path, []byte("text"))
	if entries, _ := os.ReadDir(dir); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path) || len(entries) != 1 {
		t.Errorf("error = %v, entries = %v", err, entries)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
