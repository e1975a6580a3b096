// Package twin generates one program twice, in Sailfin and in Go, line for line.
// Both print the same number. The Go imports no standard package, so neither side pays for a library.
package twin

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// Shape says how a workspace's lines are divided among modules, and how those import each other.
type Shape string

// The shapes.
const (
	Many  Shape = "many"  // small modules, each importing up to three earlier ones
	Huge  Shape = "huge"  // as few modules as the limit on a file's size allows
	Chain Shape = "chain" // small modules, each importing the one before
	Hub   Shape = "hub"   // small modules, all importing the first
)

// Shapes lists every shape.
var Shapes = []Shape{Many, Huge, Chain, Hub}

const (
	smallModuleLines = 200
	hugeModuleLines  = 400_000 // about 13 MiB
	modulesPerFolder = 100
)

// Workspace is one language's half of a twin.
type Workspace struct {
	Root    string   // holds the manifest
	Main    string   // the file with the entry point
	Modules []string // the other files, each after those that it imports
}

// Middle is the module that benchmarks edit.
func (w Workspace) Middle() string { return w.Modules[len(w.Modules)/2] }

// module is the plan of one file, the same in both languages.
type module struct {
	name, folder string
	imports      []*module
	lines        int
	seed         uint64
}

func plan(shape Shape, lines int) []*module {
	count := max(1, lines/smallModuleLines)
	if shape == Huge {
		count = (lines + hugeModuleLines - 1) / hugeModuleLines
	}
	random := rand.New(rand.NewPCG(1, 2))
	modules := make([]*module, count)
	for i := range modules {
		m := &module{name: identifier(i), folder: fmt.Sprintf("part%03d", i/modulesPerFolder), lines: lines / count, seed: uint64(i)}
		modules[i] = m
		switch {
		case i == 0:
		case shape == Hub:
			m.imports = modules[:1]
		case shape == Many:
			for range 3 {
				if imported := modules[random.IntN(i)]; !slices.Contains(m.imports, imported) {
					m.imports = append(m.imports, imported)
				}
			}
		default:
			m.imports = modules[i-1 : i]
		}
	}
	return modules
}

var nouns = []string{
	"audit", "basket", "cargo", "depot", "engine", "ferry", "garden", "harbour", "invoice", "journal", "kiosk",
	"lantern", "market", "notice", "orchard", "parcel", "quarry", "rota", "signal", "ticket", "voyage", "warehouse",
}

// identifier is a different lower-case name for each n.
func identifier(n int) string { return fmt.Sprint(nouns[n%len(nouns)], n/len(nouns)) }

// Write generates about the given number of lines in the language, under root. The same arguments give the same files.
func (l *Language) Write(root string, shape Shape, lines int) (Workspace, error) {
	if !slices.Contains(Shapes, shape) || lines <= 0 {
		return Workspace{}, fmt.Errorf("no twin has %d lines in the shape %q; the shapes are %v", lines, shape, Shapes)
	}
	workspace := Workspace{Root: root, Main: filepath.Join(root, l.mainPath)}
	modules := plan(shape, lines)
	surplus := 0
	for _, m := range modules {
		text, written := l.module(m, m.lines-surplus)
		surplus += written - m.lines
		path := filepath.Join(root, l.modulePath(m))
		if err := writeFile(path, text); err != nil {
			return Workspace{}, err
		}
		workspace.Modules = append(workspace.Modules, path)
	}
	if err := writeFile(workspace.Main, l.main(modules[len(modules)-1])); err != nil {
		return Workspace{}, err
	}
	return workspace, writeFile(filepath.Join(root, l.manifestPath), l.manifest)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}
