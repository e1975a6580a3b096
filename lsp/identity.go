package lsp

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/atomicfile"
	"github.com/sfnd-dev/sfnd/internal/cache"
	"github.com/sfnd-dev/sfnd/runtime"
)

// A file has one path inside sfnd, with links resolved, and any number of URIs outside.

// clientURI is a URI in the client's own spelling, which the library's type would not keep.
type clientURI string

// canonical is the library's spelling, or "" if the URI is malformed.
func (u clientURI) canonical() uri.URI {
	parsed, err := uri.ParseStrict(string(u))
	if err != nil {
		return ""
	}
	return parsed
}

func (p *initializeParams) root() uri.URI {
	if p.RootURI == "" && filepath.IsAbs(p.RootPath) {
		return uri.File(p.RootPath)
	}
	return p.RootURI.canonical()
}

func localPath(location uri.URI) string {
	if location.Authority() == "localhost" {
		location = uri.File(location.Path())
	}
	return filepath.Clean(location.FsPath())
}

// pathOf returns the engine's name for a URI. One that is no file names a lone buffer.
func (s *server) pathOf(location uri.URI) string {
	if !location.IsFile() {
		return string(location)
	}
	return cmp.Or(s.embedded.pathOf(localPath(location)), workspace.Canonical(localPath(location)))
}

// folder is a workspace folder, as the user opened it and as it really lies.
type folder struct{ given, real string }

func (st *state) addFolder(location uri.URI) {
	if location.IsFile() {
		st.removeFolder(location)
		st.folders = append(st.folders, folder{localPath(location), workspace.Canonical(localPath(location))})
	}
}

func (st *state) removeFolder(location uri.URI) {
	st.folders = slices.DeleteFunc(st.folders, func(f folder) bool { return f.given == localPath(location) })
}

// uriOf names a file as the user reached it.
func (v *view) uriOf(path string) uri.URI {
	if doc := v.state.documentAt(path); doc != nil {
		return uri.URI(doc.uri)
	}
	if workspace.IsEmbedded(path) {
		return v.embedded.uriOf(path)
	}
	if !filepath.IsAbs(path) {
		return uri.URI(path)
	}
	for _, f := range v.state.folders {
		if workspace.Within(f.real, path) {
			return uri.File(filepath.Join(f.given, path[len(f.real):]))
		}
	}
	return uri.File(v.snapshot.Name(path))
}

// embeddedFiles puts the embedded runtime's sources on disk, read-only, since every editor can open a file.
type embeddedFiles struct {
	once sync.Once
	root string
}

const embeddedFolder = "sfnd-runtime-"

// folder is named for the runtime's content, so that two versions of sfnd never share one.
func (e *embeddedFiles) folder() string {
	e.once.Do(func() {
		var contents []string
		_ = fs.WalkDir(runtime.Files, ".", func(name string, _ fs.DirEntry, _ error) error {
			text, _ := runtime.Files.ReadFile(name) // a folder has none
			contents = append(contents, name, string(text))
			return nil
		})
		if parent, err := os.UserCacheDir(); err == nil {
			e.root = filepath.Join(parent, "sfnd", embeddedFolder+string(cache.NewKey(contents...))[:12])
		}
	})
	return e.root
}

func (e *embeddedFiles) pathOf(file string) string {
	if !strings.Contains(file, embeddedFolder) || e.folder() == "" || !workspace.Within(e.folder(), file) {
		return ""
	}
	return workspace.EmbeddedRoot + filepath.ToSlash(file[len(e.folder()):])
}

// uriOf returns the embedded path itself, which no editor can open, if the copy cannot be written.
func (e *embeddedFiles) uriOf(path string) uri.URI {
	name := strings.TrimPrefix(path, workspace.EmbeddedRoot+"/")
	text, err := runtime.Files.ReadFile(name)
	if err != nil || e.folder() == "" {
		return uri.URI(path)
	}
	file := filepath.Join(e.folder(), name)
	if copied, _ := os.ReadFile(file); !slices.Equal(copied, text) {
		if os.MkdirAll(filepath.Dir(file), 0o777) != nil || atomicfile.Write(file, text) != nil || os.Chmod(file, 0o444) != nil {
			return uri.URI(path)
		}
	}
	return uri.File(file)
}
