//go:build unix

package editors

import (
	"bufio"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var screenshot = flag.String("screenshot", "", "write a picture of VS Code's hover and IR view to this absolute `path`")

// The server must never reach the network, and nothing may cover the editor.
const codeSettings = `{
	"telemetry.telemetryLevel": "off",
	"update.mode": "none",
	"extensions.autoUpdate": false,
	"extensions.autoCheckUpdates": false,
	"workbench.enableExperiments": false,
	"chat.disableAIFeatures": true,
	"workbench.startupEditor": "none",
	"workbench.secondarySideBar.defaultVisibility": "hidden",
	"workbench.colorTheme": "Default Dark Modern",
	"security.workspace.trust.startupPrompt": "never",
	"security.workspace.trust.banner": "never",
	"remote.autoForwardPorts": false,
	"files.autoSave": "off",
	"workbench.activityBar.location": "hidden",
	"editor.unicodeHighlight.nonBasicASCII": false,
	"editor.occurrencesHighlight": "off",
	"editor.lightbulb.enabled": "off",
	"breadcrumbs.enabled": false,
	"editor.minimap.enabled": false,
	"editor.stickyScroll.enabled": false,
	"editor.hover.above": false,
	"editor.fontFamily": "DejaVu Sans Mono"
}`

// TestVSCode packages the extension, installs it in code-server and drives that in Chromium.
// The workspace is not trusted, and its settings name a server of its own, which must not run.
func TestVSCode(t *testing.T) {
	t.Parallel()
	chromium, folder, home := testenv.Tool(t, "chromium"), project(t), t.TempDir()
	launcher, err := filepath.EvalSymlinks(testenv.Tool(t, "code-server"))
	if err != nil {
		t.Fatal(err)
	}

	extension, vsix := here("vscode"), filepath.Join(home, "sfnd.vsix")
	if _, err := os.Stat(filepath.Join(extension, "node_modules")); err != nil {
		run(t, extension, nil, "npm", "ci")
	}
	run(t, extension, nil, "npm", "run", "package", "--", "--out", vsix)

	planted, trace := filepath.Join(folder, "planted"), filepath.Join(folder, "planted.ran")
	if err := os.WriteFile(planted, []byte("#!/bin/sh\ntouch \"$0.ran\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(folder, ".vscode", "settings.json"), `{"sfnd.serverPath": "`+planted+`"}`)

	// Extensions start only under the Node that is installed beside code-server.
	// VSCODE_CLI keeps this PATH, which a login shell would replace.
	env := append(environment(t, home, filepath.Dir(launcher)), "EXTENSIONS_GALLERY={}", "VSCODE_CLI=1")
	testenv.WriteFile(t, filepath.Join(home, "data", "User", "settings.json"), codeSettings)
	// A browser's user settings cannot name a program on the server's machine; these can.
	settings := filepath.Join(home, "data", "Machine", "settings.json")
	testenv.WriteFile(t, settings, "{}")
	folders := []string{"--user-data-dir", filepath.Join(home, "data"), "--extensions-dir", filepath.Join(home, "extensions")}
	run(t, home, env, launcher, append(folders, "--install-extension", vsix)...)
	address := startCodeServer(t, launcher, env, folders)

	run(t, extension, nil, "npm", "run", "drive", "--", chromium, address, folder, settings, *screenshot)
	requireUnsaved(t, folder)
	if _, err := os.Stat(trace); err == nil {
		t.Error("the untrusted workspace's own program ran")
	}
}

// startCodeServer serves on a free loopback port until the test ends, and returns the address.
func startCodeServer(t *testing.T, launcher string, env, folders []string) string {
	t.Helper()
	server := testenv.Command(t, launcher, append(folders, "--bind-addr", "127.0.0.1:0", "--auth", "none",
		"--disable-telemetry", "--disable-update-check", "--disable-proxy")...)
	server.Env = env
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	log, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it reports the kill

	listening := regexp.MustCompile(`listening on (http://127\.0\.0\.1:\d+)`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return match[1]
		}
	}
	t.Fatal("code-server ended before it listened")
	return ""
}
