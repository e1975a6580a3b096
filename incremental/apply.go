package incremental

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/summary"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/runtime"
)

// An update is the work that one batch of changes calls for.
type update struct {
	reread map[*File]bool
	// reshaped says that a file came or went, or a manifest changed, so any import may lead elsewhere.
	reshaped bool
	changed  bool
}

func (e *Engine) apply(c changes) {
	u := &update{reread: map[*File]bool{}}
	if c.options != nil && (e.workspace == nil || !reflect.DeepEqual(*c.options, e.options)) {
		e.startOver(*c.options)
		u.reshaped, c.touched = true, nil
	}
	for path, text := range c.buffers {
		e.applyBuffer(u, path, text)
	}
	e.applyTouches(u, c.touched)

	relink := e.reread(u)
	if u.reshaped {
		relink = e.reshape()
	}
	if len(relink) > 0 {
		e.forgetInputsIf(func(set *inputSet) bool { return set.followsImports })
		e.link(relink, e.invalidateModules)
	}
	if u.changed || u.reshaped {
		e.revision++
	}
}

func (e *Engine) startOver(options Options) {
	e.options = options
	e.files, e.byModule, e.envs = map[string]*File{}, map[*types.Module]*File{}, map[envKey]*environment{}
	clear(e.due)
}

func (e *Engine) applyBuffer(u *update, path string, text *string) {
	_, wasOpen := e.buffers[path]
	if text != nil {
		e.buffers[path] = *text
	} else {
		delete(e.buffers, path)
	}
	u.changed = true
	f := e.files[path]
	if f != nil {
		u.reread[f] = true
	}
	switch {
	case workspace.IsManifest(path):
		u.reshaped = true
	case wasOpen != (text != nil):
		e.forgetInputsIf(func(set *inputSet) bool { return !set.listed[path] })
		if f != nil {
			f.open = nil
		}
		if filepath.IsAbs(path) {
			// Opening a file that is on disk, or closing one, changes no listing.
			u.reshaped = u.reshaped || !e.workspace.Exists(path) || !e.isStored(path)
		} else if f != nil && !workspace.IsEmbedded(path) {
			delete(u.reread, f)
			e.drop(f) // nothing can import a buffer that has no folder
		}
	}
}

// isStored reports whether a file is on disk, in a folder that is no news. Saving a buffer can make its folder.
func (e *Engine) isStored(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && filepath.IsAbs(path) && !e.workspace.MissesFolder(path) || workspace.IsEmbedded(path)
}

func (e *Engine) applyTouches(u *update, touched map[string]bool) {
	folders := map[string]bool{}
	for path := range touched {
		f := e.files[path]
		switch {
		case f != nil && e.isStored(path):
			u.reread[f] = true
		case f != nil || isRelevant(path):
			u.reshaped = true
			folders[path] = true
		case workspace.IsIgnored(filepath.Base(path)) && !e.workspace.Listed(path):
		case e.workspace.KnowsFolder(path) || isFolder(path):
			u.reshaped = true
			folders[path] = true
		}
	}
	if len(folders) == 0 {
		return
	}
	for path, f := range e.files {
		for above := ""; path != above && !u.reread[f]; path, above = filepath.Dir(path), path {
			if folders[path] {
				u.reread[f] = true
			}
		}
	}
}

// isRelevant reports whether a file's name says that it can be part of a project.
func isRelevant(path string) bool {
	return (workspace.IsSource(path) || workspace.IsManifest(path)) && !workspace.IsIgnored(filepath.Base(path))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// reread gives files their latest text, and returns those whose imports must be resolved again.
func (e *Engine) reread(u *update) (relink []*File) {
	files := slices.Collect(maps.Keys(u.reread))
	texts, summaries := make([]workspace.Text, len(files)), make([]*summary.Summary, len(files))
	e.workers.each(len(files), func(w *worker, i int) bool {
		f := files[i]
		if texts[i] = e.read(f.Path); !texts[i].Equal(workspace.Text{Content: f.Text, Problem: f.problem}) {
			summaries[i] = w.summarizer.Update(f.summary, texts[i].Content)
		}
		return true
	})
	for i, f := range files {
		if summaries[i] == nil {
			continue
		}
		u.changed = true
		before, after := f.summary, summaries[i]
		e.setText(f, texts[i], after)
		if f.linked && !slices.EqualFunc(before.Imports, after.Imports, func(a, b summary.Import) bool { return a.Path == b.Path }) {
			f.linked = false
			relink = append(relink, f)
		}
	}
	return relink
}

func (e *Engine) setText(f *File, text workspace.Text, after *summary.Summary) {
	changed := positions
	if f.summary.Lines != after.Lines {
		changed |= genericLines
	}
	if f.problem != nil || text.Problem != nil {
		e.invalidate(f)
	}
	f.Text, f.problem, f.summary = text.Content, text.Problem, after
	e.outdate(f)
	if f.Module != nil {
		e.invalidateModules(f.Module.SetSummary(after))
		e.invalidateUsers(f, changed)
	}
}

// reshape takes a new view of the disk, drops the files that are gone, and returns the rest to be linked again.
func (e *Engine) reshape() (relink []*File) {
	e.workspace = workspace.New(e.options, runtime.Files, e.buffers, e.observe)
	e.inputs.Store(nil)
	maps.DeleteFunc(e.envs, func(_ envKey, env *environment) bool { return !env.current })
	for _, env := range e.envs {
		env.current = false
	}
	for path, f := range e.files {
		switch {
		case !e.exists(path):
			e.drop(f)
		case f.Module != nil:
			f.linked = false
			relink = append(relink, f)
		}
	}
	return relink
}

func (e *Engine) drop(f *File) {
	e.detach(f)
	delete(e.files, f.Path)
	delete(e.due, f)
}

// detach retires a file's module.
func (e *Engine) detach(f *File) {
	if f.Module != nil {
		e.invalidateModules(f.Module.Remove())
		f.forgetReads()
		delete(e.byModule, f.Module)
	}
}
