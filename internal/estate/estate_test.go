package estate_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

func listing(resources []*estate.Resource) string {
	var lines []string
	for _, r := range resources {
		lines = append(lines, fmt.Sprintf("%s %s %s", strings.TrimPrefix(r.Address, "terraform_data."), r.Action, show(r.Attr("input"))))
	}
	return strings.Join(lines, "; ")
}

func TestChangesOverState(t *testing.T) {
	t.Parallel()
	r := newRoot(t, testtool.Terraform(t), map[string]string{"main.tf": `
resource "terraform_data" "deleted" { input = "old" }
resource "terraform_data" "forgotten" { input = "old" }
resource "terraform_data" "ignoring" { input = "old" }
resource "terraform_data" "old_name" { input = "old" }
resource "terraform_data" "replaced" {}
resource "terraform_data" "user" { input = terraform_data.replaced.id }
`})
	r.run("apply", "-auto-approve")
	state := load(t, r.run("show", "-json"), "")
	if configured, sure := at(t, state, "terraform_data.deleted input").Configured(); !state.Stacks()[0].IsState || len(state.Resources()) != 6 || configured || !sure {
		t.Errorf("the state is read as %s", listing(state.Resources()))
	}
	r.write("main.tf", `
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
moved {
  from = terraform_data.old_name
  to   = terraform_data.new_name
}
resource "terraform_data" "ignoring" {
  input = "new"
  lifecycle { ignore_changes = [input] }
}
resource "terraform_data" "new_name" { input = "old" }
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "user" { input = terraform_data.replaced.id }
`)
	e := load(t, r.plan(), r.dir)
	if got := listing(e.Resources()); got != "forgotten forget old; ignoring no-op old; new_name no-op old; replaced replace null; user update @replaced.id" {
		t.Errorf("resources: %s", got)
	}
	if got := listing(e.Deleted()); got != "deleted delete old" {
		t.Errorf("deleted: %s", got)
	}
	if configured, _ := at(t, e, "terraform_data.ignoring input").Configured(); configured {
		t.Error("what ignore_changes keeps is not configured")
	}
	targeted := load(t, r.plan("-target=terraform_data.replaced", "-target=terraform_data.new_name", "-target=terraform_data.old_name"), r.dir)
	if len(targeted.Resources()) != 6 || !targeted.Stacks()[0].Incomplete {
		t.Errorf("-target must keep what it skips: %s", listing(targeted.Resources()))
	}
}

// An instance that -target skips must not look like one that does not exist.
func TestTargetedInstances(t *testing.T) {
	t.Parallel()
	r := newRoot(t, testtool.Terraform(t), map[string]string{"main.tf": `
resource "terraform_data" "n" { count = 2 }
resource "terraform_data" "user" { input = [terraform_data.n[0].id, try(terraform_data.n[1].id, "none")] }
resource "terraform_data" "all" { input = terraform_data.n[0].id != "" ? terraform_data.n[*].id : [] }
`})
	e := load(t, r.plan("-target=terraform_data.n[0]", "-target=terraform_data.user", "-target=terraform_data.all"), r.dir)
	if _, complete := at(t, e, "terraform_data.all input").Items(); complete {
		t.Error("a list of instances is complete though one is skipped")
	}
	if got := show(at(t, e, "terraform_data.user input")); got != "[@n[0].id none]" {
		t.Errorf("got %s", got)
	}
}

func TestOldObjects(t *testing.T) {
	e, err := estate.FromJSON([]byte(`{"format_version":"1.2","resource_changes":[
		{"address":"a.orphaning","change":{"actions":["create","forget"],"before":{"input":"old"},"after":{"input":"new"}}},
		{"address":"a.b","deposed":"01","change":{"actions":["delete"],"before":{"input":"gone"}}},
		{"address":"a.empty","change":{"actions":["create"]}}],
		"deferred_changes":[{"resource_change":{"address":"c.d[*]","type":"c"}}],
		"prior_state":{"values":{"root_module":{"resources":[{"address":"a.b","values":{"input":"live"}},
			{"address":"a.b","deposed_key":"01","values":{}},{"address":"a.b","deposed_key":"02","values":{"input":"left"}},
			{"address":"data.a.b","values":{"input":"read"}}]}}}}`))
	check(t, err)
	want := "a.b no-op live; a.b (deposed 02) no-op left; a.empty create ?; a.orphaning replace new; a.orphaning (forgotten) forget old; data.a.b no-op read"
	if got := listing(e.Resources()); got != want || len(e.Deleted()) != 0 || len(e.OfType("a")) != 5 {
		t.Errorf("got %s", got)
	}
	if info := e.Stacks()[0]; fmt.Sprint(info.Deferred, info.DeferredTypes) != "[c.d[*]] [c]" {
		t.Errorf("got %+v", info)
	}
}

func TestStacksShareAddresses(t *testing.T) {
	stack := func(other string) []byte {
		const change = `"change":{"actions":["create"],"after":{},"after_unknown":{"id":true}}`
		return []byte(`{"format_version":"1.2","configuration":{"root_module":{"resources":[{"type":"a","name":"shared"}]}},
			"resource_changes":[{"address":"a.shared",` + change + `},{"address":"a.` + other + `",` + change + `}]}`)
	}
	e, err := estate.FromJSON(stack("x"), stack("y"))
	check(t, err)
	if at(t, e, "plan1:a.shared id").Identity() == at(t, e, "plan2:a.shared id").Identity() || resource(t, e, "a.y").Stack != "plan2" {
		t.Error("the resources of two stacks are confused")
	}
	if _, err := estate.FromJSON(stack("shared")); err == nil || !strings.Contains(err.Error(), "listed twice") {
		t.Errorf("got %v", err)
	}
}

func TestSecretsBehindUnknowns(t *testing.T) {
	t.Parallel()
	r := newRoot(t, testtool.Terraform(t), map[string]string{"main.tf": `
resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = { key = sensitive(terraform_data.a.id != "" ? "hunter2" : ""), plain = "text" } }
`})
	e := load(t, r.plan(), r.dir)
	if !slices.Equal(e.Secrets(), []string{"hunter2"}) || !at(t, e, "terraform_data.b input key").Sensitive() || at(t, e, "terraform_data.b input plain").Sensitive() {
		t.Errorf("got %q", e.Secrets())
	}
}

func TestWorkspace(t *testing.T) {
	const wiring = `
resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
resource "terraform_data" "user" { input = terraform.workspace == "prod" ? terraform_data.a.id : terraform_data.b.id }
`
	t.Setenv("TF_WORKSPACE", "")
	r := newRoot(t, testtool.Terraform(t), map[string]string{"main.tf": wiring})
	r.run("workspace", "new", "prod")
	const either = "<@a.id|@b.id>"
	expect(t, load(t, r.plan(), r.dir), map[string]string{"terraform_data.user input": either})

	// A name in the plan bears the selected workspace out, or shows it to be another.
	r.write("name.tf", `resource "terraform_data" "named" { input = { name = "rg-${terraform.workspace}" } }`)
	data := r.plan()
	expect(t, load(t, data, r.dir), map[string]string{"terraform_data.user input": "@a.id"})
	r.run("workspace", "select", "default")
	expect(t, load(t, data, r.dir), map[string]string{"terraform_data.user input": either})
}

func TestOpenTofuFiles(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"main.tf":   "resource \"terraform_data\" \"n\" { count = 2 }\nresource \"terraform_data\" \"user\" { input = local.id }",
		"pick.tf":   "locals { id = terraform_data.n[0].id }",
		"pick.tofu": "locals { id = terraform_data.n[1].id }",
	}
	for program, want := range map[string]string{testtool.Terraform(t): "@n[0].id", testtool.Tofu(t): "@n[1].id"} {
		r := newRoot(t, program, files)
		expect(t, load(t, r.plan(), r.dir), map[string]string{"terraform_data.user input": want})
	}
}

func TestGapsAreNamedAndNeverErrors(t *testing.T) {
	t.Parallel()
	r := newRoot(t, testtool.Terraform(t), map[string]string{
		"main.tf": `
resource "terraform_data" "n" { count = 2 }
module "m" {
  source = "./m"
  id     = terraform_data.n[0].id
}
locals {
  cycle = terraform_data.n[0].id
  huge  = terraform_data.n[0].id
}
resource "terraform_data" "user" {
  input = {
    file   = terraform_data.n[try(yamldecode(file("pick.yaml")).index, 0)].id
    module = module.m.id
    cycle  = local.cycle
    huge   = local.huge
  }
}`,
		"pick.yaml": "index: 1",
		"m/main.tf": "variable \"id\" {}\nresource \"terraform_data\" \"inner\" { input = var.id }\noutput \"id\" { value = var.id }",
	})
	data := r.plan()
	check(t, errors.Join(os.Remove(filepath.Join(r.dir, "pick.yaml")), os.RemoveAll(filepath.Join(r.dir, "m"))))
	main := filepath.Join(r.dir, "main.tf")
	edit(t, main, "cycle = terraform_data.n[0].id", "cycle = local.cycle")
	edit(t, main, "huge  = terraform_data.n[0].id", "wide = range(1000)\nhuge = [for a in local.wide : [for b in local.wide : [for c in local.wide : c]]][999][999][999]")
	e := load(t, data, r.dir)
	for place, want := range map[string]string{
		"terraform_data.user input file":      "file pick.yaml was not found",
		"terraform_data.user input module":    `module "m" was not found`,
		"module.m.terraform_data.inner input": `module "m" was not found`,
		"terraform_data.user input cycle":     "depends on itself",
		"terraform_data.user input huge":      "too large",
	} {
		n := at(t, e, place)
		if _, isRef := n.Ref(); isRef || n.State() != estate.Unknown || !strings.Contains(n.Why(), want) {
			t.Errorf("%s is %s, because %q", place, show(n), n.Why())
		}
	}
}

func TestEditedSourceIsRefused(t *testing.T) {
	for _, c := range []struct{ file, from, to, want string }{
		{"blocks.tf", "azurerm_key_vault.one.id", "azurerm_key_vault.open.id", "private_connection_resource_id refers to azurerm_key_vault.open.id in the source"},
		{"groups.tf", "this[0].id", "this[0].name", "security_rule refers to azurerm_application_security_group.this[0].name"},
		{"main.tf", "ip_configuration[1]", "ip_configuration[0]", "azurerm_route.chained.next_hop_in_ip_address refers to"},
		{"main.tf", "coalesce(data.azurerm_subnet.late.network_security_group_id, azurerm_network_security_group.omitted.id)",
			"coalesce(azurerm_network_security_group.omitted.id, data.azurerm_subnet.late.network_security_group_id)", "in another order"},
		{"main.tf", `"10.2.0.0/24"`, `"10.3.0.0/24"`, "azurerm_subnet.app.address_prefixes has another value"},
		{"main.tf", `"azurerm_route" "chained"`, `"azurerm_route" "renamed"`, "azurerm_route.renamed is not in the plan"},
		{"main.tf", "length = 4", "length = 4\nupper = false", "random_string.suffix.upper is not in the plan"},
		{"main.tf", "provider = azurerm.other", "count = 1\nprovider = azurerm.other", "count has another value"},
		{"main.tf", `default = "0`, `default = "1`, "var.subscription_id has another default"},
		// The plan's configuration has no trace of these.
		{"groups.tf", `["10.9.0.0/16"]`, `["10.7.0.0/16"]`, "known.security_rule evaluates to another value"},
		{"sources.json", "10.8", "10.6", "from_file.security_rule evaluates to another value"},
	} {
		dir := copySource(t, trapsDir)
		edit(t, filepath.Join(dir, c.file), c.from, c.to)
		_, err := build(t, readPlan(t, trapsDir+"/plan.json"), dir)
		mismatch, ok := errors.AsType[*estate.MismatchError](err)
		if !ok || !strings.Contains(err.Error(), c.want) || mismatch.Differences[0].Line == 0 {
			t.Errorf("%s to %s: got %v, want %q with its line", c.from, c.to, err, c.want)
		}
	}
}

func TestEveryScenarioMatchesItsSource(t *testing.T) {
	plans, _ := filepath.Glob("../check/testdata/scenarios/azure/*/*.plan.json.gz")
	checked := 0
	for _, path := range plans {
		src := filepath.Join(filepath.Dir(path), "src")
		if files, _ := filepath.Glob(filepath.Join(src, "*.tf")); len(files) > 0 {
			if _, err := build(t, readPlan(t, path), src); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			checked++
		}
	}
	if checked < 50 {
		t.Errorf("only %d plans were checked", checked)
	}
}

func FuzzFromJSON(f *testing.F) {
	f.Add([]byte(`{"format_version":"1.2","resource_changes":[
		{"address":"module.m.a.b","change":{"actions":["update"],"after":{"l":[{}]},"after_unknown":{"x_id":true,"l":[{"id":true}]},"after_sensitive":{"x_id":true}}}],
		"configuration":{"root_module":{"module_calls":{"m":{"expressions":{"v":{"references":["module.m.o"]}},"module":{
		"outputs":{"o":{"expression":{"references":["var.v"]}}},
		"resources":[{"type":"a","name":"b","expressions":{"x_id":{"references":["var.v"]},"l":[{"id":{"references":["a.b.l[0].id"]}}]}}]}}}}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := estate.FromJSON(data)
		if err != nil {
			return
		}
		e.Secrets()
		for _, r := range slices.Concat(e.Resources(), e.Deleted()) {
			walk(r.Root(), func(n estate.Node) {
				n.Configured()
				n.Identity()
				if why := n.Why(); n.State() == estate.Unknown && why == "" {
					t.Errorf("%s.%s is unknown for no reason", r.Address, n.Path())
				}
			})
		}
	})
}

// BenchmarkScale reads 10,043 resources with their source and resolves every reference.
func BenchmarkScale(b *testing.B) {
	const dir = "../check/testdata/scale/"
	data := readPlan(b, dir+"10k.plan.json.gz")
	wiring := []string{"subnet_id", "network_security_group_id", "route_table_id", "remote_virtual_network_id", "next_hop_in_ip_address"}
	b.ReportAllocs()
	for b.Loop() {
		resolved := 0
		count := func(n estate.Node) {
			if _, ok := n.Ref(); ok {
				resolved++
			}
		}
		for _, r := range load(b, data, dir+"src").Resources() {
			for _, name := range wiring {
				count(r.Attr(name))
			}
			connections, _ := r.Attr("private_service_connection").Items()
			for _, connection := range connections {
				count(connection.Attr("private_connection_resource_id"))
			}
		}
		if resolved != 8500 {
			b.Fatalf("resolved %d references", resolved)
		}
	}
}
