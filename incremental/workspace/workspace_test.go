package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var testRuntime = fstest.MapFS{
	"capsule.toml":  {Data: []byte("[capsule]\nname = \"sfnd/runtime\"\n[build]\nkind = \"runtime\"\n")},
	"prelude.sfn":   {},
	"sfn/codec.sfn": {},
}

// project writes files into a scratch folder, which becomes the current and the home folder.
func project(t *testing.T, files map[string]string) string {
	root := Canonical(testenv.Folder(t, files))
	t.Chdir(root)
	t.Setenv("HOME", filepath.Join(root, "home"))
	return root
}

func open(config Config) *Workspace { return New(config, testRuntime, nil, func(string) {}) }

func named(name string) string { return fmt.Sprintf("[capsule]\nname = %q\n", name) }

func inputNames(root string, inputs []Input) string {
	var names []string
	for _, input := range inputs {
		names = append(names, relative(root, input.Name))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func findings(m *Manifest) string {
	var lines []string
	for _, d := range m.Diagnostics {
		lines = append(lines, fmt.Sprintf("%s %s", d.Code, m.Content[d.Span.Start:d.Span.End]))
	}
	return strings.Join(lines, "; ")
}

func TestInputs(t *testing.T) {
	root := project(t, map[string]string{
		"workspace.toml":                    "[workspace]\nmembers = [\"app\", \"libs/*\"]\nexclude = [\"libs/scratch\"]\n",
		"app/capsule.toml":                  named("app"),
		"app/src/main.sfn":                  "",
		"app/src/.#main.sfn":                "",
		"app/src/main.sfn~":                 "",
		"app/tests/a_test.sfn":              "",
		"app/tests/helper.sfn":              "",
		"app/tests/nested/capsule.toml":     named("nested"),
		"app/tests/nested/src/bad_test.sfn": "",
		"libs/a/capsule.toml":               named("acme/a"),
		"libs/a/src/mod.sfn":                "",
		"libs/scratch/capsule.toml":         named("acme/scratch"),
		"libs/scratch/src/mod.sfn":          "",
		"loose/x.sfn":                       "",
		".git/y.sfn":                        "",
	})
	for _, test := range []struct {
		name   string
		config Config
		want   string
	}{
		{"the workspace", Config{Folders: []string{"."}}, "app/src/main.sfn app/tests/a_test.sfn libs/a/src/mod.sfn"},
		{"inside a capsule", Config{Folders: []string{"app/src"}}, "app/src/main.sfn app/tests/a_test.sfn"},
		{"beside the members", Config{Folders: []string{"loose"}}, "app/src/main.sfn app/tests/a_test.sfn libs/a/src/mod.sfn loose/x.sfn"},
		{"a path is every file", Config{Paths: []string{"app"}}, "app/src/main.sfn app/tests/a_test.sfn app/tests/helper.sfn app/tests/nested/src/bad_test.sfn"},
		{"a file named twice", Config{Paths: []string{"loose", "loose/x.sfn"}}, "loose/x.sfn"},
		{"exclude a name", Config{Paths: []string{"app"}, Exclude: []string{"*_test.sfn"}}, "app/src/main.sfn app/tests/helper.sfn"},
		{"exclude a folder", Config{Paths: []string{"app"}, Exclude: []string{"app/tests/"}}, "app/src/main.sfn"},
		{"exclude a glob", Config{Folders: []string{"."}, Exclude: []string{"**/tests/**", "libs"}}, "app/src/main.sfn"},
	} {
		if got := inputNames(root, open(test.config).Inputs().Sources); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
	if got := inputNames(root, open(Config{Folders: []string{"."}}).Inputs().Helpers); got != "app/tests/helper.sfn" {
		t.Errorf("helpers = %s", got)
	}
}

func TestLinksGiveOneIdentityAndLoopsEnd(t *testing.T) {
	root := project(t, map[string]string{"real/a.sfn": "", "shared/b.sfn": ""})
	for link, target := range map[string]string{"link": "real", "real/loop": "..", "real/gone.sfn": "nowhere", "real/0.sfn": "a.sfn"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	w := open(Config{Paths: []string{"link"}})
	want := []Input{
		{filepath.Join(root, "real/a.sfn"), filepath.Join(root, "link/a.sfn")},
		{filepath.Join(root, "shared/b.sfn"), filepath.Join(root, "link/loop/shared/b.sfn")},
	}
	if got := w.Inputs().Sources; !slices.Equal(got, want) {
		t.Errorf("inputs = %v, want %v", got, want)
	}
	if got := w.Resolve(want[1].Path, "../link/0").Path; got != want[0].Path {
		t.Errorf("an import through links leads to %s", got)
	}
}

func TestResolve(t *testing.T) {
	cache := "home/.sfn/cache/capsules/"
	files := map[string]string{
		"w/workspace.toml":   "[workspace]\nmembers = [\"app\", \"syntax\"]\n",
		"w/workspace.lock":   "[packages]\n\"acme/router\" = \"1.0.0 sha256:00\"\n",
		"w/app/capsule.lock": "[packages]\n\"acme/router\" = \"2.0.0 sha256:00\"\nlog = \"0.1.0 sha256:00\"\n",
		"w/app/capsule.toml": named("my-app") + "[dependencies]\n\"acme/ranged\" = \"^1.2\"\n\"acme/absent\" = \"3.0.0\"\n",
	}
	for _, name := range []string{"w/app/src/main.sfn", "w/app/src/mod.sfn", "w/app/src/util.sfn", "w/app/src/store/mod.sfn", "w/syntax/src/tree/node.sfn"} {
		files[name] = ""
	}
	for dir, name := range map[string]string{
		"w/syntax": "sfn/syntax", "w/capsules/acme/kept": "acme/kept", "extra/sfn/http": "sfn/http", "extra/acme/kept": "acme/kept",
		cache + "acme/router/1.0.0": "acme/router", cache + "acme/router/2.0.0": "acme/router",
		cache + "sfn/log/0.1.0": "sfn/log", cache + "sfn/log/0.2.0": "sfn/log",
		cache + "acme/ranged/1.9.0": "acme/ranged", cache + "acme/ranged/1.10.0": "acme/ranged", cache + "acme/ranged/2.0.0": "acme/ranged",
	} {
		files[dir+"/capsule.toml"], files[dir+"/src/mod.sfn"] = named(name), ""
	}
	root := project(t, files)
	w := open(Config{Folders: []string{"w/app"}, CapsulePaths: []string{"extra"}})
	main := filepath.Join(root, "w/app/src/main.sfn")
	for importPath, want := range map[string]string{
		"./util":               "w/app/src/util.sfn",
		"./store":              "w/app/src/store/mod.sfn",
		"my-app":               "w/app/src/mod.sfn",
		"sfn/syntax/tree/node": "w/syntax/src/tree/node.sfn",
		"acme/kept":            "w/capsules/acme/kept/src/mod.sfn",
		"sfn/http":             "extra/sfn/http/src/mod.sfn",
		"acme/router":          cache + "acme/router/1.0.0/src/mod.sfn",
		"sfn/log":              cache + "sfn/log/0.1.0/src/mod.sfn",
		"acme/ranged":          cache + "acme/ranged/1.10.0/src/mod.sfn",
	} {
		found := w.Resolve(main, importPath)
		if found.Path != filepath.Join(root, want) {
			t.Errorf("%s leads to %+v, want %s", importPath, found, want)
		}
		if back := w.ImportPath(main, found.Path); w.Resolve(main, back).Path != found.Path {
			t.Errorf("the import path of %s is %s, which leads elsewhere", want, back)
		}
	}
	if got := w.Resolve(filepath.Join(root, cache, "acme/router/1.0.0/src/mod.sfn"), "sfn/log").Path; !strings.Contains(got, "0.1.0") {
		t.Errorf("a dependency's own import leads to %q, not to the project's locked version", got)
	}
	if got := w.Resolve(main, "runtime/sfn/codec").Path; got != EmbeddedRoot+"/sfn/codec.sfn" {
		t.Errorf("the codec is at %q", got)
	}
	if got := w.Resolve(main, "http"); !got.Short || got.Path == "" {
		t.Errorf("a short path gives %+v", got)
	}
	if got := w.Resolve(main, "./Util"); got.Path != "" {
		t.Errorf("letter case is ignored: %+v", got)
	}
	missing := w.Resolve(main, "acme/absent")
	for _, want := range []string{"sfn add acme/absent", "--capsule-path", filepath.Join(root, cache, "acme/absent/3.0.0"), filepath.Join(root, "extra")} {
		if !strings.Contains(missing.Hint, want) {
			t.Errorf("the hint %q lacks %q", missing.Hint, want)
		}
	}
	visible := strings.Join(slices.Sorted(maps.Keys(w.Visible(main))), " ")
	if want := "acme/kept acme/ranged my-app sfn/http sfn/syntax"; visible != want {
		t.Errorf("visible capsules: %s, want %s", visible, want)
	}
}

func TestTargetsChooseARuntimesFiles(t *testing.T) {
	root := project(t, map[string]string{
		"capsule.toml": named("own") + `[build]
kind = "runtime"
sfn-sources = ["io.sfn", "posix.sfn", "gone.sfn"]
link-libs = ["-lm"]
[targets.x86_64-pc-windows-msvc]
sfn-sources-replace = ["posix.sfn=windows.sfn"]
sfn-sources-add = ["shim.sfn"]
link-libs-add = ["-lws2_32"]
link-libs-drop = ["-lm"]
`,
		"prelude.sfn": "", "io.sfn": "", "posix.sfn": "", "windows.sfn": "", "shim.sfn": "",
	})
	const linux, windows = "x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc"
	at := func(name string) string { return filepath.Join(root, name) }
	w := open(Config{Folders: []string{"."}, Target: linux})
	context := w.Context(at("io.sfn"))
	c := context.Capsule
	if context.Prelude != c || context.Builtins != w.Embedded() || !context.UnknownBuiltins {
		t.Errorf("context = %+v", context)
	}
	if got := c.Sources(windows); !slices.Equal(got, []string{at("io.sfn"), at("windows.sfn"), at("gone.sfn"), at("shim.sfn")}) || !slices.Equal(c.LinkLibs(windows), []string{"-lws2_32"}) {
		t.Errorf("sources = %v, libraries = %v", got, c.LinkLibs(windows))
	}
	if w.Resolve(at("io.sfn"), "./posix").Path != at("posix.sfn") || w.Resolve(at("shim.sfn"), "./posix").Path != at("windows.sfn") {
		t.Error("an import does not follow its file's own target")
	}
	if got, want := findings(c.Manifest), fmt.Sprintf(`%s "gone.sfn"`, diagnostics.ListedFileMissing); got != want {
		t.Errorf("findings = %s, want %s", got, want)
	}
	if linked := open(Config{Linked: true}); linked.Context(at("io.sfn")).Prelude != linked.Embedded() {
		t.Error("a linked program does not get the embedded prelude")
	}
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	const clean = "[capsule]\nname = \"app\"\n[capabilities]\nrequired = [\n\t\"io\",\n]\n"
	for name, test := range map[string]struct{ text, problem string }{
		"CRLF and a mark":   {byteOrderMark + strings.ReplaceAll(clean, "\n", "\r\n"), ""},
		"inline tables":     {"capsule = { name = \"app\" }\ncapabilities.required = ['io']", ""},
		"an open string":    {strings.Replace(clean, "name", "version = \"0.\nname", 1), "not valid TOML"},
		"a key alone":       {strings.Replace(clean, "name", "descr\nname", 1), "not valid TOML"},
		"an open list":      {clean + "[build]\nlink-libs = [\n", "not valid TOML"},
		"a repeated key":    {clean + "required = [\"net\"]\n", "not valid TOML"},
		"a wrong type":      {clean + "[build]\nentry = 3\n", "`build.entry` must be a string"},
		"an unknown kind":   {clean + "[build]\nkind = \"lib\"\n", "no kind of capsule"},
		"a half-typed name": {clean + "[buil", "not valid TOML"},
	} {
		t.Run(name, func(t *testing.T) {
			root := project(t, map[string]string{"capsule.toml": test.text})
			c, _ := open(Config{}).Around(root)
			if c.Name != "app" || !slices.Equal(c.Required, []string{"io"}) {
				t.Errorf("name %q, required %q", c.Name, c.Required)
			}
			found := c.Manifest.Diagnostics
			if test.problem == "" && len(found) > 0 || test.problem != "" && (len(found) != 1 || !strings.Contains(found[0].Message, test.problem)) {
				t.Errorf("findings = %+v, want %q", found, test.problem)
			}
		})
	}
}

func TestWorkspaceCapabilities(t *testing.T) {
	root := project(t, map[string]string{
		"workspace.toml": `[workspace]
members = ["a", "b"]
[workspace.capabilities]
allow = ["io", "clock", "model", "teleport"]
deny = ["model"]
grants = { "b" = ["net"] }
`,
		"a/capsule.toml": named("a") + "[capabilities]\nrequired = [\"io.fs\", \"net\"]\n",
		"b/capsule.toml": named("b") + "[capabilities]\nrequired = [\"model\", \"net.http\"]\n",
	})
	_, p := open(Config{}).Around(root)
	got := []string{findings(p.Manifest), findings(p.Members[0].Manifest), findings(p.Members[1].Manifest)}
	if want := []string{`E0406 "clock"; E0406 "teleport"`, `E0405 "net"`, `E0405 "model"`}; !slices.Equal(got, want) {
		t.Errorf("findings = %q, want %q", got, want)
	}
}
