// Command gotypes checks the Go half of a twin, in the current folder, with go/parser and go/types.
// It is the yardstick for `sfnd check`, so it does the least it can: no comments, no record of types.
package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"path"
	"path/filepath"
)

const module = "twin"

// checker checks each package once, when it is first imported. A package is one file.
type checker struct {
	positions *token.FileSet
	files     map[string]string
	packages  map[string]*types.Package
}

func (c *checker) Import(importPath string) (*types.Package, error) {
	if checked := c.packages[importPath]; checked != nil {
		return checked, nil
	}
	file, err := parser.ParseFile(c.positions, c.files[importPath], nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: c}
	c.packages[importPath], err = config.Check(importPath, c.positions, []*ast.File{file}, nil)
	return c.packages[importPath], err
}

func main() {
	c := checker{token.NewFileSet(), map[string]string{}, map[string]*types.Package{}}
	var importPaths []string
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".go" {
			importPath := path.Join(module, filepath.ToSlash(filepath.Dir(name)))
			c.files[importPath] = name
			importPaths = append(importPaths, importPath)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// The walk lists the main package first. Checked last, it finds its imports done and nests no deeper than one folder's.
	for _, importPath := range append(importPaths[1:], importPaths[0]) {
		if _, err := c.Import(importPath); err != nil {
			log.Fatal(err)
		}
	}
}
