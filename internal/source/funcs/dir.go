package funcs

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxFileSize keeps a hash of some large artefact from filling memory. Such a value is merely unknown.
const maxFileSize = 64 << 20

// Dir returns Options that read from the disk, with relative paths starting at root.
func Dir(root string) Options {
	return Options{ReadFile: disk(root).readFile, Glob: disk(root).glob}
}

type disk string

func (d disk) resolve(name string) (string, error) {
	switch {
	case strings.HasPrefix(name, "~"):
		return "", errors.New("the path depends on who made the plan")
	case filepath.IsAbs(name):
		return filepath.Clean(name), nil
	default:
		return filepath.Join(string(d), name), nil
	}
}

func (d disk) readFile(name string) ([]byte, error) {
	name, err := d.resolve(name)
	if err != nil {
		return nil, err
	}
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("larger than %d MiB", maxFileSize>>20)
	}
	return os.ReadFile(name)
}

// glob fails on a missing folder, where Terraform finds nothing: it may have been there at plan time.
func (d disk) glob(dir, pattern string) ([]string, error) {
	dir, err := d.resolve(dir)
	if err != nil {
		return nil, err
	}
	fixed, rest := doublestar.SplitPattern(path.Join(".", pattern))
	base := filepath.Join(dir, fixed)
	if _, err := os.Stat(base); err != nil {
		return nil, err
	}
	names, err := doublestar.Glob(os.DirFS(base), rest, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		relative, err := filepath.Rel(dir, filepath.Join(base, name))
		if err != nil {
			return nil, err
		}
		names[i] = filepath.ToSlash(relative)
	}
	return names, nil
}
