package release

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// copyCheckout copies what a build reads, uncommitted edits included, so that a test can tag it and
// write into it. Reading the files here also tells Go's test cache that the result depends on them.
func copyCheckout(t *testing.T) string {
	t.Helper()
	const root = "../.."
	dir := t.TempDir()
	copyEntry := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(filepath.Join(dir, path), 0o700)
		case strings.HasSuffix(path, "_test.go"):
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, path), read(t, filepath.Join(root, path)), info.Mode())
	}
	for _, top := range []string{
		".gitignore", ".goreleaser.yml", "GNUmakefile", "LICENSE", "go.mod", "go.sum",
		"internal", "main.go", "terraform-registry-manifest.json", "tools",
	} {
		if err := fs.WalkDir(os.DirFS(root), top, copyEntry); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
