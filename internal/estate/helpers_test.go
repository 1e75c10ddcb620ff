package estate_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/plan"
	"github.com/planproof/terraform-provider-planproof/internal/source"
	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readPlan(t testing.TB, path string) []byte {
	t.Helper()
	data, err := testtool.ReadUnpacked(path)
	check(t, err)
	return data
}

// build makes an estate of one plan, with the source in dir unless that is empty.
func build(t testing.TB, data []byte, dir string) (*estate.Estate, error) {
	t.Helper()
	p, err := plan.Parse(data)
	check(t, err)
	stack := estate.Stack{Name: "test", Plan: p}
	if dir != "" {
		dir, err = filepath.Abs(dir)
		check(t, err)
		stack.Source, err = source.LoadDir(dir, source.Options{WorkDir: dir, OpenTofu: p.ReadsTofuFiles()})
		check(t, err)
	}
	return estate.New(stack)
}

func load(t testing.TB, data []byte, dir string) *estate.Estate {
	t.Helper()
	e, err := build(t, data, dir)
	check(t, err)
	return e
}

// copySource copies a root module, and puts its installed modules in place.
func copySource(t testing.TB, from string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(from)))
	if _, err := os.Stat(filepath.Join(dir, "dot-terraform")); err == nil {
		check(t, os.Rename(filepath.Join(dir, "dot-terraform"), filepath.Join(dir, ".terraform")))
	}
	return dir
}

func edit(t testing.TB, path, from, to string) {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	if !bytes.Contains(text, []byte(from)) {
		t.Fatalf("%s does not hold %q", path, from)
	}
	check(t, os.WriteFile(path, bytes.Replace(text, []byte(from), []byte(to), 1), 0o600))
}

// root is a root module for real Terraform, which needs no provider for terraform_data.
type root struct {
	t            *testing.T
	dir, program string
}

func newRoot(t *testing.T, program string, files map[string]string) root {
	t.Helper()
	r := root{t, testtool.WriteFiles(t, files), program}
	r.run("init")
	return r
}

func (r root) run(args ...string) []byte { return testtool.Run(r.t, r.dir, r.program, args...) }

func (r root) plan(args ...string) []byte {
	r.run(append([]string{"plan", "-out=tfplan"}, args...)...)
	return r.run("show", "-json", "tfplan")
}

func (r root) write(name, text string) {
	check(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
}

func resource(t testing.TB, e *estate.Estate, address string) *estate.Resource {
	t.Helper()
	i := slices.IndexFunc(e.Resources(), func(r *estate.Resource) bool { return r.Address == address })
	if i < 0 {
		t.Fatalf("%s is not in the estate", address)
	}
	return e.Resources()[i]
}

// at finds "ADDRESS step step", where a step into a list is an item's name or "only".
func at(t testing.TB, e *estate.Estate, place string) estate.Node {
	t.Helper()
	steps := strings.Fields(place)
	n := resource(t, e, steps[0]).Root()
	for _, step := range steps[1:] {
		items, _ := n.Items()
		i := slices.IndexFunc(items, func(item estate.Node) bool {
			return step == "only" && len(items) == 1 || show(item.Attr("name")) == step
		})
		if i >= 0 {
			n = items[i]
		} else {
			n = n.Attr(step)
		}
	}
	return n
}

// show writes a node briefly: @ for a reference, <a|b> for alternatives, ? for any
// other unknown and ... where there may be more. Of a block it gives only the name.
func show(n estate.Node) string {
	var parts []string
	if ref, ok := n.Ref(); ok {
		return "@" + strings.NewReplacer("azurerm_", "", "terraform_data.", "").Replace(ref.Resource().Address) + "." + ref.Path()
	}
	if alternatives, ok := n.Alternatives(); ok {
		for _, alternative := range alternatives {
			parts = append(parts, show(alternative))
		}
		return "<" + strings.Join(parts, "|") + ">"
	}
	if state := n.State(); state == estate.Null || state == estate.Omitted {
		return state.String()
	}
	if pieces, ok := n.Parts(); ok {
		for _, piece := range pieces {
			switch {
			case piece.IsRef:
				parts = append(parts, fmt.Sprintf("(%s)", strings.TrimPrefix(piece.Ref.Resource().Addr.Name+"."+piece.Ref.Path(), ".")))
			case piece.Opaque:
				parts = append(parts, "(?)")
			default:
				parts = append(parts, piece.Text)
			}
		}
		return strings.Join(parts, "")
	}
	if n.State() == estate.Unknown {
		return "?"
	}
	if keys, complete := n.Fields(); complete || len(keys) > 0 {
		if slices.Contains(keys, "name") {
			return show(n.Attr("name"))
		}
		for _, key := range keys {
			parts = append(parts, key+"="+show(n.Attr(key)))
		}
		return "{" + listed(parts, complete) + "}"
	}
	items, complete := n.Items()
	for _, item := range items {
		parts = append(parts, show(item))
	}
	return "[" + listed(parts, complete) + "]"
}

func listed(parts []string, complete bool) string {
	if !complete {
		parts = append(parts, "...")
	}
	return strings.Join(parts, " ")
}

// walk visits a node and everything that is known to be in it.
func walk(n estate.Node, visit func(estate.Node)) {
	visit(n)
	keys, _ := n.Fields()
	for _, key := range keys {
		walk(n.Attr(key), visit)
	}
	if len(keys) == 0 {
		items, _ := n.Items()
		for _, item := range items {
			walk(item, visit)
		}
	}
}

func expect(t *testing.T, e *estate.Estate, want map[string]string) {
	t.Helper()
	for place, w := range want {
		if got := show(at(t, e, place)); got != w {
			t.Errorf("%s: got %s, want %s", place, got, w)
		}
	}
}
