package azure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// direction is the way that a packet crosses an NSG.
type direction string

const (
	inbound  direction = "inbound"
	outbound direction = "outbound"
)

// nsg is a network security group.
type nsg struct {
	object
	declared children
	rules    []*securityRule
	// more is set if it may have rules beyond these.
	more *network.Doubt
}

type securityRule struct {
	child
	inbound, allow flag
	addresses      [2]addressList
	groups         [2][]choice[*asg]
}

// asg is an application security group.
type asg struct {
	object
	members []asgMember
}

type asgMember struct {
	party *network.Party
	vnet  *vnet
	doubt *network.Doubt
}

func (r *reader) readASGs() {
	for _, res := range r.each("application_security_group") {
		r.asgs.add(&asg{object: managed(res, "name")})
	}
}

// joinASGs makes a party a member of the groups whose IDs are given.
func (r *reader) joinASGs(party *network.Party, v *vnet, doubt *network.Doubt, ids ...estate.Node) {
	for _, id := range ids {
		c := r.asgs.resolve(id)
		for _, group := range r.asgs.candidates(c) {
			group.members = append(group.members, asgMember{party, v, cmp.Or(doubt, c.doubt)})
		}
	}
}

func (r *reader) readNSGs() {
	for _, res := range r.each("network_security_group") {
		r.nsgs.add(&nsg{object: managed(res, "name")})
	}
	adopt(r.nsgs, "network_security_rule", "network_security_group_name", func(g *nsg) *children { return &g.declared })
	for _, g := range r.nsgs.all {
		written := g.declared.standalone
		if g.foreign == nil {
			written, g.more = g.declared.merge(g.resource.Attr("security_rule"))
			r.gap(g.more)
		}
		for _, c := range written {
			g.rules = append(g.rules, r.readSecurityRule(c))
		}
	}
}

var endPrefix = [2]string{network.Src: "source", network.Dst: "destination"}

func (r *reader) readSecurityRule(c child) *securityRule {
	rule := &securityRule{
		child:   c,
		inbound: isOneOf(c.node.Attr("direction"), true, "inbound"),
		allow:   isOneOf(c.node.Attr("access"), true, "allow"),
	}
	for side, end := range endPrefix {
		rule.addresses[side] = r.addressList(c.node.Attr(end+"_address_prefix"), c.node.Attr(end+"_address_prefixes"))
		for _, id := range values(c.node.Attr(end + "_application_security_group_ids")) {
			rule.groups[side] = append(rule.groups[side], r.asgs.resolve(id))
		}
	}
	return rule
}

// filter returns a stage that passes to next what the NSG in a slot allows, for
// a NIC in the subnet or for the subnet itself.
func (r *reader) filter(slot *attachment[*nsg], s *subnet, dir direction, next *network.Stage) *network.Stage {
	return r.filterAs(slot, crossing{subnet: s, direction: dir}, next)
}

// crossing is the circumstances in which an NSG's rules are read.
type crossing struct {
	subnet    *subnet
	direction direction
	// toEndpoint is set for traffic to a private endpoint, for which source
	// ports are ignored (AZ-65) and admin rules do not apply (AZ-24).
	toEndpoint bool
}

func (r *reader) filterAs(slot *attachment[*nsg], x crossing, next *network.Stage) *network.Stage {
	stage := slot.stage(func(g *nsg) *network.Stage {
		if g == nil {
			return next // AZ-8
		}
		return network.Lazy(func() []network.Rule { return r.securityRules(g, x, next) })
	})
	overruled := x.subnet.tainted
	if !x.toEndpoint {
		overruled = cmp.Or(overruled, x.subnet.vnet.refiltered)
	}
	if overruled == nil {
		return stage
	}
	return network.Fixed(append(anything(overruled, network.To(nil, next, nil)), network.To(nil, stage, nil))...)
}

func (r *reader) securityRules(g *nsg, x crossing, next *network.Stage) []network.Rule {
	var runs []ranked
	for _, rule := range g.rules {
		applies := rule.inbound
		if x.direction == outbound {
			applies = applies.not()
		}
		if !applies.on {
			continue
		}
		run := ranked{rank: rank{}.then(0, rule.node.Attr("priority")), source: rule.node}
		when := network.AllOf(r.matchSecurityRule(g, rule, x), applies.match(), network.Maybe(rule.doubt))
		allowed, denied := rule.evidence(g, x.direction, run.rank)
		run.rules = decide(when, rule.allow, network.To(nil, next, allowed), denied)
		runs = append(runs, run)
	}
	return slices.Concat(anything(cmp.Or(g.opaque(), g.more), network.To(nil, next, nil)), inOrder(runs), r.defaultRules(g, x, next))
}

func (rule *securityRule) evidence(g *nsg, dir direction, k rank) (allowed, denied *network.Evidence) {
	label := rule.label("rule")
	detail := string(dir) + " " + label
	if k.doubt == nil {
		detail = fmt.Sprintf("%s, priority %d,", detail, k.priorities[0])
	}
	e := network.Evidence{Kind: network.HopFilter, Address: g.address, Origin: rule.node, Leverage: network.Written}
	if rule.allow.on {
		allow := e
		allow.Detail, allow.Fix = detail+" allows it", "narrow or remove "+label+", or deny this traffic ahead of it in "+g.address
		allowed = &allow
	}
	e.Detail, e.Fix = detail+" denies it", "allow this traffic "+string(dir)+" in "+g.address+", ahead of "+label
	return allowed, &e
}

// defaultRules are the rules that end every NSG (AZ-7). The one for the load
// balancer's probes admits nothing that a claim can name (AZ-19).
func (r *reader) defaultRules(g *nsg, x crossing, next *network.Stage) []network.Rule {
	dir := string(x.direction)
	allows := func(rule string, leverage network.Leverage) *network.Evidence {
		return fixable(g.evidence(network.HopFilter, dir+" default rule "+rule+" allows it"), leverage,
			"add a rule to "+g.address+" that denies this traffic "+dir+", ahead of the default rules")
	}
	within := network.AllOf(r.virtualNetworkTag(x.subnet, tagUse{side: network.Src}), r.virtualNetworkTag(x.subnet, tagUse{side: network.Dst}))
	var rules []network.Rule
	if x.direction == inbound {
		rules = append(rules, network.To(within, next, allows("AllowVnetInBound (65000)", network.Default)))
	} else {
		rules = append(rules,
			network.To(within, next, allows("AllowVnetOutBound (65000)", network.Default)),
			network.To(r.world.public[network.Dst], next, allows("AllowInternetOutBound (65001)", network.Default)))
	}
	return append(rules, network.Block(nil, fixable(g.evidence(network.HopFilter, dir+" default rule DenyAll (65500) denies it"),
		network.Default, "add a rule to "+g.address+" that allows this traffic "+dir)))
}

func (r *reader) matchSecurityRule(g *nsg, rule *securityRule, x crossing) *network.Match {
	var parts []*network.Match
	for _, side := range []network.Side{network.Dst, network.Src} {
		inVNet := func() *network.Match {
			m := r.virtualNetworkTag(x.subnet, tagUse{side, !rule.allow.on})
			if rule.allow.doubt != nil {
				m = r.virtualNetworkTag(x.subnet, tagUse{side, true})
			}
			return m
		}
		end := r.matchAddresses(rule.addresses[side], side, inVNet)
		for _, c := range rule.groups[side] {
			end = network.AnyOf(end, r.matchASG(c, side, x.subnet.vnet))
		}
		if !rule.addresses[side].written && len(rule.groups[side]) == 0 {
			end = network.Maybe(doubtAt(rule.node, "names no "+endPrefix[side]+" address, which Azure refuses"))
		}
		parts = append(parts, end)
	}

	n := rule.node
	ports, everyPort := matchPorts(network.Dst, n.Attr("destination_port_range"), n.Attr("destination_port_ranges"))
	sourcePorts, everySourcePort := matchPorts(network.Src, n.Attr("source_port_range"), n.Attr("source_port_ranges"))
	if x.toEndpoint {
		sourcePorts, everySourcePort = nil, true
	}
	protocol := matchProtocol(n.Attr("protocol"))
	if onlyPorts := protocol == protocolMatches["tcp"] || protocol == protocolMatches["udp"]; onlyPorts || everyPort && everySourcePort {
		return network.AllOf(append(parts, protocol, ports, sourcePorts)...)
	}
	// AZ-14: whether ports keep a rule from matching ICMP is not documented.
	doubt := doubtAt(n, "names ports, and may or may not match protocols that have none")
	portless := network.AllOf(withoutPorts, r.unconfirmed(portRulesNeedPorts, doubt, network.Never, g.address))
	return network.AllOf(append(parts, protocol, network.AnyOf(network.AllOf(withPorts, ports, sourcePorts), portless))...)
}

// matchASG matches the members of a group, for an NSG in the network (AZ-15).
func (r *reader) matchASG(c choice[*asg], side network.Side, v *vnet) *network.Match {
	if c.wild {
		return network.AllOf(network.Not(r.world.public[side]), network.Maybe(c.doubt))
	}
	var each []*network.Match
	for _, group := range c.options {
		var local, remote []network.PartyID
		var matches []*network.Match
		for _, m := range group.members {
			switch {
			case m.doubt != nil:
				matches = append(matches, network.AllOf(network.Is(side, m.party.ID), network.Maybe(m.doubt)))
			case m.vnet == v:
				local = append(local, m.party.ID)
			default:
				remote = append(remote, m.party.ID)
			}
		}
		matches = append(matches, network.Is(side, local...))
		if remote != nil {
			doubt := group.doubt("has members in another network than the rule, where it may or may not match them")
			matches = append(matches, network.AllOf(network.Is(side, remote...), r.unconfirmed(asgsSpanPeerings, doubt, nil)))
		}
		if group.opaque() != nil {
			matches = append(matches, network.AllOf(network.Not(r.world.public[side]), network.Maybe(group.opaque())))
		}
		each = append(each, network.AnyOf(matches...))
	}
	if c.orNone {
		each = append(each, network.Never)
	}
	if len(each) < 2 {
		return network.AnyOf(each...)
	}
	return oneOf(each, c.doubt)
}

// blocksDNS returns a doubt if the NSG in the slot may cut off Azure DNS (AZ-21).
func blocksDNS(slot *attachment[*nsg]) *network.Doubt {
	for _, v := range slot.written {
		for _, rule := range v.value.rules {
			if !rule.allow.surely() && !rule.inbound.surely() &&
				slices.ContainsFunc(rule.addresses[network.Dst].tags, func(t tagEntry) bool { return t.name == "azureplatformdns" }) {
				return doubtAt(rule.node, "denies AzurePlatformDNS, so names may not resolve")
			}
		}
	}
	return nil
}
