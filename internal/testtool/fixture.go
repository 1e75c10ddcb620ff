package testtool

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
)

// ReadUnpacked returns a file's contents, unpacked if its name ends in .gz.
func ReadUnpacked(path string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Clean(path))
	if err != nil || filepath.Ext(path) != ".gz" {
		return data, err
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
