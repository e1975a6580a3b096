package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
)

// timeEditing runs gopls twice. With no delay it checks the whole workspace before it publishes
// anything. With its default delay it answers for the edited file first, and the first run has filled its cache.
func (t trial) timeEditing(ctx context.Context) (table, error) {
	sfnd := server{argv: []string{t.tool("sfnd"), "lsp"}, language: "sailfin", workspace: t.sailfin, callee: ", total: "}
	ours, err := sfnd.time(ctx)
	if err != nil {
		return nil, err
	}
	if !*withGopls {
		return beside(ours, "", nil), nil
	}
	cache := filepath.Join(t.tools, "gopls-cache")
	defer os.RemoveAll(cache)
	gopls := server{
		argv: []string{t.tool("gopls")}, env: []string{"GOPLSCACHE=" + cache, "GOPROXY=off", "GOWORK=off"},
		language: "go", workspace: t.golang, callee: ", Total: ",
		settings: map[string]any{"diagnosticsDelay": "0s", "semanticTokens": true},
	}
	cold, err := gopls.time(ctx)
	if err != nil {
		log.Print("gopls did not finish: ", err)
		return beside(ours, "", nil), nil
	}
	delete(gopls.settings, "diagnosticsDelay")
	warm, err := gopls.time(ctx)
	if err != nil {
		return nil, err
	}
	return append(beside(ours[:sessionRows], "gopls cold, no delay", cold), beside(ours, "gopls warm", warm)...), nil
}

// beside pairs the rows of two sessions.
func beside(ours table, rival string, theirs table) table {
	paired := make(table, len(ours))
	for i, r := range ours {
		if theirs != nil && theirs[i].ours != (cost{}) {
			r.rival, r.theirs = rival, theirs[i].ours
		}
		paired[i] = r
	}
	return paired
}
