package release

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

// A shell runs programs in one folder with one environment.
type shell struct {
	dir string
	env []string
}

// newShell leaves out the developer's own settings and tokens, and fails the test if a program asks
// for any host but loopback, which clients reach without their proxy.
func newShell(t *testing.T, dir string) shell {
	t.Helper()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a program tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)

	foreign := []string{"GIT", "GORELEASER_", "GPG_", "GNUPGHOME=", "MAKE", "HTTP_PROXY=", "HTTPS_PROXY=", "NO_PROXY="}
	env := slices.DeleteFunc(testtool.Environ(), func(entry string) bool {
		return slices.ContainsFunc(foreign, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(entry), prefix) })
	})
	return shell{dir, env}.with(
		"HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL,
		"GOPROXY=off", // `go test ./...` has fetched every module before any test starts
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	)
}

func (s shell) with(env ...string) shell { return shell{s.dir, slices.Concat(s.env, env)} }

// withHome makes the shell that of a new user, who has no CLI configuration.
func (s shell) withHome(home string) shell {
	return s.with("HOME="+home, "TF_CLI_CONFIG_FILE=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=")
}

func (s shell) command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// run returns the standard output of a program that must succeed.
func (s shell) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := s.command(t, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// fail returns all the output of a program that must not succeed.
func (s shell) fail(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := s.command(t, program, args...)
	out, err := cmd.CombinedOutput()
	if err == nil {
		t.Fatalf("%s succeeded:\n%s", cmd, out)
	}
	return string(out)
}

// wantText ignores line breaks, because Terraform wraps its messages.
func wantText(t *testing.T, output, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
		t.Errorf("want %q in:\n%s", want, output)
	}
}
