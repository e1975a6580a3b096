// Package clang turns LLVM text into executables. It compiles only the modules that a program reaches, in
// parallel, and caches each product.
package clang

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/sfnd-dev/sfnd/internal/cache"
)

const (
	oldestVersion = 15 // the first to read opaque pointers by default
	newestVersion = 24 // the highest suffix that is tried
	installHint   = "install it with `sudo apt-get install clang-19 lld-19` (Debian, Ubuntu), `sudo dnf install clang lld` " +
		"(Fedora) or `xcode-select --install` (macOS), or set SFND_CLANG to its path"
)

// Clang is an installed clang.
type Clang struct {
	Path     string
	identity string // changes when the program is replaced
	hasLLD   bool
}

// Find locates $SFND_CLANG, else the newest clang-N on PATH, else clang.
func Find() (*Clang, error) {
	if chosen := os.Getenv("SFND_CLANG"); chosen != "" {
		found, err := at(chosen)
		if err != nil {
			return nil, fmt.Errorf("SFND_CLANG does not name a program: %w", err)
		}
		return found, nil
	}
	// Where both exist, plain `clang` is often too old: Debian 12's is 14.
	for version := newestVersion; version >= oldestVersion; version-- {
		if found, err := at("clang-" + strconv.Itoa(version)); err == nil {
			return found, nil
		}
	}
	if found, err := at("clang"); err == nil {
		return found, nil
	}
	return nil, fmt.Errorf("building a program needs clang %d or later, and none is on PATH: %s", oldestVersion, installHint)
}

func at(name string) (*Clang, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, err
	}
	file, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	identity, err := cache.Identity(file)
	if err != nil {
		return nil, err
	}
	_, noLLD := os.Stat(filepath.Join(filepath.Dir(file), "ld.lld"))
	return &Clang{Path: path, identity: identity, hasLLD: noLLD == nil}, nil
}

// failure is a run of clang that did not succeed.
type failure struct {
	cause  error
	output string
}

func (f *failure) Error() string {
	return strings.TrimSpace(fmt.Sprintf("clang failed (%v)\n%s", f.cause, f.output))
}

func (c *Clang) run(ctx context.Context, stdin []byte, args ...string) error {
	command := exec.CommandContext(ctx, c.Path, args...)
	command.Stdin = bytes.NewReader(stdin)
	command.Env = append(os.Environ(), "LC_ALL=C") // the linker's messages are parsed
	output, err := command.CombinedOutput()
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if version := c.version(ctx); version != 0 && version < oldestVersion {
		return fmt.Errorf("%s is clang %d, and sfnd needs %d or later: %s", c.Path, version, oldestVersion, installHint)
	}
	return &failure{err, string(output)}
}

var versionPattern = regexp.MustCompile(`clang version (\d+)`)

// version is clang's major version, or 0. Asking costs as much as a small compile, so only a failure does.
func (c *Clang) version(ctx context.Context) int {
	banner, _ := exec.CommandContext(ctx, c.Path, "--version").Output()
	match := versionPattern.FindSubmatch(banner)
	if match == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(match[1]))
	return version
}
