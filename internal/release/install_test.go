package release

import (
	"strings"
	"testing"
)

func TestMakeInstall(t *testing.T) {
	home := t.TempDir()
	checkout := newShell(t, copyCheckout(t))
	// Go's caches and settings stay where they are, or the new home would start with none.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV"} {
		checkout = checkout.with(name + "=" + strings.TrimSpace(checkout.run(t, "go", "env", name)))
	}
	checkout = checkout.withHome(home)
	checkout.run(t, "go", "telemetry", "off") // its background process would race the removal of home

	wantText(t, checkout.fail(t, "make", "install", "VERSION=dev"), `the version must be like 1.2.3, not "dev"`)
	checkout.run(t, "make", "install")

	for name, cli := range clis(t) {
		t.Run(name, func(t *testing.T) {
			project := newProject(t, home, "planproof/planproof")
			wantText(t, project.run(t, cli, "init"), "Installed planproof/planproof")
			wantProof(t, project, cli)
		})
	}
}
