package incremental

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// maxFixRounds bounds a chain of fixes that each call for another, as an effect does in its callers.
const maxFixRounds = 1000

// Fixed is a file's text before and after its fixes.
type Fixed struct {
	Path, Before, After string
	Count               int
}

// Fix applies every fix that needs no choice to the input, then those that the
// fixes call for. It writes nothing: the new texts are left as buffers.
func (e *Engine) Fix(ctx context.Context, policy diagnostics.Policy) ([]Fixed, error) {
	fixed := map[string]Fixed{}
	seen := map[[2]string]bool{} // so that fixes which undo each other end
	for range maxFixRounds {
		snapshot := e.Snapshot()
		delta, err := snapshot.Refresh(ctx, Pass{})
		fixer := snapshot.ImportFixer()
		for _, f := range delta.Redone {
			text, count := diagnostics.ApplyFixes(f.Text, policy.Apply(fixer.Findings(f)))
			if count == 0 || seen[[2]string{f.Path, text}] || workspace.IsEmbedded(f.Path) {
				continue
			}
			seen[[2]string{f.Path, text}] = true
			file, known := fixed[f.Path]
			if !known {
				file = Fixed{Path: f.Path, Before: f.Text}
			}
			file.After, file.Count = text, file.Count+count
			fixed[f.Path] = file
			e.SetBuffer(f.Path, text)
		}
		snapshot.Release()
		if err != nil {
			return nil, err
		}
		if !e.queue.pending.Load() {
			break
		}
	}
	return slices.SortedFunc(maps.Values(fixed), func(a, b Fixed) int { return strings.Compare(a.Path, b.Path) }), nil
}
