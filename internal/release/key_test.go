package release

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

// The passphrase has characters that a shell or a template would take for its own.
const passphrase = `throwaway $HOME {{ "key" }}`

// A key is a throwaway GPG key in a keyring of its own.
type key struct {
	keyring        shell
	id             string
	public, secret string // armoured
}

func newKey(t *testing.T, algorithm string) key {
	t.Helper()
	// The path of t.TempDir can be too long for the agent's socket.
	home, err := os.MkdirTemp("", "gpg") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	k := key{keyring: newShell(t, home).with("GNUPGHOME=" + home)}
	gpgconf := filepath.Join(filepath.Dir(testtool.GPG(t)), "gpgconf")
	t.Cleanup(func() {
		stop := exec.CommandContext(context.WithoutCancel(t.Context()), gpgconf, "--homedir", home, "--kill", "all")
		if out, err := stop.CombinedOutput(); err != nil {
			t.Errorf("stopping gpg-agent: %v\n%s", err, out)
		}
		if err := os.RemoveAll(home); err != nil {
			t.Error(err)
		}
	})

	// The agent otherwise spends seconds on making the passphrase slow to guess.
	write(t, filepath.Join(home, "gpg-agent.conf"), []byte("s2k-count 65536\n"))
	k.gpg(t, "--quick-generate-key", "Throwaway <throwaway@example.com>", algorithm, "sign", "never")
	k.public = k.gpg(t, "--armor", "--export")
	k.secret = k.gpg(t, "--armor", "--export-secret-keys")
	for line := range strings.Lines(k.gpg(t, "--with-colons", "--list-keys")) {
		if fields := strings.Split(line, ":"); fields[0] == "pub" {
			k.id = fields[4]
		}
	}
	return k
}

func (k key) sign(t *testing.T, message []byte) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "message")
	write(t, path, message)
	return []byte(k.gpg(t, "--output=-", "--detach-sign", path))
}

func (k key) gpg(t *testing.T, args ...string) string {
	t.Helper()
	unattended := []string{"--batch", "--pinentry-mode=loopback", "--passphrase=" + passphrase}
	return k.keyring.run(t, testtool.GPG(t), append(unattended, args...)...)
}
