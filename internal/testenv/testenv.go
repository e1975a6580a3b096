// Package testenv gives tests the programs they drive: sfnd itself, outside tools, and compiled Sailfin.
package testenv

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/clang"
)

// root is found before any test can change the working directory.
var root = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

// Root is the repository's top folder.
func Root() string { return root }

// Tool returns the path of an outside program. Without it the test is skipped, or fails in CI.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	require(t, err)
	return path
}

// Clang returns the clang that sfnd would use. Without one the test is skipped, or fails in CI.
func Clang(t testing.TB) *clang.Clang {
	t.Helper()
	found, err := clang.Find()
	require(t, err)
	return found
}

func require(t testing.TB, missing error) {
	t.Helper()
	if missing == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%v (scripts/setup installs it)", missing)
	}
	t.Skipf("%v (scripts/setup installs it)", missing)
}

// Sfnd returns the path of an up-to-date sfnd executable, alone in its folder.
func Sfnd(t testing.TB) string {
	t.Helper()
	path, err := buildSfnd()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var buildSfnd = sync.OnceValues(func() (string, error) {
	// `go test` reuses a result until something that the test itself read changes, so list the sources.
	err := filepath.WalkDir(Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == "node_modules") && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	build := exec.Command("go", "tool", "-n", "sfnd") // builds into Go's cache, which all packages' tests share
	build.Dir, build.Stderr = Root(), &stderr
	path, err := build.Output()
	if err != nil {
		return "", fmt.Errorf("building sfnd: %w\n%s", err, &stderr)
	}
	return strings.TrimSpace(string(path)), nil
})

// Folder writes files, keyed by slash-separated path, into a new scratch folder and returns it.
func Folder(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		WriteFile(t, filepath.Join(folder, name), text)
	}
	return folder
}

// WriteFile writes a file, and makes its folder if need be.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
