package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"
)

func claim(kind, name, topology, body string) string {
	return fmt.Sprintf("data \"planproof_%s\" %q {\n topology = data.planproof_topology.%s.model\n%s\n}\n", kind, name, topology, body)
}

const webToDB = "from = [\"subnet.web\"]\nto = [\"subnet.db\"]\n"

func TestClaimsAnswerWithEvidence(t *testing.T) {
	const open, closed = "data.planproof_reachability.open", "data.planproof_reachability.closed"
	firstPath := tfjsonpath.New("paths").AtSliceIndex(0)
	run(t, resource.TestStep{
		Config: knownShop +
			claim("reachability", "open", "shop", webToDB+`expect = "unreachable"`) +
			claim("reachability", "closed", "shop", webToDB+"expect = \"unreachable\"\nports = [22, \"8000-8080\"]") +
			claim("reachability", "absent", "shop", "from = [\"subnet.web\"]\nto = [\"service.*\"]\nif_absent = \"skip\"") +
			claim("residency", "abroad", "shop", "regions = [\"uaenorth\"]\ndata = [\"network.shop\"]"),
		ConfigStateChecks: []statecheck.StateCheck{
			verdict(open, "violated"),
			attribute(open, "proved", knownvalue.Bool(false)),
			attribute(open, "explanation", knownvalue.StringRegexp(saying("VIOLATED", `rule "postgres"`))),
			statecheck.ExpectKnownValue(open, firstPath.AtMapKey("packet"), knownvalue.ObjectExact(map[string]knownvalue.Check{
				"src": knownvalue.StringExact("10.0.1.4"), "dst": knownvalue.StringExact("10.0.2.4"),
				"protocol": knownvalue.StringExact("tcp"), "port": knownvalue.Int64Exact(5432),
			})),
			attribute(open, "blocked_by", texts()),

			verdict(closed, "proved"),
			attribute(closed, "proved", knownvalue.Bool(true)),
			attribute(closed, "paths", texts()),
			attribute(closed, "unknown_because", texts()),
			attribute(closed, "assumptions", texts("plan-is-complete")),
			statecheck.ExpectKnownValue(closed, tfjsonpath.New("blocked_by").AtSliceIndex(0).AtMapKey("address"), knownvalue.StringExact("subnet.db")),

			verdict("data.planproof_reachability.absent", "skipped"),
			attribute("data.planproof_reachability.absent", "proved", knownvalue.Bool(false)),
			verdict("data.planproof_residency.abroad", "violated"),
			statecheck.ExpectKnownValue("data.planproof_residency.abroad", firstPath.AtMapKey("packet"), knownvalue.Null()),
		},
	})
}

func TestDesignSemantics(t *testing.T) {
	config := `
locals {
  via_router = { prefix = "10.0.0.0/8", next_hop = "workload.router" }
}
data "planproof_topology" "hub" {
  networks = { for i, name in ["hub", "a", "b", "c"] : name => { region = "uaenorth", cidrs = ["10.${i}.0.0/16"] } }
  subnets = {
    hub    = { network = "hub", cidr = "10.0.1.0/24", egress = { internet = true } }
    a      = { network = "a", cidr = "10.1.1.0/24", routes = [local.via_router, { prefix = "0.0.0.0/0", next_hop = "workload.router" }] }
    b      = { network = "b", cidr = "10.2.1.0/24", routes = [local.via_router] }
    c      = { network = "c", cidr = "10.3.1.0/24", routes = [{ prefix = "10.0.0.0/8", next_hop = "workload.idle" }] }
    named  = { network = "b", cidr = "10.2.2.0/24", egress = { fqdns = ["*.example.com"] } }
    routed = { network = "b", cidr = "10.2.3.0/24", egress = { internet = true }, routes = [{ prefix = "0.0.0.0/0", next_hop = "none" }] }
    jailed = { network = "b", cidr = "10.2.5.0/24", egress = { internet = true }, routes = [{ prefix = "0.0.0.0/0", next_hop = "workload.inner" }] }
    empty  = { network = "b", cidr = "10.2.4.0/24", rules = [] }
  }
  peerings = flatten([for spoke in ["a", "b", "c"] : [{ from = "hub", to = spoke }, { from = spoke, to = "hub", allow_forwarded_traffic = true }]])
  workloads = { router = { subnet = "hub", forwards = true }, idle = { subnet = "hub", ip = "10.0.1.9" }, inner = { subnet = "b", forwards = true } }
  services = {
    llm   = { region = "uaenorth", fqdn = "llm.example.com" }
    other = { region = "uaenorth" }
    twice = { region = "uaenorth", public_access = false }
  }
  private_endpoints = { for name in ["one", "two"] : name => { subnet = "hub", service = "twice", dns_networks = ["hub"] } }
}
`
	var claims []string
	checks := []statecheck.StateCheck{attribute("data.planproof_topology.hub", "findings", texts())}
	for i, c := range []struct{ expect, from, to, want string }{
		{"reachable", "subnet.a", "subnet.b", "proved"},        // through the router, both ways
		{"reachable", "subnet.a", "subnet.c", "violated"},      // replies go to a workload that does not forward
		{"unreachable", "subnet.a", "subnet.c", "violated"},    // and the request arrives all the same
		{"unreachable", "subnet.c", "subnet.a", "proved"},      // AZ-41
		{"unreachable", "subnet.a", "subnet.empty", "proved"},  // AZ-7: a is not in its VirtualNetwork tag
		{"reachable", "subnet.a", "internet", "proved"},        // by the egress of the router's subnet
		{"unreachable", "subnet.jailed", "internet", "proved"}, // its own egress is no use behind a router that has none
		{"private", "subnet.hub", "service.twice", "proved"},
		{"reachable", "subnet.named", "service.llm", "proved"},
		{"reachable", "subnet.named", "fqdn:llm.example.com", "proved"},
		{"unreachable", "subnet.named", "service.other", "proved"},
		{"unreachable", "subnet.named", "fqdn:example.com", "proved"},
		{"unreachable", "subnet.routed", "internet", "proved"}, // AZ-55: routing comes first
	} {
		name := fmt.Sprint("c", i)
		claims = append(claims, claim("reachability", name, "hub", fmt.Sprintf("expect = %q\nfrom = [%q]\nto = [%q]\nprotocol = \"tcp\"\nports = [443]", c.expect, c.from, c.to)))
		checks = append(checks, verdict("data.planproof_reachability."+name, c.want))
	}
	config += strings.Join(claims, "") + claim("reachability", "out", "hub", "from = [\"subnet.named\"]\nto = [\"fqdn:a.example.com\"]\nports = [443]") +
		`output "kinds" { value = distinct(data.planproof_reachability.out.paths[0].hops[*].kind) }`
	checks = append(checks, statecheck.ExpectKnownOutputValue("kinds", texts("subnet", "internet"))) // egress is no hop of its own
	run(t, resource.TestStep{Config: config, ConfigStateChecks: checks})
}

func TestClaimMistakes(t *testing.T) {
	var steps []resource.TestStep
	for _, c := range []struct {
		kind, body string
		want       []string
	}{
		{"reachability", "from = [\"subnet.web\", \"subnet.wbe\"]\nto = [\"internet\"]\nports = [1]", []string{"Invalid from[1]", "did you mean", "subnet.web"}},
		{"reachability", "from = []\nto = [\"internet\"]", []string{"Invalid from", "never true because it is empty"}},
		{"reachability", "from = [null]\nto = [\"internet\"]", []string{"Invalid from[0]", "required"}},
		{"reachability", webToDB, []string{"Invalid to", "needs ports"}},
		{"reachability", webToDB + `ports = ["80-70"]`, []string{"Invalid ports[0]", "reversed"}},
		{"reachability", webToDB + `mode = "pivto"`, []string{"Invalid mode", "pivto"}},
		{"reachability", webToDB + `expect = "resident"`, []string{"expect", "resident"}},
		{"residency", `regions = ["uaenorth"]`, []string{"Invalid from", `unless "data" is given`}},
	} {
		steps = append(steps, resource.TestStep{Config: knownShop + claim(c.kind, "bad", "shop", c.body), PlanOnly: true, ExpectError: saying(c.want...)})
	}
	run(t, append(steps, resource.TestStep{
		Config:   "data \"planproof_reachability\" \"bad\" {\ntopology = \"\"\nports = [1]\n" + webToDB + "}",
		PlanOnly: true, ExpectError: saying("Invalid topology", "not the model of a planproof_topology"),
	})...)
}
