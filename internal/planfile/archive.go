// Package planfile opens the binary plans that `terraform plan -out` saves.
//
// The plan inside is in a private format, so [Show] has Terraform itself turn it into JSON. The
// source inside is plain files, which [ReadSource] reads directly.
package planfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// IsSaved reports whether a file that starts with head is a zip archive, as a saved plan is. Four
// bytes are enough. Whether the archive holds a plan is found out on opening it.
func IsSaved(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func openArchive(path string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, fmt.Errorf("cannot read the saved plan: %w", err)
	}
	if err != nil {
		return nil, &NotPlanError{Path: path, Cause: "it is cut short, or is no zip archive"}
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "tfplan" }) {
		_ = archive.Close()
		return nil, &NotPlanError{Path: path, Cause: "it is a zip archive with no plan in it"}
	}
	return archive, nil
}
