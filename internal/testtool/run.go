package testtool

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Environ is this process's environment without the developer's own Terraform settings, and with
// Terraform's update check off, so that a test runs alike everywhere and stays off the network.
func Environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_") })
	return append(env, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_CLI_CONFIG_FILE="+os.DevNull)
}

// Run runs a program in dir under [Environ] and returns its standard output. Any failure ends the test.
func Run(t testing.TB, dir, program string, args ...string) []byte {
	t.Helper()
	return RunWithInput(t, dir, "", program, args...)
}

// RunWithInput is [Run] with text on standard input.
func RunWithInput(t testing.TB, dir, input, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, Environ(), strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", filepath.Base(program), strings.Join(args, " "), err, out, &stderr)
	}
	return out
}

// WriteFiles writes files, keyed by slash-separated path, into a new temporary folder and returns it.
func WriteFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
