package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
)

func TestTopologyOfADesign(t *testing.T) {
	const address = "data.planproof_topology.flawed"
	run(t, resource.TestStep{
		Config: `
data "planproof_topology" "flawed" {
  networks = {
    a = { region = "uaenorth", cidrs = ["10.0.0.0/16"] }
    b = { region = "uaenorth", cidrs = ["10.1.0.0/16"] }
  }
  subnets = {
    one = { network = "a", cidr = "10.0.0.0/23" }
    two = { network = "a", cidr = "10.0.1.0/24", rules = [
      { name = "late", priority = 200, direction = "inbound", action = "allow", protocol = "tcp", ports = [22] },
      { name = "all", priority = 100, direction = "inbound", action = "deny" },
    ] }
  }
  peerings          = [{ from = "a", to = "b" }]
  services          = { llm = { region = "uaenorth" } }
  private_endpoints = { llm = { subnet = "one", service = "llm", dns_networks = ["b"] } }
}
output "findings" {
  value = [for f in data.planproof_topology.flawed.findings : "${f.rule} ${f.address} ${f.status}"]
}`,
		ConfigStateChecks: []statecheck.StateCheck{
			attribute(address, "endpoints", texts("network.a", "network.b", "private_endpoint.llm", "service.llm", "subnet.one", "subnet.two")),
			attribute(address, "mermaid", knownvalue.StringRegexp(saying("flowchart LR", "network.a, uaenorth, 10.0.0.0/16", "disconnected"))),
			statecheck.ExpectKnownOutputValue("findings", texts(
				"one-way-peering network.a fail", "overlapping-cidrs subnet.two fail", "private-dns-gap private_endpoint.llm fail", "shadowed-rule subnet.two fail")),
		},
	})
}

func TestTopologyOfAPlan(t *testing.T) {
	demo, err := filepath.Abs("../../examples/ai-platform")
	if err != nil {
		t.Fatal(err)
	}
	config := func(source string) string {
		return fmt.Sprintf(`
data "planproof_topology" "plan" {
  plan_json = [sensitive(file(%q))]
  source    = %s
}
data "planproof_reachability" "model" {
  topology = data.planproof_topology.plan.model
  expect   = "private"
  from     = ["azurerm_kubernetes_cluster.assistant"]
  to       = ["azurerm_cognitive_account.model"]
}
data "planproof_residency" "relays" {
  topology = data.planproof_topology.plan.model
  regions  = ["UAE North"]
  from     = ["azurerm_kubernetes_cluster.assistant"]
  mode     = "pivot"
}`, filepath.Join(demo, "plan.json"), source)
	}
	other := t.TempDir()
	if err := os.WriteFile(filepath.Join(other, "main.tf"), []byte(`resource "terraform_data" "other" {}`), 0o600); err != nil {
		t.Fatal(err)
	}
	run(t,
		resource.TestStep{Config: config(fmt.Sprintf("%q", other)), ExpectError: saying("Invalid source", "does not match the plan")},
		resource.TestStep{Config: config(fmt.Sprintf("%q", demo)), ConfigStateChecks: []statecheck.StateCheck{
			verdict("data.planproof_reachability.model", "proved"),
			verdict("data.planproof_residency.relays", "violated"),
			attribute("data.planproof_residency.relays", "explanation", knownvalue.StringRegexp(saying("network.tf:", "is in westeurope"))),
		}},
		// Without its source the plan's wiring is unknown, and that is no proof.
		resource.TestStep{Config: config("null"), ConfigStateChecks: []statecheck.StateCheck{
			verdict("data.planproof_reachability.model", "unknown"),
			attribute("data.planproof_reachability.model", "proved", knownvalue.Bool(false)),
		}},
	)
}

func TestTopologyMistakes(t *testing.T) {
	const network = `networks = { a = { region = "uaenorth", cidrs = ["10.0.0.0/16"] } }` + "\n"
	subnet := func(more string) string {
		return network + `subnets = { s = { network = "a", cidr = "10.0.1.0/24", ` + more + ` } }`
	}
	rule := func(more string) string {
		return subnet(`rules = [{ name = "r", priority = 100, direction = "inbound", action = "allow", ` + more + ` }]`)
	}
	var steps []resource.TestStep
	for _, c := range []struct {
		body string
		want []string
	}{
		{``, []string{"A topology needs an input"}},
		{network + `plan_json = ["{}"]`, []string{"Invalid networks", "plan_json is given as well"}},
		{network + `source = "."`, []string{"Invalid source", "give plan_json"}},
		{`plan_json = []`, []string{"Invalid plan_json", "empty"}},
		{`plan_json = [null]`, []string{"Invalid plan_json[0]", "required"}},
		{`plan_json = ["{\"format_version\":\"1.0\"}", "{\"format_ver"]`, []string{"Invalid plan_json[1]", "cut short"}},
		{`resources = { azurerm_subnet = { app = "an-id" } }`, []string{"Invalid resources.azurerm_subnet.app", "not a whole resource"}},
		{`resources = {}`, []string{"Invalid resources", "no resource here"}},
		{`networks = { a = null }`, []string{"Invalid networks.a", "required"}},
		{`networks = ["a"]`, []string{"Invalid networks", "must be an object"}},
		{`networks = { a = { region = "uaenorth", cidrs = ["10.0.0.1/16"] } }`, []string{"Invalid networks.a.cidrs[0]", `did you mean "10.0.0.0/16"`}},
		{subnet(`egres = { internet = true }`), []string{"Invalid subnets.s.egres", `did you mean "egress"`}},
		{network + `subnets = { s = { network = "a", cidr = "10.9.0.0/24" } }`, []string{"Invalid subnets.s.cidr", `"10.9.0.0/24" is outside`}},
		{subnet(`routes = [{ prefix = "0.0.0.0/0", next_hop = "workload.x" }]`), []string{"Invalid subnets.s.routes[0].next_hop", `"workload.x"`}},
		{rule(`sources = ["subnet.z"]`), []string{"Invalid subnets.s.rules[0].sources[0]", `"subnet.z"`}},
		{rule(`sources = []`), []string{"Invalid subnets.s.rules[0].sources", "empty"}},
		{rule(`ports = [70000]`), []string{"Invalid subnets.s.rules[0].ports[0]", "70000"}},
		{network + `assumptions = [{ name = "named-traffic-goes-to-its-name", holds = false, address = "network.b" }]`,
			[]string{"Invalid assumptions[0].address", "network.b", "did you mean network.a"}},
		{"plan_json = [\"{}\"]\nsource = \"nowhere\"", []string{"Invalid source", `"nowhere"`, "no such folder"}},
		{network + `
subnets   = { s = { network = "a", cidr = "10.0.1.0/24", egress = { fqdns = ["8.8.8.8"] } }, t = { network = "a", cidr = "10.0.0.0/23" } }
services  = { x = { region = "uaenorth", fqdn = "x.example" }, y = { region = "uaenorth", fqdn = "X.example." } }
workloads = { one = { subnet = "s", ip = "10.0.1.4" }, two = { subnet = "t", ip = "10.0.1.4" } }`, []string{
			"Invalid subnets.s.egress.fqdns[0]", `"8.8.8.8" is an address`, "Invalid services.y.fqdn", `the service "x" too`,
			"Invalid workloads.two.ip", `"one" and "two" both have the address "10.0.1.4"`,
		}},
		{network + `assumptions = [{ name = "gateway-routes", prefixes = ["172.20.1.0/16"] }]`,
			[]string{"Invalid assumptions[0].prefixes[0]", `did you mean "172.20.0.0/16"`}},
		{network + `assumptions = [{ name = "plan-complete" }]`, []string{"Invalid assumptions[0]", "did you mean plan-is-complete"}},
	} {
		steps = append(steps, resource.TestStep{
			Config: "data \"planproof_topology\" \"bad\" {\n" + c.body + "\n}", PlanOnly: true, ExpectError: saying(c.want...),
		})
	}
	run(t, steps...)
}

// Each input is unknown at plan time in its own way, and none may be taken for absent.
func TestTopologyWithUnknownInputs(t *testing.T) {
	run(t, resource.TestStep{
		Config: `
resource "terraform_data" "late" {
  input = { network = { region = "uaenorth", cidrs = ["10.0.0.0/16"] }, egress = { internet = true }, nothing = null }
}
data "planproof_topology" "late" {
  networks  = { a = terraform_data.late.output.network }
  subnets   = { s = { network = "a", cidr = sensitive("10.0.1.0/24"), egress = terraform_data.late.output.egress } }
  plan_json = terraform_data.late.output.nothing
}
data "planproof_reachability" "sealed" {
  topology = data.planproof_topology.late.model
  expect   = "unreachable"
  from     = ["subnet.s"]
  to       = ["internet"]
}`,
		ConfigStateChecks: []statecheck.StateCheck{verdict("data.planproof_reachability.sealed", "violated")},
	})
}
