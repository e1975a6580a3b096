package diagnostics

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/txtar"
)

// catalogue holds one archive per code, named for it. The archive's comment is a title, a blank
// line and the explanation. Its files are the examples, under wrong/ and right/, with those
// outside both folders shared by the two.
//
//go:embed catalogue/*.txtar
var catalogue embed.FS

// Entry explains one code.
type Entry struct {
	Code        Code
	Title       string
	Explanation string // Markdown
	// Wrong draws the code and Right is clean. Each is checked together with Shared.
	Wrong, Right, Shared []ExampleFile
}

// ExampleFile is one file of an example.
type ExampleFile struct{ Name, Text string }

// Catalogue lists every code in order.
var Catalogue = sync.OnceValue(func() []Entry {
	names, err := fs.Glob(catalogue, "catalogue/*.txtar")
	if err != nil {
		panic(err)
	}
	entries := make([]Entry, len(names))
	for i, name := range names {
		data, err := catalogue.ReadFile(name)
		if err != nil {
			panic(err)
		}
		code := strings.TrimSuffix(strings.TrimPrefix(name, "catalogue/"), ".txtar")
		entries[i] = parseEntry(Code(code), txtar.Parse(data))
	}
	return entries
})

func parseEntry(code Code, archive *txtar.Archive) Entry {
	title, explanation, _ := strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n\n")
	entry := Entry{Code: code, Title: title, Explanation: explanation}
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, "wrong/"); ok {
			entry.Wrong = append(entry.Wrong, ExampleFile{name, string(file.Data)})
		} else if name, ok := strings.CutPrefix(file.Name, "right/"); ok {
			entry.Right = append(entry.Right, ExampleFile{name, string(file.Data)})
		} else {
			entry.Shared = append(entry.Shared, ExampleFile{file.Name, string(file.Data)})
		}
	}
	return entry
}

// Lookup finds the entry for a code written in either case.
func Lookup(name string) (Entry, error) {
	entries := Catalogue()
	code := Code(strings.ToUpper(name))
	i := slices.IndexFunc(entries, func(entry Entry) bool { return entry.Code == code })
	if i < 0 {
		return Entry{}, fmt.Errorf("unknown code %q; `sfnd explain` lists them all", name)
	}
	return entries[i], nil
}
