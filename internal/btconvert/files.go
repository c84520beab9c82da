package btconvert

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"github.com/bt-navigator/bt_navigator/internal/textfile"
	"github.com/bt-navigator/bt_navigator/pkg/bt/btxml"
)

// Files are the machine's, except that some have another text.
type Files map[string][]byte

// Rewritten returns each file of a document as rewrite makes it. That gets and gives text as textfile.Decode does.
func Rewritten(doc *btxml.Document, rewrite func(root *btxml.Element, text []byte) ([]byte, error)) (Files, error) {
	files := Files{}
	for _, root := range slices.Concat([]*btxml.Element{doc.Root}, doc.Included) {
		path := root.Pos.File
		if files[path] != nil {
			continue
		}
		text, err := textfile.Read(path, btxml.MaxBytes)
		if err == nil {
			text, err = rewrite(root, text)
		}
		if err == nil {
			files[path], err = encodedLike(path, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// encodedLike gives text the byte order mark of a file, and with it the encoding.
func encodedLike(path string, text []byte) ([]byte, error) {
	file, err := textfile.OS{}.Open(path)
	if err != nil {
		return nil, err
	}
	mark, err := io.ReadAll(io.LimitReader(file, 3))
	switch err = errors.Join(err, file.Close()); {
	case err != nil:
		return nil, err
	case string(mark) == "\xef\xbb\xbf":
		return append(mark, text...), nil
	case bytes.HasPrefix(mark, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(mark, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	}
	return text, nil
}

// Open implements fs.FS.
func (f Files) Open(path string) (fs.File, error) {
	file, err := textfile.OS{}.Open(path)
	if text := f[path]; text != nil && err == nil {
		return overlaid{file, bytes.NewReader(text)}, nil
	}
	return file, err
}

// Stat implements fs.StatFS.
func (Files) Stat(path string) (fs.FileInfo, error) { return textfile.OS{}.Stat(path) }

type overlaid struct {
	fs.File
	text io.Reader
}

func (o overlaid) Read(p []byte) (int, error) { return o.text.Read(p) }
