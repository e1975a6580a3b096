// Package atomicfile writes files so that no reader, and no crash of sfnd,
// ever finds one half written.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces an output that can be made again, such as IR.
func Write(path string, data []byte) error {
	return described(path, write(path, data, func(*os.File) error { return nil }))
}

// Copy creates or replaces an output, and its folder, with a copy of a file. It can be run if that file can.
func Copy(path, from string) error {
	info, statErr := os.Stat(from)
	data, readErr := os.ReadFile(from)
	if err := cmp.Or(statErr, readErr); err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		return described(path, errors.New("it is a folder or a device"))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return described(path, err)
	}
	return described(path, write(path, data, func(file *os.File) error { return file.Chmod(info.Mode()) }))
}

// Replace rewrites a user's file. It writes through a link, keeps the file's
// permissions, refuses a read-only file, and has the new text on disk before
// the old is gone.
func Replace(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return described(path, err)
	}
	info, err := os.Stat(target)
	if err != nil {
		return described(path, err)
	}
	if info.Mode()&0o222 == 0 {
		return described(path, errors.New("the file is read-only"))
	}
	return described(path, write(target, data, func(file *os.File) error {
		return cmp.Or(file.Chmod(info.Mode()), file.Sync())
	}))
}

func write(path string, data []byte, finish func(*os.File) error) error {
	temporary := filepath.Join(filepath.Dir(path), ".sfnd-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, finish(file), file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}

// described names the user's file in an error, rather than the temporary one.
func described(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
