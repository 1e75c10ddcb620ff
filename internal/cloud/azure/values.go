package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// flag is a setting that is on, off, or not known.
type flag struct {
	on bool
	// doubt is set if it is not known. Then on is true, for "may be on".
	doubt *network.Doubt
}

func (f flag) surely() bool { return f.on && f.doubt == nil }

func (f flag) not() flag { return flag{on: !f.on || f.doubt != nil, doubt: f.doubt} }

func (f flag) and(g flag) flag {
	if !f.on || !g.on {
		return flag{}
	}
	return flag{on: true, doubt: cmp.Or(f.doubt, g.doubt)}
}

func (f flag) or(g flag) flag { return f.not().and(g.not()).not() }

// match holds if the flag is on.
func (f flag) match() *network.Match {
	if !f.on {
		return network.Never
	}
	return network.Maybe(f.doubt)
}

func perhaps(d *network.Doubt) flag { return flag{on: true, doubt: d} }

// doubtOf says why an attribute is not known, or cannot be read.
func doubtOf(n estate.Node) *network.Doubt {
	return doubtAt(n, cmp.Or(n.Why(), "has a value that planproof cannot read"))
}

func doubtAt(n estate.Node, detail string) *network.Doubt {
	d := &network.Doubt{Attribute: n.Path(), Detail: detail, Origin: n}
	if res := n.Resource(); res != nil {
		d.Address = res.Address
	}
	return d
}

func doubtAbout(res *estate.Resource, detail string) *network.Doubt {
	return &network.Doubt{Address: res.Address, Detail: detail, Origin: res}
}

// computedLists are the lists and blocks that the provider fills in when the
// configuration leaves them out (AZ-102). Without the source, any other that is
// unknown can only come from a dynamic block.
var computedLists = []string{
	"security_rule", "route", "subnet", "dns_servers", "network_rules", "ip_rules", "virtual_network_subnet_ids",
	"bypass", "network_acls", "network_rule_set", "network_rulesets", "backup", "network_profile", "load_balancer_profile",
	"private_ip_addresses",
}

// unset reports whether the attribute surely has no value of its own.
func unset(n estate.Node) bool {
	switch n.State() {
	case estate.Null:
		return true
	case estate.Omitted:
		return !presumedWrongly(n)
	case estate.Known:
		text, ok := n.Text()
		return ok && text == ""
	default:
		return false
	}
}

func presumedWrongly(n estate.Node) bool {
	if !n.Presumed() {
		return false
	}
	for n.Parent().State() == estate.Omitted {
		n = n.Parent()
	}
	neverComputed := n.Name() == "network_acls" && n.Resource().Type != "azurerm_key_vault" ||
		n.Name() == "network_rule_set" && n.Resource().Type != "azurerm_container_registry"
	return neverComputed || !slices.Contains(computedLists, n.Name())
}

// items returns the elements of a list, and a doubt if there may be more.
func items(n estate.Node) ([]estate.Node, *network.Doubt) {
	elements, complete := n.Items()
	if !complete || presumedWrongly(n) {
		return elements, doubtOf(n)
	}
	return elements, nil
}

// block returns a nested block that occurs at most once. If there is none, or
// it is not known, every attribute of the result is null or unknown too.
func block(n estate.Node) (b estate.Node, present flag) {
	elements, more := items(n)
	switch {
	case len(elements) > 0:
		return elements[0], flag{on: true}
	case more != nil:
		return n, perhaps(more)
	case n.State() == estate.Known:
		return absent(n), flag{}
	}
	return n, flag{}
}

// absent returns a null node.
func absent(near estate.Node) estate.Node { return near.Resource().Attr("") }

// either returns the first of an attribute's spellings that is set.
func either(n estate.Node, names ...string) estate.Node {
	for _, name := range names {
		if attr := n.Attr(name); !unset(attr) {
			return attr
		}
	}
	return n.Attr(names[0])
}

func lower(n estate.Node) (string, bool) {
	text, ok := n.Text()
	return strings.ToLower(strings.TrimSpace(text)), ok
}

// boolean reads a switch.
func boolean(n estate.Node, byDefault bool) flag {
	if unset(n) {
		return flag{on: byDefault}
	}
	if on, ok := n.Bool(); ok {
		return flag{on: on}
	}
	return perhaps(doubtOf(n))
}

// isOneOf reads whether an enumeration, in any letter case, has one of the values.
func isOneOf(n estate.Node, byDefault bool, values ...string) flag {
	if unset(n) {
		return flag{on: byDefault}
	}
	if text, ok := lower(n); ok {
		return flag{on: slices.Contains(values, text)}
	}
	if alternatives, ok := n.Alternatives(); ok {
		first := isOneOf(alternatives[0], byDefault, values...)
		if !slices.ContainsFunc(alternatives[1:], func(a estate.Node) bool { return isOneOf(a, byDefault, values...) != first }) {
			return first
		}
	}
	return perhaps(doubtOf(n))
}

// values returns the entries of some attributes, each a string or a list of
// them. Entries that are unset are left out (AZ-13). A list that is not wholly
// known is returned as an entry too, which stands for the rest of it.
func values(attributes ...estate.Node) []estate.Node {
	var out []estate.Node
	for _, n := range attributes {
		if unset(n) {
			continue
		}
		if _, isText := n.Text(); isText {
			out = append(out, n)
			continue
		}
		elements, more := items(n)
		for _, element := range elements {
			if !unset(element) {
				out = append(out, element)
			}
		}
		if more != nil {
			out = append(out, n)
		}
	}
	return out
}

// quoted returns the name of a rule for a message.
func quoted(name estate.Node) string {
	if text, ok := name.Text(); ok && !name.Sensitive() {
		return "\"" + text + "\""
	}
	return "(name not shown)"
}
