package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/addrs"
	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/policy"
)

// assertionType is the provider's resource for a claim.
const assertionType = "planproof_assertion"

// delegation reads the claim of one planproof_assertion from a plan.
type delegation struct {
	model    *Model
	resource *estate.Resource
	doubts   []*network.Doubt
}

// delegated returns the claims that the plans carry themselves.
func (m *Model) delegated() ([]*claim, error) {
	var claims []*claim
	var mistakes []error
	for _, res := range m.estate.OfType(assertionType) {
		c, err := (&delegation{model: m, resource: res}).claim()
		c.resource = res.Address
		claims, mistakes = append(claims, c), append(mistakes, err)
	}
	return claims, errors.Join(mistakes...)
}

func (d *delegation) claim() (*claim, error) {
	res := d.resource
	var pos policy.Pos
	pos.File, pos.Line = res.Position()
	fields := policy.Fields{
		Name:   res.Address,
		Expect: d.text("expect"), Protocol: d.text("protocol"), Mode: d.text("mode"), Level: d.text("level"), IfAbsent: d.text("if_absent"),
		From: d.list("from", d.endpoint), To: d.list("to", d.endpoint), Data: d.list("data", d.endpoint),
		Ports: d.list("ports", estate.Node.Text), Regions: d.list("regions", estate.Node.Text), AllowFQDNs: d.list("allow_fqdns", estate.Node.Text),
	}
	if name, ok := res.Attr("name").Text(); ok && !res.Attr("name").Sensitive() {
		fields.Name = name
	}
	written, faults := fields.Claim(pos)

	switch topology := res.Attr("topology"); {
	case topology.State() == estate.Known || topology.State() == estate.Unknown && isModel(topology):
		note := network.Evidence{Address: res.Address, Origin: res, Detail: "has a topology of its own, so the provider proves it"}
		return &claim{Claim: written, absent: []network.Evidence{note}, elsewhere: true}, nil
	case topology.State() == estate.Unknown:
		d.doubt(topology) // if it turns out null, nobody else proves the claim
	}
	if d.doubts != nil {
		return &claim{Claim: written, doubts: d.doubts}, nil
	}
	if faults != nil {
		return &claim{Claim: written}, d.model.mistake(pos, "%s: %v", res.Address, faults[0])
	}
	return d.model.resolve(written)
}

// isModel reports whether a value that is not known yet is surely a topology.
func isModel(n estate.Node) bool {
	ref, ok := n.Ref()
	return ok && ref.Resource().Type == "planproof_topology"
}

func (d *delegation) doubt(n estate.Node) {
	d.doubts = append(d.doubts, &network.Doubt{Address: d.resource.Address, Attribute: n.Path(), Origin: n, Detail: n.Why()})
}

func (d *delegation) text(attribute string) *string {
	n := d.resource.Attr(attribute)
	if text, ok := n.Text(); ok {
		return &text
	}
	if n.State() == estate.Unknown {
		d.doubt(n)
	}
	return nil
}

func (d *delegation) list(attribute string, read func(estate.Node) (string, bool)) []string {
	n := d.resource.Attr(attribute)
	if n.State() == estate.Null || n.State() == estate.Omitted && !n.Presumed() {
		return nil
	}
	items, complete := n.Items()
	if !complete || n.State() == estate.Omitted {
		d.doubt(n)
	}
	out := []string{}
	for _, item := range items {
		text, ok := read(item)
		if !ok && item.State() != estate.Null {
			d.doubt(item)
			text = "(known after apply)"
		}
		out = append(out, text)
	}
	return out
}

// sharedIDs gives, for a type whose ID is that of another resource, the attribute that holds it.
var sharedIDs = map[string]string{
	"azurerm_subnet_network_security_group_association": "subnet_id",
	"azurerm_subnet_route_table_association":            "subnet_id",
	"azurerm_subnet_nat_gateway_association":            "subnet_id",
	"azurerm_storage_account_network_rules":             "storage_account_id",
}

// endpoint reads an endpoint. An ID that is not known yet is the resource whose
// ID it will be, so that a claim means the same before and after apply.
func (d *delegation) endpoint(n estate.Node) (string, bool) {
	if text, ok := n.Text(); ok {
		return d.inModule(text), true
	}
	ref, ok := n.Ref()
	if !ok {
		return d.subnetByPath(n)
	}
	target := ref.Resource()
	switch block := ref.Parent(); {
	case ref.Path() == "id" && sharedIDs[target.Type] != "":
		return d.endpoint(target.Attr(sharedIDs[target.Type]))
	case ref.Path() == "id":
		return d.only(target)
	case ref.Name() == "id" && target.Type == "azurerm_virtual_network" && block.Parent().Path() == "subnet":
		name, known := block.Attr("name").Text()
		return inlineSubnet(target, name), known
	}
	return "", false
}

// only returns an endpoint that means this resource and no other. Its address is
// a pattern, which may cover the instances of a namesake in another stack.
func (d *delegation) only(res *estate.Resource) (string, bool) {
	for _, text := range []string{res.Address, res.Stack + ":" + res.Addr.String()} {
		if matches, _ := d.model.endpoints.Resources(text); len(matches) == 1 {
			return text, true
		}
	}
	return "", false
}

func inlineSubnet(vnet *estate.Resource, name string) string {
	return vnet.Address + ".subnet" + addrs.StringKey(name).String()
}

// subnetByPath reads "${network.id}/subnets/NAME", the usual way to write the ID
// of a subnet that is declared inside its network.
func (d *delegation) subnetByPath(n estate.Node) (string, bool) {
	parts, _ := n.Parts()
	if len(parts) != 2 || !parts[0].IsRef || parts[0].Ref.Path() != "id" {
		return "", false
	}
	name, isSubnet := strings.CutPrefix(parts[1].Text, "/subnets/")
	address := inlineSubnet(parts[0].Ref.Resource(), name)
	return address, isSubnet && slices.Contains(d.model.net.Catalogue.Parts(), address)
}

// inModule reads an address as Terraform would where it is written: within the
// assertion's own module instance, and in its own stack. Only if nothing there
// matches is it taken to be from the root.
func (d *delegation) inModule(text string) string {
	text = strings.TrimSpace(text)
	local := d.resource.Addr.Module.Qualify(text)
	if len(d.model.estate.Stacks()) > 1 {
		local = d.resource.Stack + ":" + local
	}
	if local == text {
		return text
	}
	if _, err := d.model.endpoints.Resources(local); err == nil || isDeleted(err) {
		return local
	}
	return text
}
