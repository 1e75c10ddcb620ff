package azure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/planproof/terraform-provider-planproof/internal/addrs"
	"github.com/planproof/terraform-provider-planproof/internal/design"
	"github.com/planproof/terraform-provider-planproof/internal/estate"
)

// attributes are those of a resource, as JSON.
type attributes = map[string]any

// stateResource is a resource as "terraform show -json" writes it in a state.
type stateResource struct {
	Address  string     `json:"address"`
	Mode     string     `json:"mode"`
	Type     string     `json:"type"`
	Name     string     `json:"name"`
	Provider string     `json:"provider_name"`
	Values   attributes `json:"values"`
}

// designWriter writes a design as a state.
type designWriter struct {
	*design.Design
	resources []stateResource
	// owners gives, by address in the state, the endpoint that a resource is
	// part of. The first resource of each is its principal.
	owners map[string]string
	// first gives that resource, by endpoint.
	first      map[string]stateResource
	principals map[string]*estate.Resource
}

const designGroup = "design"

func writeDesign(d *design.Design) *designWriter {
	w := &designWriter{Design: d, owners: map[string]string{}, first: map[string]stateResource{}, principals: map[string]*estate.Resource{}}
	for _, name := range design.Names(d.Networks) {
		w.add("network."+name, "virtual_network", "Microsoft.Network/virtualNetworks", attributes{
			"location": d.Networks[name].Region, "address_space": d.Networks[name].CIDRs,
		})
	}
	for _, name := range design.Names(d.Subnets) {
		w.subnet("subnet."+name, d.Subnets[name])
	}
	for _, p := range d.Peerings {
		w.add("network."+p.From, "virtual_network_peering", "Microsoft.Network/peerings", attributes{
			"virtual_network_name": w.first["network."+p.From].Name, "remote_virtual_network_id": w.id("network." + p.To),
			"allow_forwarded_traffic": p.AllowForwardedTraffic,
		})
	}
	for _, name := range design.Names(d.Workloads) {
		workload := d.Workloads[name]
		config := attributes{"subnet_id": w.id("subnet." + workload.Subnet), "private_ip_address": workload.IP}
		w.add("workload."+name, "network_interface", "Microsoft.Network/networkInterfaces", attributes{
			"ip_configuration": []attributes{config}, "location": w.regionOf(workload.Subnet), "tags": workload.Tags,
		})
	}
	for _, name := range design.Names(d.Services) {
		// A search service is the plainest kind: one name, tcp 443, and no copies.
		s := d.Services[name]
		w.add("service."+name, "search_service", "Microsoft.Search/searchServices", attributes{
			"location": s.Region, "public_network_access_enabled": s.PublicAccess, "tags": s.Tags,
		})
	}
	for _, name := range design.Names(d.PrivateEndpoints) {
		w.privateEndpoint("private_endpoint."+name, d.PrivateEndpoints[name])
	}
	return w
}

// add writes a resource under a name of its own, which Azure would compare in
// any letter case, and returns its ID.
func (w *designWriter) add(owner, typ, idPath string, values attributes) string {
	name := fmt.Sprintf("r%06d", len(w.resources))
	id := "/subscriptions/design/resourceGroups/" + designGroup + "/providers/" + idPath + "/" + name
	values["id"], values["name"], values["resource_group_name"] = id, name, designGroup
	res := stateResource{Address: "azurerm_" + typ + "." + name, Mode: "managed", Type: "azurerm_" + typ, Name: name, Provider: "hashicorp/azurerm", Values: values}
	w.resources, w.owners[res.Address] = append(w.resources, res), owner
	if _, ok := w.first[owner]; !ok {
		w.first[owner] = res
	}
	return id
}

func (w *designWriter) id(endpoint string) string { return fmt.Sprint(w.first[endpoint].Values["id"]) }

func (w *designWriter) regionOf(subnet string) string {
	return w.Networks[w.Subnets[subnet].Network].Region
}

// zoneOf returns the name of the private zone that holds a service's record.
func (w *designWriter) zoneOf(service string) string {
	return "privatelink." + w.first["service."+service].Name
}

func (w *designWriter) subnet(owner string, s design.Subnet) {
	vnet := w.first["network."+s.Network].Name
	id := w.add(owner, "subnet", "Microsoft.Network/virtualNetworks/"+vnet+"/subnets", attributes{
		"virtual_network_name": vnet, "address_prefixes": []string{s.CIDR},
		"default_outbound_access_enabled": false, "private_endpoint_network_policies": "Enabled",
	})
	if s.Filtered {
		rules := make([]attributes, len(s.Rules))
		for i, rule := range s.Rules {
			rules[i] = w.rule(rule)
		}
		nsg := w.add(owner, "network_security_group", "Microsoft.Network/networkSecurityGroups", attributes{"security_rule": rules})
		w.add(owner, "subnet_network_security_group_association", "Design/associations", attributes{"subnet_id": id, "network_security_group_id": nsg})
	}
	if len(s.Routes) > 0 {
		routes := make([]attributes, len(s.Routes))
		for i, route := range s.Routes {
			routes[i] = attributes{"name": route.Prefix, "address_prefix": route.Prefix, "next_hop_type": "None"}
			if !strings.EqualFold(route.NextHop, design.NoHop) {
				// A workload may have no address to give, so ReadDesign looks its name up.
				routes[i]["next_hop_type"], routes[i]["next_hop_in_ip_address"] = "VirtualAppliance", route.NextHop
			}
		}
		table := w.add(owner, "route_table", "Microsoft.Network/routeTables", attributes{"route": routes})
		w.add(owner, "subnet_route_table_association", "Design/associations", attributes{"subnet_id": id, "route_table_id": table})
	}
}

func (w *designWriter) rule(rule design.Rule) attributes {
	orAny := func(entries []string, expand func(string) []string) []string {
		var out []string
		for _, entry := range entries {
			out = append(out, expand(entry)...)
		}
		if out == nil || slices.Contains(out, "*") {
			return []string{"*"}
		}
		return out
	}
	return attributes{
		"name": rule.Name, "priority": rule.Priority, "direction": rule.Direction, "access": rule.Action,
		"protocol": orAny(strings.Fields(rule.Protocol), strings.Fields)[0], "source_port_range": "*",
		"source_address_prefixes":      orAny(rule.Sources, w.Addresses),
		"destination_address_prefixes": orAny(rule.Destinations, w.Addresses),
		"destination_port_ranges":      orAny(rule.Ports, func(list string) []string { return strings.Split(list, ",") }),
	}
}

func (w *designWriter) privateEndpoint(owner string, pe design.PrivateEndpoint) {
	group := attributes{}
	w.add(owner, "private_endpoint", "Microsoft.Network/privateEndpoints", attributes{
		"subnet_id": w.id("subnet." + pe.Subnet), "location": w.regionOf(pe.Subnet),
		"private_service_connection": []attributes{{"private_connection_resource_id": w.id("service." + pe.Service)}},
		"private_dns_zone_group":     []attributes{group},
	})
	// Each endpoint has a zone of its own, so that each can be resolved elsewhere.
	values := attributes{}
	zone := w.add(owner, "private_dns_zone", "Microsoft.Network/privateDnsZones", values)
	values["resource_group_name"], values["name"] = values["name"], w.zoneOf(pe.Service)
	group["private_dns_zone_ids"] = []string{zone}
	for _, name := range pe.DNSNetworks {
		w.add(owner, "private_dns_zone_virtual_network_link", "Design/links", attributes{"private_dns_zone_id": zone, "virtual_network_id": w.id("network." + name)})
	}
}

// estate reads the state back, and gives each resource the design's name for it.
func (w *designWriter) estate() (*estate.Estate, error) {
	state, err := json.Marshal(attributes{"format_version": "1.0", "values": attributes{"root_module": attributes{"resources": w.resources}}})
	if err != nil {
		return nil, err
	}
	e, err := estate.FromJSON(state)
	if err != nil {
		return nil, err
	}
	for _, res := range e.Resources() {
		owner := w.owners[res.Address]
		if w.first[owner].Address == res.Address {
			w.principals[owner] = res
		}
		kind, name, _ := strings.Cut(owner, ".")
		res.Address, res.Addr = owner, addrs.Instance{Resource: addrs.Resource{Type: kind, Name: name}}
	}
	return e, nil
}
