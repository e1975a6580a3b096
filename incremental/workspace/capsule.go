package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// Kind is what a capsule builds.
type Kind string

// The values of `[build] kind`.
const (
	Library Kind = "library"
	Binary  Kind = "binary"
	Runtime Kind = "runtime"
)

// Capsule is a folder with a capsule.toml.
type Capsule struct {
	Manifest *Manifest
	Dir      string
	Name     string
	Kind     Kind
	// Entry is the file of `[build] entry`: by default src/main.sfn for a binary, else src/mod.sfn.
	Entry string
	// Required is `[capabilities] required`. An empty list sets no bound.
	Required []string
	// RequiredByTests is Required and `dev-required`, unless Required is empty.
	RequiredByTests []string
	// Prelude is a runtime's prelude file.
	Prelude string
	// HasForeignSources says that a runtime lists C or LLVM sources too.
	HasForeignSources bool

	required     []Value
	toolchain    string
	dependencies map[string]string
	sources      []string
	linkLibs     []string
	targets      []target
}

// A target is a runtime's `[targets.<triple>]`, applied to the base lists.
type target struct {
	triple   string
	normal   string // the triple as normalTriple spells it
	sources  []string
	linkLibs []string
	replaced map[string]string
}

func (w *Workspace) readCapsule(dir string) *Capsule {
	m := w.manifest(dir, capsuleManifest)
	if m == nil {
		return nil
	}
	kind := m.value("build", "kind")
	c := &Capsule{
		Manifest:     m,
		Dir:          dir,
		Name:         m.value("capsule", "name").Text,
		Kind:         Kind(kind.Text),
		required:     m.list("capabilities", "required"),
		toolchain:    m.value("toolchain", "sfn").Text,
		dependencies: map[string]string{},
	}
	if c.Required = texts(c.required); len(c.Required) > 0 {
		c.RequiredByTests = append(texts(c.required), texts(m.list("capabilities", "dev-required"))...)
	}
	m.versions(c.dependencies, "dev-dependencies")
	m.versions(c.dependencies, "dependencies")

	entry := "src/mod.sfn"
	switch c.Kind {
	case Binary:
		entry = "src/main.sfn"
	case Runtime:
		w.readRuntime(c)
	case Library, "":
	default:
		m.Report(diagnostics.BadManifest, kind.Span, "`%s` is no kind of capsule: write `library`, `binary` or `runtime`", kind.Text)
	}
	c.Entry = cmp.Or(w.listedFile(c, m.value("build", "entry")), join(dir, entry))
	return c
}

func (w *Workspace) readRuntime(c *Capsule) {
	m := c.Manifest
	c.Prelude = cmp.Or(w.listedFile(c, m.value("build", "prelude-entry")), join(c.Dir, "prelude.sfn"))
	c.sources = w.listedFiles(c, m.list("build", "sfn-sources"))
	c.HasForeignSources = len(m.list("build", "c-sources"))+len(m.list("build", "ll-sources")) > 0
	c.linkLibs = texts(m.list("build", "link-libs"))
	for _, triple := range m.names("targets") {
		t := target{triple: triple, normal: normalTriple(triple), replaced: map[string]string{}}
		for _, pair := range m.list("targets", triple, "sfn-sources-replace") {
			old, replacement, ok := strings.Cut(pair.Text, "=")
			if !ok {
				m.Report(diagnostics.BadManifest, pair.Span, "a replacement is written `old.sfn=new.sfn`")
				continue
			}
			t.replaced[w.listedFile(c, Value{old, pair.Span})] = w.listedFile(c, Value{replacement, pair.Span})
		}
		for _, source := range c.sources {
			t.sources = append(t.sources, cmp.Or(t.replaced[source], source))
		}
		t.sources = amend(t.sources, w.listedFiles(c, m.list("targets", triple, "sfn-sources-add")),
			w.listedFiles(c, m.list("targets", triple, "sfn-sources-drop")))
		t.linkLibs = amend(c.linkLibs, texts(m.list("targets", triple, "link-libs-add")), texts(m.list("targets", triple, "link-libs-drop")))
		c.HasForeignSources = c.HasForeignSources || len(m.list("targets", triple, "ll-sources-add")) > 0
		c.targets = append(c.targets, t)
	}
	for _, gate := range m.names("sfn-source-gates") {
		w.listedFiles(c, m.list("sfn-source-gates", gate))
	}
}

func amend(base, added, dropped []string) []string {
	return slices.DeleteFunc(slices.Concat(base, added), func(item string) bool { return slices.Contains(dropped, item) })
}

// listedFile returns the path of a file that the manifest names, and warns if it is missing.
func (w *Workspace) listedFile(c *Capsule, name Value) string {
	if name.Text == "" {
		return ""
	}
	path := join(c.Dir, strings.TrimSpace(name.Text))
	if found, ok := w.locate(path); ok {
		return found
	}
	c.Manifest.Report(diagnostics.ListedFileMissing, name.Span, "the manifest lists `%s`, which does not exist", name.Text)
	return path
}

func (w *Workspace) listedFiles(c *Capsule, names []Value) []string {
	var paths []string
	for _, name := range names {
		paths = append(paths, w.listedFile(c, name))
	}
	return paths
}

// File returns the path of a file in the capsule's folder.
func (c *Capsule) File(name string) string { return join(c.Dir, name) }

// OtherTargets returns a name for each of a runtime's source lists but the active triple's.
func (c *Capsule) OtherTargets(active string) []string {
	var triples []string
	active = normalTriple(active)
	for _, t := range c.targets {
		if t.normal != active {
			triples = append(triples, t.triple)
		} else {
			triples = append(triples, "targets with no section")
		}
	}
	return triples
}

// Sources returns a runtime's files for a target, the prelude aside.
func (c *Capsule) Sources(triple string) []string { return c.target(triple).sources }

// LinkLibs returns a runtime's linker flags for a target.
func (c *Capsule) LinkLibs(triple string) []string { return c.target(triple).linkLibs }

// TargetOf returns the target in which a runtime's file is analysed: the active
// one, unless only others list the file.
func (c *Capsule) TargetOf(path, active string) string {
	for _, triple := range append([]string{active}, c.OtherTargets(active)...) {
		if slices.Contains(c.Sources(triple), path) {
			return triple
		}
	}
	return active
}

// replaces reports whether some target puts another file in the place of path.
func (c *Capsule) replaces(path string) bool {
	return slices.ContainsFunc(c.targets, func(t target) bool { return t.replaced[path] != "" })
}

func (c *Capsule) target(triple string) target {
	triple = normalTriple(triple)
	for _, t := range c.targets {
		if t.normal == triple {
			return t
		}
	}
	return target{sources: c.sources, linkLibs: c.linkLibs}
}

// SameTarget reports whether two triples spell one target.
func SameTarget(a, b string) bool { return normalTriple(a) == normalTriple(b) }

// normalTriple removes the differences between spellings of one target.
var normalTriple = strings.NewReplacer("arm64", "aarch64", "-unknown", "", "-pc", "", "macosx", "darwin", "w64-mingw32", "windows-gnu").Replace
