package planfile

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

var builtinOnly = map[string]string{
	"main.tf":              "module \"a\" { source = \"./a\" }\noutput \"big\" { value = 12345678901234567890123 }\n",
	"extra.tf.json":        `{"resource": {"terraform_data": {"root": {}}}}`,
	"notes.txt":            "not configuration",
	"a/main.tf":            "module \"b\" {\n  source = \"../nested/b\"\n  count  = 2\n}\n",
	"nested/b/resource.tf": `resource "terraform_data" "leaf" {}`,
}

// save plans files with a real program and returns the root and the saved plan in it.
func save(t *testing.T, program string, files map[string]string, initFlags ...string) (root, plan string) {
	t.Helper()
	root = testtool.WriteFiles(t, files)
	testtool.Run(t, root, program, append([]string{"init"}, initFlags...)...)
	testtool.Run(t, root, program, "plan", "-out", "tfplan")
	t.Setenv("CHECKPOINT_DISABLE", "1")
	return root, filepath.Join(root, "tfplan")
}

func wantError[E error](t *testing.T, err error, mentions ...string) {
	t.Helper()
	if _, ok := errors.AsType[E](err); !ok {
		t.Fatalf("got the error %v, want a %T", err, *new(E))
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the error does not mention %q: %v", text, err)
		}
	}
}

func TestShowReturnsTerraformsOwnBytes(t *testing.T) {
	terraform := testtool.Terraform(t)
	root, plan := save(t, terraform, builtinOnly)
	want := testtool.Run(t, root, terraform, "show", "-json", plan)

	// Every path is relative, and Terraform runs in another folder than this process.
	t.Chdir(filepath.Dir(root))
	relative, err := filepath.Rel(filepath.Dir(root), terraform)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Base(root)
	got, gotRoot, err := Show(t.Context(), ShowOptions{Path: filepath.Join(dir, "tfplan"), Terraform: relative, Dirs: []string{"missing", ".", dir}})
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if gotRoot != dir {
		t.Errorf("the root is %q, want the folder with the plan's source, %q", gotRoot, dir)
	}
}

func TestShowFindsTheProgramOnPath(t *testing.T) {
	terraform, tofu := testtool.Terraform(t), testtool.Tofu(t)
	_, plan := save(t, tofu, builtinOnly)
	pathWith := func(programs ...string) {
		dir := t.TempDir()
		for _, program := range programs {
			if err := os.Symlink(program, filepath.Join(dir, filepath.Base(program))); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv("PATH", dir)
	}

	for _, programs := range [][]string{{tofu}, {terraform, tofu}} {
		pathWith(programs...)
		got, _, err := Show(t.Context(), ShowOptions{Path: plan})
		if err != nil || !bytes.Contains(got, []byte(`"terraform_version":"`+testtool.TofuVersion)) {
			t.Errorf("with %v: got %.80s, %v; want OpenTofu's plan", programs, got, err)
		}
	}

	pathWith(terraform)
	_, _, err := Show(t.Context(), ShowOptions{Path: plan})
	wantError[*VersionError](t, err, "written by version "+testtool.TofuVersion, "is version "+testtool.TerraformVersion)

	pathWith()
	_, _, err = Show(t.Context(), ShowOptions{Path: plan})
	wantError[*NoTerraformError](t, err, "neither terraform nor tofu", "--terraform PATH")
}

func TestShowNamesItsFailures(t *testing.T) {
	terraform := testtool.Terraform(t)
	root, plan := save(t, terraform, builtinOnly)

	t.Run("another version", func(t *testing.T) {
		_, _, err := Show(t.Context(), ShowOptions{Path: plan, Terraform: testtool.Tofu(t)})
		wantError[*VersionError](t, err, "written by version "+testtool.TerraformVersion, "is version "+testtool.TofuVersion, "--terraform PATH")
	})
	t.Run("no such program", func(t *testing.T) {
		for _, given := range []string{filepath.Join(root, "missing"), root, "true"} {
			_, _, err := Show(t.Context(), ShowOptions{Path: plan, Terraform: given})
			wantError[*NoTerraformError](t, err, given, "--terraform PATH")
		}
	})
	t.Run("cut short", func(t *testing.T) {
		whole, err := os.ReadFile(plan)
		if err != nil {
			t.Fatal(err)
		}
		cut := filepath.Join(testtool.WriteFiles(t, map[string]string{"cut": string(whole[:len(whole)/2])}), "cut")
		_, _, err = Show(t.Context(), ShowOptions{Path: cut, Terraform: terraform})
		wantError[*NotPlanError](t, err, cut, "cut short", "terraform plan -out")
	})
	t.Run("no such plan", func(t *testing.T) {
		if _, _, err := Show(t.Context(), ShowOptions{Path: plan + "2", Terraform: terraform}); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("got %v, want a missing file", err)
		}
	})
	t.Run("cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, _, err := Show(ctx, ShowOptions{Path: plan, Terraform: terraform}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}

func TestShowNeedsAnInitialisedRoot(t *testing.T) {
	terraform := testtool.Terraform(t)
	files := map[string]string{"main.tf": `resource "null_resource" "a" {}`}
	root, plan := save(t, terraform, files, "-plugin-dir", testtool.ProviderMirror(t))
	freshCheckout := testtool.WriteFiles(t, files)

	_, _, err := Show(t.Context(), ShowOptions{Path: plan, Terraform: terraform, Dirs: []string{freshCheckout}})
	wantError[*NotInitialisedError](t, err, freshCheckout, "terraform init")

	_, got, err := Show(t.Context(), ShowOptions{Path: plan, Terraform: terraform, Dirs: []string{freshCheckout, root}})
	if err != nil || got != root {
		t.Errorf("got the root %q, %v; want %q", got, err, root)
	}

	// With the lock file left behind, Terraform complains in other words.
	if err := os.RemoveAll(filepath.Join(root, ".terraform")); err != nil {
		t.Fatal(err)
	}
	_, _, err = Show(t.Context(), ShowOptions{Path: plan, Terraform: terraform})
	wantError[*NotInitialisedError](t, err, root)
}
