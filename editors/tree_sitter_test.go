package editors

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

// grammarCopy returns a scratch copy of the grammar, in which to generate its parser.
func grammarCopy(t *testing.T) string {
	t.Helper()
	testenv.Tool(t, "tree-sitter")
	folder := filepath.Join(t.TempDir(), "tree-sitter-sailfin")
	if err := os.CopyFS(folder, os.DirFS("tree-sitter-sailfin")); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestTreeSitter(t *testing.T) {
	t.Parallel()
	env := environment(t, t.TempDir())
	grammar := grammarCopy(t)
	run(t, grammar, env, "tree-sitter", "generate", "--js-runtime", "native")

	// This checks the corpus and the highlights, and compiles every query.
	run(t, grammar, env, "tree-sitter", "test")

	args := []string{"parse", "--quiet"}
	for _, folder := range []string{"runtime", "examples", "testdata/run"} {
		err := filepath.WalkDir(filepath.Join(testenv.Root(), folder), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".sfn") {
				args = append(args, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	run(t, grammar, env, "tree-sitter", args...)
}
