package provider

import (
	"net/netip"

	"github.com/planproof/terraform-provider-planproof/internal/design"
	"github.com/planproof/terraform-provider-planproof/internal/policy"
)

// designAttributes are those that declare a design.
var designAttributes = []string{"networks", "subnets", "peerings", "services", "workloads", "private_endpoints"}

func readDesign(config object) *design.Design {
	return &design.Design{
		Networks:         mapOf(config.get("networks"), readNetwork),
		Subnets:          mapOf(config.get("subnets"), readSubnet),
		Peerings:         listOf(config.get("peerings"), readPeering),
		Services:         mapOf(config.get("services"), readService),
		Workloads:        mapOf(config.get("workloads"), readWorkload),
		PrivateEndpoints: mapOf(config.get("private_endpoints"), readPrivateEndpoint),
	}
}

func readNetwork(v value) design.Network {
	o := v.object("region", "cidrs")
	return design.Network{Region: o.get("region").required().text(), CIDRs: o.get("cidrs").required().texts()}
}

func readSubnet(v value) design.Subnet {
	o := v.object("network", "cidr", "egress", "routes", "rules")
	egress := o.get("egress").object("internet", "fqdns")
	return design.Subnet{
		Network: o.get("network").required().text(), CIDR: o.get("cidr").required().text(),
		Egress:   design.Egress{Internet: egress.get("internet").boolean(false), FQDNs: egress.get("fqdns").texts()},
		Routes:   listOf(o.get("routes"), readRoute),
		Filtered: !o.get("rules").null(), Rules: listOf(o.get("rules"), readRule),
	}
}

func readRoute(v value) design.Route {
	o := v.object("prefix", "next_hop")
	return design.Route{Prefix: o.get("prefix").required().text(), NextHop: o.get("next_hop").required().text()}
}

func readRule(v value) design.Rule {
	o := v.object("name", "priority", "direction", "action", "protocol", "sources", "destinations", "ports")
	// A list that has come out empty must not turn into "any".
	orAny := func(name string) []string {
		texts := o.get(name).texts()
		if texts != nil && len(o.get(name).items()) == 0 {
			o.get(name).fail("the list is empty; add an item, or leave it out to mean any")
		}
		return texts
	}
	return design.Rule{
		Name: o.get("name").required().text(), Priority: o.get("priority").required().integer(),
		Direction: o.get("direction").required().text(), Action: o.get("action").required().text(), Protocol: o.get("protocol").text(),
		Sources: orAny("sources"), Destinations: orAny("destinations"), Ports: orAny("ports"),
	}
}

func readPeering(v value) design.Peering {
	o := v.object("from", "to", "allow_forwarded_traffic")
	return design.Peering{
		From: o.get("from").required().text(), To: o.get("to").required().text(),
		AllowForwardedTraffic: o.get("allow_forwarded_traffic").boolean(false),
	}
}

func readService(v value) design.Service {
	o := v.object("region", "public_access", "fqdn", "tags")
	return design.Service{
		Region: o.get("region").required().text(), PublicAccess: o.get("public_access").boolean(true),
		FQDN: o.get("fqdn").text(), Tags: mapOf(o.get("tags"), value.text),
	}
}

func readWorkload(v value) design.Workload {
	o := v.object("subnet", "ip", "forwards", "tags")
	return design.Workload{
		Subnet: o.get("subnet").required().text(), IP: o.get("ip").text(),
		Forwards: o.get("forwards").boolean(false), Tags: mapOf(o.get("tags"), value.text),
	}
}

func readPrivateEndpoint(v value) design.PrivateEndpoint {
	o := v.object("subnet", "service", "dns_networks")
	return design.PrivateEndpoint{
		Subnet: o.get("subnet").required().text(), Service: o.get("service").required().text(), DNSNetworks: o.get("dns_networks").texts(),
	}
}

func readAssumption(v value) policy.Assume {
	o := v.object("name", "holds", "address", "prefixes", "reason")
	a := policy.Assume{
		Name: o.get("name").required().text(), Holds: o.get("holds").boolean(true), Address: o.get("address").text(), Reason: o.get("reason").text(),
		Prefixes: listOf(o.get("prefixes"), func(v value) netip.Prefix {
			prefix, err := netip.ParsePrefix(v.text())
			if err != nil && v.given() {
				v.fail("%q is not a CIDR; write one such as \"172.20.0.0/16\"", v.text())
			} else if err == nil && prefix != prefix.Masked() {
				v.fail("%q does not start at the beginning of its range; did you mean %q?", v.text(), prefix.Masked())
			}
			return prefix
		}),
	}
	if o.get("address").given() && a.Address == "" {
		o.get("address").fail("the address is empty; name a resource, or leave it out to mean all")
	}
	return a
}
