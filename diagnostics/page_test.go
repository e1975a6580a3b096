package diagnostics_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/diagnostics.md")

func TestReferencePageIsCurrent(t *testing.T) {
	const path = "../docs/diagnostics.md"
	const marker = "<!-- The rest is generated from diagnostics/catalogue by `go test ./diagnostics -run Page -update`. -->\n"
	current, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(current), marker)
	var index, entries strings.Builder
	for _, entry := range diagnostics.Catalogue() {
		fmt.Fprintf(&index, "| [%s](#%s) | %s |\n", entry.Code, strings.ToLower(string(entry.Code)), entry.Title)
		fmt.Fprintf(&entries, "\n### %s\n\n**%s.** %s", entry.Code, entry.Title, entry.Markdown())
	}
	page := introduction + marker + "\n| Code | Meaning |\n|---|---|\n" + index.String() + entries.String()
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != string(current) {
		t.Error("docs/diagnostics.md is stale; run `go test ./diagnostics -run Page -update`")
	}
}
