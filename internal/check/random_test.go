package check_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// object is a JSON object. A random estate is built as the JSON of a plan, so
// that any value in it can be made unknown.
type object = map[string]any

type resource struct {
	typ, name string
	values    object
}

// randomEstate is a small Azure estate with every ID known: a hub with a
// firewall, two more networks, and hosts, rules, routes and a storage account
// wired at random.
type randomEstate struct {
	rng       *rand.Rand
	resources []resource
	subnets   []string // IDs
	// sources and targets are endpoints for claims.
	sources, targets []string
}

const (
	networks   = 3
	firewallIP = "10.0.9.4"
)

func oneOf[T any](rng *rand.Rand, options ...T) T { return options[rng.IntN(len(options))] }

func (e *randomEstate) chance(percent int) bool { return e.rng.IntN(100) < percent }

// add adds a resource, and returns its ID.
func (e *randomEstate) add(typ, name, idPath string, values object) string {
	id := "/subscriptions/s/resourceGroups/rg/providers/" + idPath + "/" + name
	if idPath != "" {
		maps.Copy(values, object{"id": id, "name": name, "resource_group_name": "rg"})
	}
	e.resources = append(e.resources, resource{"azurerm_" + typ, name, values})
	return id
}

func newRandomEstate(seed uint64) *randomEstate {
	e := &randomEstate{
		rng:     rand.New(rand.NewPCG(seed, 0)),
		sources: []string{"internet"}, targets: []string{"internet", "fqdn:a.example.org"},
	}
	group := e.add("application_security_group", "asg", "Microsoft.Network/applicationSecurityGroups", object{"location": "uaenorth"})
	var vnets []string
	for n := range networks {
		vnets = append(vnets, e.add("virtual_network", fmt.Sprint("v", n), "Microsoft.Network/virtualNetworks", object{
			"location": oneOf(e.rng, "uaenorth", "uaenorth", "West Europe"), "address_space": []any{fmt.Sprintf("10.%d.0.0/16", n)},
		}))
		for s := range 2 {
			e.subnet(n, s, group)
		}
	}
	for a := range networks {
		for b := range networks {
			if a != b && e.chance(95-45*min(a, b)) {
				e.add("virtual_network_peering", fmt.Sprintf("p%d%d", a, b), fmt.Sprintf("Microsoft.Network/virtualNetworks/v%d/virtualNetworkPeerings", a), object{
					"virtual_network_name": fmt.Sprint("v", a), "remote_virtual_network_id": vnets[b],
					"allow_forwarded_traffic": e.chance(90), "allow_virtual_network_access": e.chance(95),
				})
			}
		}
	}
	e.firewall()
	e.storage(vnets)
	return e
}

func (e *randomEstate) prefix() string {
	n := e.rng.IntN(networks)
	return oneOf(e.rng, fmt.Sprintf("10.%d.0.0/16", n), fmt.Sprintf("10.%d.%d.0/24", n, e.rng.IntN(2)), "10.0.0.0/8", "0.0.0.0/0", "0.0.0.0/0")
}

func (e *randomEstate) publicIP(name string) string {
	return e.add("public_ip", name, "Microsoft.Network/publicIPAddresses", object{
		"location": "uaenorth", "sku": "Standard", "allocation_method": "Static", "ip_address": fmt.Sprint("20.0.0.", len(e.resources)),
	})
}

func (e *randomEstate) subnet(n, s int, group string) {
	name := fmt.Sprintf("s%d%d", n, s)
	id := e.add("subnet", name, fmt.Sprintf("Microsoft.Network/virtualNetworks/v%d/subnets", n), object{
		"virtual_network_name": fmt.Sprint("v", n), "address_prefixes": []any{fmt.Sprintf("10.%d.%d.0/24", n, s)},
		"default_outbound_access_enabled":   e.chance(50),
		"private_endpoint_network_policies": oneOf(e.rng, "Enabled", "Disabled"),
		"service_endpoints":                 oneOf(e.rng, []any{}, []any{}, []any{"Microsoft.Storage"}),
	})
	e.subnets = append(e.subnets, id)
	e.sources, e.targets = append(e.sources, "azurerm_subnet."+name), append(e.targets, "azurerm_subnet."+name)
	if e.chance(60) {
		e.add("subnet_network_security_group_association", name, "", object{"subnet_id": id, "network_security_group_id": e.nsg(name, group)})
	}
	if e.chance(50) {
		e.add("subnet_route_table_association", name, "", object{"subnet_id": id, "route_table_id": e.routeTable(name)})
	}
	if e.chance(20) {
		gateway := e.add("nat_gateway", name, "Microsoft.Network/natGateways", object{"location": "uaenorth", "sku_name": "Standard"})
		e.add("nat_gateway_public_ip_association", name, "", object{"nat_gateway_id": gateway, "public_ip_address_id": e.publicIP("nat" + name)})
		e.add("subnet_nat_gateway_association", name, "", object{"subnet_id": id, "nat_gateway_id": gateway})
	}
	if e.chance(50) {
		e.machine(name, id, fmt.Sprintf("10.%d.%d.10", n, s), group)
	}
}

func (e *randomEstate) machine(name, subnet, address, group string) {
	config := object{"subnet_id": subnet, "private_ip_address_allocation": "Static", "private_ip_address": address}
	if e.chance(50) {
		config["public_ip_address_id"] = e.publicIP("vm" + name)
	}
	nic := e.add("network_interface", name, "Microsoft.Network/networkInterfaces", object{"ip_configuration": []any{config}, "ip_forwarding_enabled": false})
	e.add("linux_virtual_machine", name, "Microsoft.Compute/virtualMachines", object{"network_interface_ids": []any{nic}})
	e.sources, e.targets = append(e.sources, "azurerm_linux_virtual_machine."+name), append(e.targets, "azurerm_linux_virtual_machine."+name)
	if e.chance(50) {
		e.add("network_interface_application_security_group_association", name, "", object{"network_interface_id": nic, "application_security_group_id": group})
	}
	if e.chance(40) {
		e.add("network_interface_security_group_association", name, "", object{"network_interface_id": nic, "network_security_group_id": e.nsg("nic"+name, group)})
	}
}

// children writes rules or routes inside their parent, or as resources of their own.
func (e *randomEstate) children(parent object, list, typ, parentAttribute, parentName string, all []object) {
	inline := e.chance(50)
	written := []any{}
	for i, child := range all {
		if child["name"] = fmt.Sprint(parentName, "r", i); inline {
			written = append(written, child)
		} else {
			maps.Copy(child, object{parentAttribute: parentName, "resource_group_name": "rg"})
			e.add(typ, fmt.Sprint(child["name"]), "", child)
		}
	}
	parent[list] = written
}

func (e *randomEstate) nsg(name, group string) string {
	var rules []object
	for _, priority := range e.rng.Perm(1 + e.rng.IntN(3)) {
		rule := object{
			"priority": 100 + priority, "direction": oneOf(e.rng, "Inbound", "Inbound", "Outbound"), "access": oneOf(e.rng, "Allow", "Deny"),
			"protocol": oneOf(e.rng, "Tcp", "*"), "source_port_range": "*", "destination_port_range": oneOf(e.rng, "*", "443", "22-80"),
		}
		for _, end := range []string{"source", "destination"} {
			if e.chance(10) {
				rule[end+"_application_security_group_ids"] = []any{group}
			} else {
				rule[end+"_address_prefix"] = oneOf(e.rng, "*", "*", "*", "VirtualNetwork", "Internet", "Storage", e.prefix(), e.prefix())
			}
		}
		rules = append(rules, rule)
	}
	values := object{"location": "uaenorth"}
	e.children(values, "security_rule", "network_security_rule", "network_security_group_name", name, rules)
	return e.add("network_security_group", name, "Microsoft.Network/networkSecurityGroups", values)
}

func (e *randomEstate) routeTable(name string) string {
	var routes []object
	for _, prefix := range slices.Compact([]string{e.prefix(), e.prefix()}) {
		route := object{"address_prefix": prefix, "next_hop_type": oneOf(e.rng, "VirtualAppliance", "VirtualAppliance", "VirtualAppliance", "None", "Internet")}
		if route["next_hop_type"] == "VirtualAppliance" {
			route["next_hop_in_ip_address"] = firewallIP
		}
		routes = append(routes, route)
	}
	values := object{"location": "uaenorth", "bgp_route_propagation_enabled": true}
	e.children(values, "route", "route", "route_table_name", name, routes)
	return e.add("route_table", name, "Microsoft.Network/routeTables", values)
}

func (e *randomEstate) firewall() {
	subnet := e.add("subnet", "AzureFirewallSubnet", "Microsoft.Network/virtualNetworks/v0/subnets", object{
		"virtual_network_name": "v0", "address_prefixes": []any{"10.0.9.0/26"},
	})
	policy := e.add("firewall_policy", "fw", "Microsoft.Network/firewallPolicies", object{"location": "uaenorth"})
	public := fmt.Sprint("20.0.0.", len(e.resources))
	e.add("firewall", "fw", "Microsoft.Network/azureFirewalls", object{
		"firewall_policy_id": policy,
		"ip_configuration":   []any{object{"subnet_id": subnet, "public_ip_address_id": e.publicIP("fw"), "private_ip_address": firewallIP}},
	})
	collections := func(most int, action func() string, rule func() object) []any {
		out := []any{}
		for _, priority := range e.rng.Perm(e.rng.IntN(most + 1)) {
			r := rule()
			maps.Copy(r, object{"name": "r", "source_addresses": []any{oneOf(e.rng, "*", e.prefix())}})
			out = append(out, object{"name": "c", "priority": 100 + priority, "action": action(), "rule": []any{r}})
		}
		return out
	}
	filters := func() string { return oneOf(e.rng, "Allow", "Allow", "Deny") }
	e.add("firewall_policy_rule_collection_group", "fw", "", object{
		"firewall_policy_id": policy, "priority": 100,
		"network_rule_collection": collections(3, filters, func() object {
			return object{"protocols": []any{oneOf(e.rng, "TCP", "Any")}, "destination_addresses": []any{e.prefix()}, "destination_ports": []any{oneOf(e.rng, "*", "443", "22")}}
		}),
		"application_rule_collection": collections(2, filters, func() object {
			return object{"protocols": []any{object{"type": "Https", "port": 443}}, "destination_fqdns": []any{oneOf(e.rng, "*", "*.example.org", "b.example.org", "*.windows.net")}}
		}),
		"nat_rule_collection": collections(1, func() string { return "Dnat" }, func() object {
			return object{
				"protocols": []any{"TCP"}, "destination_address": public, "destination_ports": []any{"22"},
				"translated_address": fmt.Sprintf("10.%d.0.10", e.rng.IntN(networks)), "translated_port": oneOf(e.rng, 22, 443),
			}
		}),
	})
}

func (e *randomEstate) storage(vnets []string) {
	account := e.add("storage_account", "st", "Microsoft.Storage/storageAccounts", object{
		"location": oneOf(e.rng, "uaenorth", "westeurope"), "account_replication_type": oneOf(e.rng, "LRS", "GRS"),
		"public_network_access_enabled": e.chance(50),
		"network_rules": []any{object{
			"default_action": oneOf(e.rng, "Allow", "Deny"), "ip_rules": oneOf(e.rng, []any{}, []any{"20.0.0.0/24"}),
			"virtual_network_subnet_ids": []any{oneOf(e.rng, e.subnets...)},
		}},
	})
	e.targets = append(e.targets, storageAccount, storageAccount, storageAccount)
	zone := e.add("private_dns_zone", "privatelink.blob.core.windows.net", "Microsoft.Network/privateDnsZones", object{})
	e.resources[len(e.resources)-1].name = "blob"
	for n, vnet := range vnets {
		if e.chance(70) {
			e.add("private_dns_zone_virtual_network_link", fmt.Sprint("l", n), "", object{
				"resource_group_name": "rg", "private_dns_zone_name": "privatelink.blob.core.windows.net", "virtual_network_id": vnet,
			})
		}
	}
	if at := e.rng.IntN(len(e.subnets)); e.chance(80) {
		e.add("private_endpoint", "pe", "Microsoft.Network/privateEndpoints", object{
			"subnet_id":              e.subnets[at],
			"private_dns_zone_group": []any{object{"private_dns_zone_ids": []any{zone}}},
			"private_service_connection": []any{object{
				"private_connection_resource_id": account, "subresource_names": []any{"blob"}, "is_manual_connection": false,
				"private_ip_address": fmt.Sprintf("10.%d.%d.20", at/2, at%2),
			}},
		})
	}
}

const storageAccount = "azurerm_storage_account.st"

// claims returns a planproof.hcl of random claims.
func (e *randomEstate) claims(count int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "residency \"data\" {\n regions = [\"uaenorth\"]\n data = %q\n}\n", storageAccount)
	for i := range count {
		from, to, mode := oneOf(e.rng, e.sources...), oneOf(e.rng, e.targets...), oneOf(e.rng, "routed", "routed", "routed", "pivot")
		if from == "internet" && !strings.HasPrefix(to, "azurerm") {
			continue
		}
		switch expect := oneOf(e.rng, "unreachable", "unreachable", "reachable", "private", "resident"); {
		case expect != "resident":
			fmt.Fprintf(&b, "assert \"c%d\" {\n expect = %q\n protocol = \"tcp\"\n ports = [%d]\n to = %q\n", i, expect, oneOf(e.rng, 22, 443, 443), to)
		case e.chance(50):
			fmt.Fprintf(&b, "residency \"c%d\" {\n regions = [\"uaenorth\"]\n to = %q\n", i, to)
		default:
			fmt.Fprintf(&b, "residency \"c%d\" {\n regions = [\"uaenorth\"]\n allow_fqdns = [\"*.example.org\"]\n", i)
		}
		fmt.Fprintf(&b, " from = %q\n mode = %q\n}\n", from, mode)
	}
	return b.String()
}

// plan returns the estate as a plan, in which the values at the hidden paths are unknown.
func (e *randomEstate) plan(t *testing.T, hidden ...string) []byte {
	t.Helper()
	var changes []object
	for _, r := range e.resources {
		address := r.typ + "." + r.name
		after, unknown := hide(r.values, address, func(path string) bool { return slices.Contains(hidden, path) })
		changes = append(changes, object{
			"address": address, "mode": "managed", "type": r.typ, "name": r.name, "provider_name": "hashicorp/azurerm",
			"change": object{"actions": []string{"update"}, "before": r.values, "after": after, "after_unknown": unknown},
		})
	}
	text, err := json.Marshal(object{"format_version": "1.2", "planned_values": object{}, "resource_changes": changes}, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// paths lists every value that a plan could leave unknown.
func (e *randomEstate) paths() []string {
	var out []string
	for _, r := range e.resources {
		hide(r.values, r.typ+"."+r.name, func(path string) bool {
			out = append(out, path)
			return false
		})
	}
	return out
}

// hide returns a value and its after_unknown mirror, as Terraform writes them.
func hide(value any, path string, hidden func(string) bool) (after, unknown any) {
	switch v := value.(type) {
	case object:
		known, marks := object{}, object{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if at := path + "." + key; hidden(at) {
				marks[key] = true
			} else {
				known[key], marks[key] = hide(v[key], at, hidden)
			}
		}
		return known, marks
	case []any:
		known, marks := make([]any, len(v)), make([]any, len(v))
		for i, element := range v {
			if at := fmt.Sprintf("%s[%d]", path, i); !isObject(element) && hidden(at) {
				marks[i] = true
			} else {
				known[i], marks[i] = hide(element, at, hidden)
			}
		}
		return known, marks
	}
	return value, false
}

func isObject(value any) bool {
	_, ok := value.(object)
	return ok
}
