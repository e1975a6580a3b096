package editors

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// terminal is a tmux server of the test's own, with one pane.
type terminal struct {
	t      *testing.T
	folder string
	env    []string
}

func (term terminal) tmux(args ...string) string {
	term.t.Helper()
	// A socket's path must be short, so it is relative to the folder.
	return run(term.t, term.folder, term.env, "tmux", append([]string{"-u", "-f", os.DevNull, "-S", "tmux"}, args...)...)
}

func (term terminal) press(keys ...string) {
	term.t.Helper()
	term.tmux(append([]string{"send-keys"}, keys...)...)
}

// await polls the screen, with its colour escapes if asked, until it fits.
func (term terminal) await(what string, fits func(screen string) bool, flags ...string) {
	term.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		screen := term.tmux(append([]string{"capture-pane", "-p"}, flags...)...)
		if fits(screen) {
			return
		}
		if time.Now().After(deadline) {
			term.t.Fatalf("the screen never showed %s:\n%s", what, screen)
		}
	}
}

func (term terminal) awaitText(text string) {
	term.t.Helper()
	term.await(text, func(screen string) bool { return strings.Contains(screen, text) })
}

// dismiss closes the pop-up that shows text. Helix would read a key that follows Escape at once as Alt.
func (term terminal) dismiss(text string) {
	term.t.Helper()
	term.press("Escape")
	term.await("no "+text, func(screen string) bool { return !strings.Contains(screen, text) })
}

func TestHelix(t *testing.T) {
	t.Parallel()
	helix, folder, home := testenv.Tool(t, "hx"), project(t), t.TempDir()
	config, env := filepath.Join(home, "helix"), environment(t, home)

	testenv.WriteFile(t, filepath.Join(config, "languages.toml"), read(t, "helix/languages.toml"))
	testenv.WriteFile(t, filepath.Join(config, "config.toml"), "theme = 'probe'\n[editor]\ntrue-color = true\n")
	testenv.WriteFile(t, filepath.Join(config, "themes", "probe.toml"), "keyword = '#010203'\n'ui.selection' = {}\n")
	run(t, grammarCopy(t), env, "sh", "install-helix")

	term := terminal{t, home, env}
	term.tmux("new-session", "-d", "-x", "140", "-y", "40", "-c", folder, helix, "main.sfn")
	defer term.tmux("kill-server")

	term.await("a coloured keyword", func(screen string) bool { return strings.Contains(screen, "2;1;2;3mreturn") }, "-e")
	term.awaitText("● 2")
	term.press("Space", "d")
	term.awaitText("E0801")
	term.awaitText("E0400")
	term.dismiss("E0801")

	goTo := func(line, column int) { term.press(fmt.Sprintf("%dG", line), fmt.Sprintf("%dl", column)) }
	goTo(6, 13)
	term.press("Space", "k")
	term.awaitText("rc, owned")
	term.dismiss("rc, owned")

	goTo(15, 5)
	term.press("Space", "a")
	term.awaitText("![io.console]")
	term.press("Enter")
	term.awaitText("fn main() ![io.console] {")
	term.press("gg", "xd")
	term.await("no diagnostics", func(screen string) bool { return !strings.Contains(screen, "●") })

	// With no plug-in, the IR is a code action.
	goTo(5, 13)
	term.press("Space", "a")
	term.awaitText("LLVM IR")
	term.press("Enter")
	term.awaitText("define ")
	requireUnsaved(t, folder)
}
