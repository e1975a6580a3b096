package driver

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// Product is an executable or a library that a path stands for.
type Product struct {
	Name    string // of the capsule, or of the file without its extension
	Entry   *incremental.File
	Library bool
	// Output is where an executable goes if the user names no place.
	Output string
}

// Products returns what there is to build at a path: a source file, the capsule of a manifest or around a folder, or
// a workspace's default members.
func Products(snapshot *incremental.Snapshot, given string) ([]Product, error) {
	place := workspace.Canonical(given)
	if info, err := os.Stat(place); workspace.IsManifest(place) {
		place = filepath.Dir(place)
	} else if err != nil || !info.IsDir() {
		name := strings.TrimSuffix(filepath.Base(given), workspace.Extension)
		product, err := newProduct(snapshot, name, place, ".")
		return []Product{product}, err
	}

	capsule, project := snapshot.Workspace().Around(place)
	var capsules []*workspace.Capsule
	var root string
	switch {
	case capsule != nil:
		capsules, root = []*workspace.Capsule{capsule}, capsule.Dir
	case project != nil:
		capsules, root = project.DefaultMembers, project.Dir
	default:
		return nil, fmt.Errorf("name a .sfn file: there is no capsule.toml or workspace.toml in or above %s", place)
	}
	var products []Product
	for _, c := range capsules {
		entry := entryOf(snapshot, c)
		if entry == "" {
			continue
		}
		product, err := newProduct(snapshot, cmp.Or(c.Name, filepath.Base(c.Dir)), entry, root)
		if err != nil {
			return nil, err
		}
		// Without a kind, a capsule is a program if it has a `main`.
		product.Library = c.Kind == workspace.Library || c.Kind == "" && !hasMain(product.Entry)
		products = append(products, product)
	}
	if products == nil {
		return nil, errors.New("name a .sfn file: no capsule here has a src/main.sfn, or an `entry` under [build]")
	}
	return products, nil
}

// entryOf returns "" for a capsule with nothing to build: a runtime, a mere alias of one, or a folder of loose files.
func entryOf(snapshot *incremental.Snapshot, c *workspace.Capsule) string {
	if c.Kind == workspace.Runtime || c.Kind != workspace.Binary && !workspace.Within(c.Dir, c.Entry) {
		return ""
	}
	if c.Kind != "" || snapshot.File(c.Entry) != nil {
		return c.Entry
	}
	if program := snapshot.File(filepath.Join(c.Dir, "src", "main.sfn")); program != nil {
		return program.Path
	}
	return ""
}

func newProduct(snapshot *incremental.Snapshot, name, entry, root string) (Product, error) {
	f := snapshot.File(entry)
	if f == nil {
		return Product{}, fmt.Errorf("the entry of `%s`, %s, does not exist; `entry` under [build] names it", name, entry)
	}
	return Product{Name: name, Entry: f, Output: filepath.Join(root, "build", "bin", path.Base(path.Clean("/"+name)))}, nil
}

// CheckOutputs refuses executables that would overwrite each other.
func CheckOutputs(products []Product) error {
	writers := map[string]string{}
	for _, product := range products {
		if product.Library {
			continue
		}
		if rival, taken := writers[product.Output]; taken {
			return fmt.Errorf("`%s` and `%s` would both be written to %s; build each with -p", rival, product.Name, product.Output)
		}
		writers[product.Output] = product.Name
	}
	return nil
}

// Runnable returns the one executable that a path stands for.
func Runnable(snapshot *incremental.Snapshot, given string) (Product, error) {
	products, err := Products(snapshot, given)
	if err != nil {
		return Product{}, err
	}
	var names []string
	var program Product
	for _, product := range products {
		if !product.Library {
			program, names = product, append(names, product.Name)
		}
	}
	switch len(names) {
	case 0:
		return program, fmt.Errorf("`%s` is a library; only a binary capsule makes an executable", products[0].Name)
	case 1:
		return program, nil
	}
	return program, fmt.Errorf("choose a capsule with -p: there are %s", strings.Join(names, ", "))
}
