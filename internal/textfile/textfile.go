// Package textfile reads text files as people's editors save them.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The causes of a refusal, for errors.Is.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("the file is too large")
)

// Read returns the regular file at path, decoded as by Decode. A file of more than limit bytes, a folder,
// a device or a pipe is refused at once. The error is an *fs.PathError.
func Read(path string, limit int64) ([]byte, error) {
	return ReadFS(OS{}, path, limit)
}

// ReadFS is Read on any file system.
func ReadFS(fsys fs.FS, path string, limit int64) ([]byte, error) {
	data, err := readRegular(fsys, path, limit)
	if err == nil {
		data, err = Decode(data)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: Cause(err)}
	}
	return data, nil
}

// Decode removes a byte order mark, and converts to UTF-8 if the mark says UTF-16. Other bytes and line
// ends stay as they are, so that the caller's parser can point at what is not UTF-8.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Cause strips the operation and path from an error, for messages that already name the file.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// OS is the machine's file system. Unlike os.DirFS it takes any path that os.Open does.
type OS struct{}

// Open does not wait for a writer, even if the file was swapped for a pipe since it was last looked at.
func (OS) Open(path string) (fs.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Stat describes a file without opening it.
func (OS) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

func readRegular(fsys fs.FS, path string, limit int64) ([]byte, error) {
	// Look before opening: merely opening a serial port can reset the blackboard behind it.
	info, err := fs.Stat(fsys, path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%w: it is a folder", ErrNotRegular)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%w: it is a device, pipe or socket", ErrNotRegular)
	case info.Size() > limit:
		return nil, tooLarge(limit)
	}
	file, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
}
