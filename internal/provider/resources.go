package provider

import (
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planproof/terraform-provider-planproof/internal/addrs"
)

// stateResource is a resource as "terraform show -json" writes it in a state.
type stateResource struct {
	Address  string         `json:"address"`
	Mode     string         `json:"mode"`
	Type     string         `json:"type"`
	Name     string         `json:"name"`
	Index    any            `json:"index,omitzero"`
	Provider string         `json:"provider_name"`
	Values   map[string]any `json:"values"`

	from value
}

// stateOf writes live resource objects, given by type and name, as a state.
func stateOf(v value) (string, error) {
	var resources []stateResource
	types := mapOf(v, func(byName value) map[string]value {
		if isResource(byName) {
			byName.fail("this is a resource where a map of them by name belongs; write { NAME = resource }")
			return nil
		}
		return byName.entries()
	})
	for _, typ := range slices.Sorted(maps.Keys(types)) {
		for _, name := range slices.Sorted(maps.Keys(types[typ])) {
			resources = append(resources, instancesOf(types[typ][name], addrs.Resource{Type: typ, Name: name})...)
		}
	}
	if len(resources) == 0 && v.raw.IsFullyKnown() && !v.diags.HasError() {
		v.fail("there is no resource here; write them as { azurerm_subnet = { app = azurerm_subnet.app } }")
	}
	refuseRepeats(resources)
	dropEchoes(resources)
	type module struct {
		Resources []stateResource `json:"resources"`
	}
	text, err := json.Marshal(map[string]any{"format_version": "1.0", "values": map[string]module{"root_module": {resources}}}, json.Deterministic(true))
	return string(text), err
}

// instancesOf reads one resource, or all the instances of one with count or
// for_each. A null one, as from one() of no instances, does not exist.
func instancesOf(v value, resource addrs.Resource) []stateResource {
	if _, err := addrs.ParseInstance(resource.String()); err != nil || !strings.Contains(resource.Type, "_") {
		v.fail("%q is not a resource address; the keys are a type and a name, such as azurerm_subnet and app, "+
			"and a resource with for_each is passed whole under one name", resource.String())
		return nil
	}
	var out []stateResource
	add := func(instance value, key addrs.Key, index any) {
		if !instance.given() {
			return
		}
		if !isResource(instance) || len(instance.entries()) == 1 {
			instance.fail("this is not a whole resource; pass the resource itself, such as azurerm_subnet.app, and not its ID or some of its attributes")
			return
		}
		checkType(instance, resource.Type)
		provider, _, _ := strings.Cut(resource.Type, "_")
		res := stateResource{
			Address: addrs.Instance{Resource: resource, Key: key}.String(), Mode: "managed", Type: resource.Type, Name: resource.Name,
			Index: index, Provider: provider, Values: plainObject(instance.entries()), from: instance,
		}
		if isDataSource(instance) {
			res.Address, res.Mode = "data."+res.Address, "data"
		}
		out = append(out, res)
	}

	var list []tftypes.Value
	var byKey map[string]tftypes.Value
	switch {
	case !v.given():
	case v.raw.As(&list) == nil:
		for i, instance := range v.elements() {
			add(instance, addrs.IntKey(i), i)
		}
	case v.raw.As(&byKey) == nil && !isResource(v) && !slices.ContainsFunc(slices.Collect(maps.Values(byKey)), isPrimitive):
		entries := v.entries()
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			add(entries[key], addrs.StringKey(key), key)
		}
	default:
		add(v, addrs.NoKey, nil)
	}
	return out
}

func isPrimitive(raw tftypes.Value) bool {
	return raw.Type().Is(tftypes.String) || raw.Type().Is(tftypes.Number) || raw.Type().Is(tftypes.Bool)
}

// isResource tells a resource from a map of them: only the first has an ID that is a string.
func isResource(v value) bool {
	var attributes map[string]tftypes.Value
	if v.raw.As(&attributes) != nil {
		return false
	}
	id, ok := attributes["id"]
	return ok && (isPrimitive(id) || !id.IsKnown())
}

// isDataSource recognises one by its timeouts, of which it has only read. It shows
// less than the resource does, and what it leaves out must not be taken for absent.
func isDataSource(v value) bool {
	timeouts, _ := v.entries()["timeouts"].raw.Type().(tftypes.Object)
	return len(timeouts.AttributeTypes) == 1 && timeouts.AttributeTypes["read"] != nil
}

const (
	nsgAssociation   = "azurerm_subnet_network_security_group_association"
	tableAssociation = "azurerm_subnet_route_table_association"
)

// wiring gives the types that make up a network, by the kinds in their IDs.
var wiring = map[string][]string{
	"virtualnetworks":                        {"azurerm_virtual_network"},
	"virtualnetworks/virtualnetworkpeerings": {"azurerm_virtual_network_peering"},
	"virtualnetworks/subnets":                {"azurerm_subnet", nsgAssociation, tableAssociation, "azurerm_subnet_nat_gateway_association"},
	"networksecuritygroups":                  {"azurerm_network_security_group"},
	"networksecuritygroups/securityrules":    {"azurerm_network_security_rule"},
	"routetables":                            {"azurerm_route_table"},
	"routetables/routes":                     {"azurerm_route"},
	"networkinterfaces":                      {"azurerm_network_interface"},
	"privateendpoints":                       {"azurerm_private_endpoint"},
	"natgateways":                            {"azurerm_nat_gateway"},
	"publicipaddresses":                      {"azurerm_public_ip"},
}

var networkID = regexp.MustCompile(`^/subscriptions/[^/]+/resourcegroups/[^/]+/providers/microsoft\.network/([^/]+)/[^/|]+(?:(/[^/]+)/[^/|]+)?$`)

// checkType compares the key that an object is under with its ID. Terraform does
// not check the key, and under a wrong one a rule or a peering would have no effect.
func checkType(v value, typ string) {
	id := v.entries()["id"].text()
	kinds := networkID.FindStringSubmatch(strings.ToLower(id))
	if kinds == nil || strings.HasPrefix(typ, "azapi_") {
		return
	}
	if types := wiring[kinds[1]+kinds[2]]; types != nil && !slices.Contains(types, typ) {
		v.fail("%q is not this object's type; by its ID it belongs under %s", typ, strings.Join(types, " or "))
	}
}

// refuseRepeats reports an object that is given twice. It would be read as two,
// and what refers to it would apply to only one of them.
func refuseRepeats(resources []stateResource) {
	first := map[[3]string]string{}
	for _, res := range resources {
		id := field(res.Values, "id")
		if res.Mode != "managed" || !strings.HasPrefix(id, "/") {
			continue
		}
		key := [3]string{res.Type, strings.ToLower(id), field(res.Values, "name")}
		if earlier, ok := first[key]; ok {
			res.from.fail("%s is the same object as %s; give it once", res.Address, earlier)
		} else {
			first[key] = res.Address
		}
	}
}

// dropEchoes removes what a parent only repeats of the resources that are given
// beside it. A parent learns of them at the refresh after their apply, and a model
// that changed then would leave the next plan with an assertion to update.
func dropEchoes(resources []stateResource) {
	given := map[[2]string]bool{}
	key := func(typ, id string) [2]string { return [2]string{typ, strings.ToLower(id)} }
	for _, res := range resources {
		given[key(res.Type, field(res.Values, "id"))] = res.Mode == "managed"
	}
	for _, res := range resources {
		child := func(kind string, item any) string {
			return field(res.Values, "id") + "/" + kind + "/" + field(item, "name")
		}
		drop := func(attribute string, isEcho func(item any) bool) {
			if list, ok := res.Values[attribute].([]any); ok && res.Mode == "managed" {
				res.Values[attribute] = slices.DeleteFunc(list, isEcho)
			}
		}
		switch res.Type {
		case "azurerm_network_security_group":
			drop("security_rule", func(rule any) bool { return given[key("azurerm_network_security_rule", child("securityRules", rule))] })
		case "azurerm_route_table":
			drop("route", func(route any) bool { return given[key("azurerm_route", child("routes", route))] })
			drop("subnets", func(id any) bool { return given[key(tableAssociation, fmt.Sprint(id))] })
		case "azurerm_virtual_network":
			drop("subnet", func(subnet any) bool {
				id := child("subnets", subnet)
				return given[key("azurerm_subnet", id)] &&
					(field(subnet, "security_group") == "" || given[key(nsgAssociation, id)]) &&
					(field(subnet, "route_table_id") == "" || given[key(tableAssociation, id)])
			})
		}
	}
}

// field returns a string attribute of a plain object, or "".
func field(object any, name string) string {
	attributes, _ := object.(map[string]any)
	text, _ := attributes[name].(string)
	return text
}

func plainObject(attributes map[string]value) map[string]any {
	out := make(map[string]any, len(attributes))
	for name, v := range attributes {
		out[name] = plain(v)
	}
	return out
}

// plain returns a value in the form that marshals to its JSON. A null collection
// is written empty, as the next refresh will have it.
func plain(v value) any {
	var (
		s   string
		n   big.Float
		b   bool
		raw = v.raw
	)
	switch typ := raw.Type(); {
	case typ.Is(tftypes.Map{}):
		return plainObject(v.entries())
	case typ.Is(tftypes.List{}) || typ.Is(tftypes.Set{}):
		return convert(v.elements(), plain)
	case !v.given():
		return nil
	case raw.As(&s) == nil:
		return s
	case raw.As(&b) == nil:
		return b
	case raw.As(&n) == nil && !n.IsInf():
		return jsontext.Value(n.Text('f', -1))
	case typ.Is(tftypes.Tuple{}):
		return convert(v.elements(), plain)
	case typ.Is(tftypes.Object{}):
		return plainObject(v.entries())
	}
	return nil
}
