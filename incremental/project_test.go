package incremental

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A project is a scratch folder with an engine on it.
type project struct {
	*Engine
	t    testing.TB
	root string

	mu sync.Mutex
	ir map[string]string // what a consumer of each Refresh would hold
}

func newProject(t testing.TB, files map[string]string) *project {
	return openProject(t, workspace.Canonical(testenv.Folder(t, files)))
}

func openProject(t testing.TB, root string) *project {
	return &project{Engine: New(Options{Folders: []string{root}}), t: t, root: root, ir: map[string]string{}}
}

func (p *project) path(name string) string { return filepath.Join(p.root, name) }

func (p *project) name(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, p.root+string(filepath.Separator)))
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	testenv.WriteFile(p.t, p.path(name), text)
	p.Touch(p.path(name))
}

func (p *project) replace(name, old, replacement string) {
	p.t.Helper()
	text, err := os.ReadFile(p.path(name))
	if err != nil || !strings.Contains(string(text), old) {
		p.t.Fatalf("%s does not hold %q (%v)", name, old, err)
	}
	p.write(name, strings.Replace(string(text), old, replacement, 1))
}

func (p *project) remove(name string) {
	p.must(os.RemoveAll(p.path(name)))
	p.Touch(p.path(name))
}

// refresh runs the whole pipeline, and describes its delta as "redone -removed ~rewarned".
func (p *project) refresh() string {
	p.t.Helper()
	s := p.Snapshot()
	defer s.Release()
	emitted := map[string]string{}
	delta, err := s.Refresh(p.t.Context(), Pass{Shed: true, Emit: func(f *File, text []byte) error {
		p.mu.Lock()
		defer p.mu.Unlock()
		emitted[f.Path] = string(text)
		return nil
	}})
	p.must(err)
	var words []string
	for _, f := range delta.Redone {
		p.ir[f.Path] = emitted[f.Path]
		words = append(words, p.name(f.Path))
	}
	for _, path := range delta.Removed {
		delete(p.ir, path)
		words = append(words, "-"+p.name(path))
	}
	for _, f := range delta.Rewarned {
		words = append(words, "~"+p.name(f.Path))
	}
	return strings.Join(words, " ")
}

// codes lists the findings as "file:CODE".
func (p *project) codes() string {
	s := p.Snapshot()
	defer s.Release()
	var words []string
	for _, f := range s.Reported() {
		for _, finding := range f.Diagnostics() {
			words = append(words, fmt.Sprintf("%s:%s", p.name(f.Path), finding.Code))
		}
	}
	return strings.Join(words, " ")
}

func (p *project) expect(redone, codes string) {
	p.t.Helper()
	if got := p.refresh(); got != redone {
		p.t.Errorf("redid %q, want %q", got, redone)
	}
	if got := p.codes(); got != codes {
		p.t.Errorf("found %q, want %q", got, codes)
	}
}
