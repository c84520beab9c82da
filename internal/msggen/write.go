package msggen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Output is what the generator made.
type Output struct {
	// Files holds Go source, by slash-separated path below the output folder.
	Files map[string][]byte
	// Whole lists the packages of which Files has every interface.
	Whole []string
}

// Write puts the files below dir. In whole packages, it removes generated files
// whose interface is gone. It never touches a file that it did not generate.
func (o Output) Write(dir string) error {
	names := slices.Sorted(maps.Keys(o.Files))
	for _, name := range names {
		target := filepath.Join(dir, name)
		if ours, err := isGenerated(target); err == nil && !ours {
			return fmt.Errorf("%s was not generated, and would be overwritten: move it, or choose another folder", target)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range names {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, o.Files[name], 0o644); err != nil {
			return err
		}
	}
	for _, pkg := range o.Whole {
		if err := o.removeStale(dir, pkg); err != nil {
			return err
		}
	}
	return nil
}

func (o Output) removeStale(dir, pkg string) error {
	entries, err := os.ReadDir(filepath.Join(dir, pkg))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(pkg, entry.Name())
		if o.Files[name] != nil || path.Ext(name) != ".go" {
			continue
		}
		ours, err := isGenerated(filepath.Join(dir, name))
		if ours {
			err = os.Remove(filepath.Join(dir, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isGenerated(file string) (bool, error) {
	content, err := os.ReadFile(file)
	return bytes.HasPrefix(content, []byte(marker)), err
}
