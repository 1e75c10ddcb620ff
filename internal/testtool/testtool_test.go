package testtool

import (
	"strings"
	"testing"
)

func TestFindsThePinnedVersions(t *testing.T) {
	for path, want := range map[string]string{Terraform(t): TerraformVersion, Tofu(t): TofuVersion} {
		if got := versionOf(path); got != want {
			t.Errorf("%s is version %q, want %q", path, got, want)
		}
	}
}

func TestPathServesOnlyThePinnedVersion(t *testing.T) {
	terraform := Terraform(t)
	t.Setenv("PLANPROOF_TOOLS", t.TempDir())
	t.Setenv("PATH", strings.TrimSuffix(terraform, "/terraform"))

	if got, err := FindTerraform(); err != nil || got != terraform {
		t.Errorf("FindTerraform() = %q, %v; want %q", got, err, terraform)
	}
	other := pin{pkg: "terraform", version: "0.1.0", file: "bin/terraform"}
	if _, err := other.find(); err == nil || !strings.Contains(err.Error(), "tools/install-tool terraform") {
		t.Errorf("another version gave %v, want an error that names the fix", err)
	}
}
