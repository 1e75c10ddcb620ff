package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

const mainFile = `resource "terraform_data" "n" { count = 2 }
locals { ids = terraform_data.n[*].id }
resource "terraform_data" "user" {
  input = local.ids[tonumber(file("index.txt"))]
}
`

// workspace plans a root in stack/, and lays out the files that the tests name.
func workspace(t *testing.T) (dir, terraform string, read func(name string) []byte) {
	t.Helper()
	terraform = testtool.Terraform(t)
	dir = testtool.WriteFiles(t, map[string]string{
		"stack/main.tf": mainFile, "stack/index.txt": "1",
		"edited/main.tf": strings.Replace(mainFile, "local.ids[", "terraform_data.n[*].id[", 1),
		"broken/main.tf": "resource {\n  password = hunter2 hunter2",
		"other.json":     `{"format_version":"1.2","configuration":{"root_module":{}}}`,
		"state.json":     `{"format_version":"1.0"}`,
		"cut.json.gz":    "\x1f\x8b\x08",
	})
	root := filepath.Join(dir, "stack")
	testtool.Run(t, root, terraform, "init")
	testtool.Run(t, root, terraform, "plan", "-out=tfplan")
	json := testtool.Run(t, root, terraform, "show", "-json", "tfplan")
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write(json); err != nil || w.Close() != nil {
		t.Fatal("compressing the plan failed")
	}
	for name, data := range map[string][]byte{"stack/plan.json": json, "edited/plan.json": json, "broken/plan.json": json, "hub.plan.json.gz": zipped.Bytes()} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir, terraform, func(name string) []byte {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return data
	}
}

func describe(e *estate.Estate) string {
	var parts []string
	for _, s := range e.Stacks() {
		parts = append(parts, fmt.Sprintf("%s from %q %s", s.Name, s.SourceDir, s.Notes))
	}
	for _, r := range e.Resources() {
		if ref, ok := r.Attr("input").Ref(); ok {
			file, line := r.Attr("input").Position()
			parts = append(parts, fmt.Sprintf("%s at %s:%d", ref.Resource().Address, file, line))
		}
	}
	return strings.Join(parts, "; ")
}

func TestLoad(t *testing.T) {
	dir, terraform, read := workspace(t)
	const wired = "terraform_data.n[1] at "
	for _, c := range []struct{ name, cwd, plans, source, stdin, want string }{
		{name: "source beside the plan", plans: "stack/plan.json", want: `plan from "stack" []; ` + wired + "stack/main.tf:4"},
		{name: "source in the working directory", cwd: "stack", plans: "../hub.plan.json.gz", want: `hub from "." []; ` + wired + "main.tf:4"},
		{name: "a mismatch beside the plan is passed over", cwd: "stack", plans: "../edited/plan.json", want: `plan from "." []; ` + wired},
		{name: "standard input", plans: "-", source: "stack", stdin: "stack/plan.json", want: `stdin from "stack" []; ` + wired},
		{name: "none", plans: "stack/plan.json", source: "none", want: `plan from "" []`},
		{name: "no source anywhere", plans: "hub.plan.json.gz", want: `hub from "" [no source was found`},
		{name: "state", plans: "state.json", source: "stack", want: `state from "" []`},
		{name: "saved plan", plans: "stack/tfplan", want: `tfplan from "stack/tfplan" []; ` + wired + "stack/main.tf:4"},
		{name: "saved plan on standard input", cwd: "stack", plans: "-", stdin: "stack/tfplan", want: wired + "main.tf:4"},
		{name: "saved plan as source", plans: "hub.plan.json.gz", source: "stack/tfplan", want: wired + "stack/main.tf:4"},
		{name: "edited source is noted", plans: "edited/plan.json", want: "was not used, because it does not match the plan: edited/main.tf:4: terraform_data.user.input refers to"},
		{name: "broken source is noted", plans: "broken/plan.json", want: "the source was not used: broken/main.tf:2"},
		{name: "source for one of two", plans: "other.json hub.plan.json.gz", source: "stack", want: `hub from "stack" []; ` + wired},
		{name: "stems that clash", plans: "stack/plan.json edited/plan.json", want: "stack/plan:terraform_data.n[1] at"},

		{name: "edited source", plans: "stack/plan.json", source: "edited", want: "error: stack/plan.json: the source in edited does not match the plan:\n  edited/main.tf:4: "},
		{name: "source for neither", plans: "other.json stack/plan.json", source: "edited", want: "\nmake the plan again"},
		{name: "broken source", plans: "stack/plan.json", source: "broken", want: "error: --source broken: broken/main.tf:2"},
		{name: "missing source", plans: "stack/plan.json", source: "nowhere", want: "error: --source nowhere: there is no such directory"},
		{name: "empty source", plans: "stack/plan.json", source: ".", want: "holds no Terraform files"},
		{name: "JSON as source", plans: "stack/plan.json", source: "other.json", want: "neither a directory nor a saved plan"},
		{name: "no plan", want: "error: no plan was given"},
		{name: "missing plan", plans: "nowhere.json", want: "error: nowhere.json: there is no such file"},
		{name: "directory", plans: "stack", want: "error: stack: this is a directory"},
		{name: "empty input", plans: "-", want: "error: standard input: the input is empty"},
		{name: "cut gzip", plans: "cut.json.gz", want: "damaged or cut short"},
		{name: "twice", plans: "state.json ./state.json", want: "given twice"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e, err := Load(t.Context(), Options{
				Plans: strings.Fields(c.plans), Source: c.source, Terraform: terraform,
				Stdin: bytes.NewReader(read(c.stdin)), Dir: filepath.Join(dir, c.cwd),
			})
			got := fmt.Sprint("error: ", err)
			if err == nil {
				got = describe(e)
			}
			if !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
		})
	}
}
