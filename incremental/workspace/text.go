package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

var (
	errTooLarge   = errors.New("too large")
	errNotRegular = errors.New("not a regular file")
)

// Text is a file's content, or the reason that it cannot be used.
type Text struct {
	Content string
	// Problem is the only finding for a file that is unreadable or too large.
	Problem *diagnostics.Diagnostic
}

// Read returns the text of a file on disk or in the embedded runtime. It
// reports false if there is no such file.
func Read(embedded fs.FS, path string) (Text, bool) {
	var data []byte
	var err error
	if IsEmbedded(path) {
		data, err = fs.ReadFile(embedded, inEmbedded(path))
	} else {
		data, err = readRegular(path)
	}
	switch {
	case isAbsent(err):
		return Text{}, false
	case errors.Is(err, errTooLarge):
		message := fmt.Sprintf("the file is larger than %d MiB", syntax.MaxFileSize>>20)
		return Text{Problem: &diagnostics.Diagnostic{Code: diagnostics.FileTooLarge, Message: message, Hint: "split it into modules"}}, true
	case err != nil:
		return Text{Problem: unreadable("file", err)}, true
	}
	// Nothing else holds data, so it can be the string without a copy.
	return Text{Content: unsafe.String(unsafe.SliceData(data), len(data))}, true
}

// Equal reports whether two reads of a file found the same.
func (t Text) Equal(other Text) bool {
	return t.Content == other.Content && (t.Problem == nil) == (other.Problem == nil) &&
		(t.Problem == nil || t.Problem.Message == other.Problem.Message)
}

func readRegular(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > syntax.MaxFileSize:
		return nil, errTooLarge
	}
	// A file that is being written changes size, and its watcher then reads it again.
	data := make([]byte, info.Size())
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

func unreadable(what string, err error) *diagnostics.Diagnostic {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &diagnostics.Diagnostic{Code: diagnostics.Unreadable, Message: fmt.Sprintf("cannot read this %s: %v", what, err)}
}
