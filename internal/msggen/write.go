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

// Write puts the files below dir. In the packages that it writes, it removes
// generated files whose interface is gone. It never touches a file that it did
// not generate.
func (files Files) Write(dir string) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		target := filepath.Join(dir, name)
		if ours, err := isGenerated(target); err == nil && !ours {
			return fmt.Errorf("%s was not generated, and would be overwritten: move it, or choose another folder", target)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	packages := map[string]bool{}
	for _, name := range names {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, files[name], 0o644); err != nil {
			return err
		}
		packages[path.Dir(name)] = true
	}
	for pkg := range packages {
		if err := files.removeStale(dir, pkg); err != nil {
			return err
		}
	}
	return nil
}

func (files Files) removeStale(dir, pkg string) error {
	entries, err := os.ReadDir(filepath.Join(dir, pkg))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(pkg, entry.Name())
		if files[name] != nil || path.Ext(name) != ".go" {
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
