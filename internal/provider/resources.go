package provider

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planproof/terraform-provider-planproof/internal/addrs"
)

// stateResource is a resource as "terraform show -json" writes it in a state.
type stateResource struct {
	Address  string `json:"address"`
	Mode     string `json:"mode"`
	Type     string `json:"type"`
	Name     string `json:"name"`
	Index    any    `json:"index,omitzero"`
	Provider string `json:"provider_name"`
	Values   any    `json:"values"`
}

// stateOf writes live resource objects, given by type and name, as a state.
func stateOf(v value) (string, error) {
	var resources []stateResource
	types := mapOf(v, func(byName value) map[string]value { return byName.entries() })
	for _, typ := range slices.Sorted(maps.Keys(types)) {
		for _, name := range slices.Sorted(maps.Keys(types[typ])) {
			resources = append(resources, instancesOf(types[typ][name], addrs.Resource{Type: typ, Name: name})...)
		}
	}
	if len(resources) == 0 && v.raw.IsFullyKnown() && !v.diags.HasError() {
		v.fail("there is no resource here; write them as { azurerm_subnet = { app = azurerm_subnet.app } }")
	}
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
		if !isResource(instance) {
			instance.fail("this is not a whole resource; pass the resource itself, such as azurerm_subnet.app, and not its ID or some of its attributes")
			return
		}
		provider, _, _ := strings.Cut(resource.Type, "_")
		out = append(out, stateResource{
			Address: addrs.Instance{Resource: resource, Key: key}.String(), Mode: "managed", Type: resource.Type, Name: resource.Name,
			Index: index, Provider: provider, Values: plain(instance.raw),
		})
	}

	var list []tftypes.Value
	var byKey map[string]tftypes.Value
	switch {
	case !v.given():
	case v.raw.As(&list) == nil:
		for i, instance := range v.items() {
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

// plain returns a value in the form that marshals to its JSON.
func plain(raw tftypes.Value) any {
	var (
		s      string
		n      big.Float
		b      bool
		list   []tftypes.Value
		object map[string]tftypes.Value
	)
	switch {
	case raw.IsNull() || !raw.IsKnown():
		return nil
	case raw.As(&s) == nil:
		return s
	case raw.As(&b) == nil:
		return b
	case raw.As(&n) == nil && !n.IsInf():
		return jsontext.Value(n.Text('f', -1))
	case raw.As(&list) == nil:
		out := make([]any, len(list))
		for i, item := range list {
			out[i] = plain(item)
		}
		return out
	case raw.As(&object) == nil:
		out := make(map[string]any, len(object))
		for key, item := range object {
			out[key] = plain(item)
		}
		return out
	}
	return nil
}
