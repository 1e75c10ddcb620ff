package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/planproof/terraform-provider-planproof/internal/report"
)

// write renders the whole result before any of it is written.
func (o *options) write(result report.Result) error {
	toFile := o.output != "" && o.output != "-"
	text, err := report.Render(result, o.format, !toFile && wantsColour(o.streams.Out))
	if err != nil {
		return err
	}
	if !toFile {
		_, err = o.streams.Out.Write(text)
		return err
	}
	if err := replaceFile(o.output, text); err != nil {
		// The path in the error is that of the temporary file.
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return fmt.Errorf("--output: cannot write %s: %w", o.output, err)
	}
	return nil
}

func wantsColour(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd())) //nolint:gosec // a descriptor fits an int
}

// replaceFile writes a file whole or not at all.
func replaceFile(path string, content []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		// Renaming would replace a device or a pipe, not write to it.
		if mode = info.Mode(); !mode.IsRegular() {
			return os.WriteFile(path, content, 0o600)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".planproof-*")
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Chmod(mode.Perm()), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}
