package azure

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"go4.org/netipx"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

const subnetKind = "virtualnetworks/subnets"

// subnet is a subnet, standalone or inline.
type subnet struct {
	object
	vnet *vnet
	// inline is set if it is written inside its network.
	inline bool
	// mayBe lists the subnets that an unresolved one stands in for. Nil means any.
	mayBe []*subnet
	// ranges is its address range or, if unplaced is set, a superset.
	ranges   []netipx.IPRange
	unplaced *network.Doubt

	nsg   attachment[*nsg]
	table attachment[*routeTable]
	nat   attachment[*natGateway]

	// serviceEndpoints are in lower case, and moreEndpoints is set if there may be others.
	serviceEndpoints []string
	moreEndpoints    *network.Doubt
	endpointPolicy   *network.Doubt
	defaultOutbound  flag
	delegated        flag
	// filtersEndpoints and routesEndpoints are its policies for private endpoints (AZ-63).
	filtersEndpoints, routesEndpoints flag
	policiesInDoubt                   *network.Doubt

	// anyHost stands for the hosts that could be put in it.
	anyHost   *host
	hosts     []*host
	endpoints []*privateEndpoint
	firewall  *firewall
	// doors are the private addresses in it that translate.
	doors []*door
	// parties lists everything that has an address in it, and stateful those
	// that replies must return to.
	parties, stateful []network.PartyID
	// endpointSource is the source that services see through its service endpoints.
	endpointSource *network.Party

	in, out, egress *network.Stage
	routing         [2]*network.Stage
	covered         *network.Match
	tag             map[tagUse]*network.Match
}

func (r *reader) readSubnets() {
	adopt(r.vnets, "subnet", "virtual_network_name", func(v *vnet) *children { return &v.declared })
	done := map[*estate.Resource]bool{}
	for _, v := range slices.Clone(r.vnets.all) {
		written := v.declared.standalone
		if v.foreign == nil {
			var more *network.Doubt
			if written, more = v.declared.merge(v.resource.Attr("subnet")); more != nil {
				r.subnets.add(r.opaqueSubnet(object{address: v.address + ".subnet", origin: more.Origin, foreign: r.gap(more)}, v))
			}
		}
		for _, c := range written {
			if c.resource == nil || !done[c.resource] {
				done[c.resource] = true
				r.readSubnet(v, c)
			}
		}
	}
}

func (r *reader) readSubnet(v *vnet, c child) {
	s, n := &subnet{vnet: v, inline: c.resource == nil}, c.node
	if s.inline {
		label, ok := n.Attr("name").Text()
		if label = strconv.Quote(label); !ok || n.Attr("name").Sensitive() {
			label = strconv.Itoa(len(v.subnets))
		}
		s.object = object{address: v.address + ".subnet[" + label + "]", origin: n, subscription: v.subscription, path: v.path.child(nameOf(n.Attr("name")))}
		s.ranges, s.unplaced = prefixesIn(n, "address_prefixes", "address_prefix")
		s.nsg.attach(r.nsgs, r.nsgs.resolve(n.Attr("security_group")), nil)
		s.table.attach(r.tables, r.tables.resolve(n.Attr("route_table_id")), nil)
	} else {
		s.object = managed(c.resource, "virtual_network_name", "name")
		s.ranges, s.unplaced = prefixes(c.resource, "address_prefixes", "address_prefix")
		r.readWriteOnly(s)
	}
	// A subnet that may be in another network, or may not survive, may behave in any way.
	s.tainted = r.gap(c.doubt)
	if r.gap(s.unplaced) != nil {
		s.ranges = v.possibleSpace()
	}
	s.readSettings(n)
	v.subnets = append(v.subnets, s)
	r.subnets.add(s)
	if id, ok := lower(n.Attr("id")); ok && s.inline {
		r.subnets.byID[id] = s
	}
}

// readWriteOnly notes the associations of azurerm 5 whose values are never in a plan.
func (r *reader) readWriteOnly(s *subnet) {
	hidden := func(attribute string) *network.Doubt {
		if version := s.resource.Attr(attribute + "_wo_version"); !unset(version) {
			return r.gap(doubtAt(version, "reveals a write-only association, whose target no plan shows"))
		}
		return nil
	}
	if d := hidden("network_security_group_id"); d != nil {
		s.nsg.attach(r.nsgs, just(r.nsgs.unresolved(d)), nil)
	}
	if d := hidden("route_table_id"); d != nil {
		s.table.attach(r.tables, just(r.tables.unresolved(d)), nil)
	}
}

func (s *subnet) readSettings(n estate.Node) {
	endpoints := values(n.Attr("service_endpoints"))
	for _, b := range values(n.Attr("service_endpoint")) {
		endpoints = append(endpoints, b.Attr("service"))
	}
	for _, endpoint := range endpoints {
		if text, ok := lower(endpoint); ok {
			s.serviceEndpoints = append(s.serviceEndpoints, text)
		} else {
			s.moreEndpoints = doubtOf(endpoint)
		}
	}
	if policies := n.Attr("service_endpoint_policy_ids"); len(values(policies)) > 0 {
		s.endpointPolicy = doubtAt(policies, "narrows the storage accounts that the subnet reaches, and is not modelled")
	}
	s.defaultOutbound = boolean(n.Attr("default_outbound_access_enabled"), true)
	_, s.delegated = block(n.Attr("delegation"))

	// azurerm 3 has two older spellings, and sends Enabled if none is set.
	policies, enabled, enforced := n.Attr("private_endpoint_network_policies"),
		n.Attr("private_endpoint_network_policies_enabled"), n.Attr("enforce_private_link_endpoint_network_policies")
	switch {
	case !unset(policies) || enabled.State() == estate.Null && enforced.State() == estate.Null:
		s.filtersEndpoints = isOneOf(policies, false, "enabled", "networksecuritygroupenabled")
		s.routesEndpoints = isOneOf(policies, false, "enabled", "routetableenabled")
	case !unset(enabled):
		s.filtersEndpoints = boolean(enabled, true)
		s.routesEndpoints = s.filtersEndpoints
	default:
		s.filtersEndpoints = boolean(enforced, false).not()
		s.routesEndpoints = s.filtersEndpoints
	}
}

// foreignSubnet makes a subnet that is known only by its ID, or not even by that.
func (r *reader) foreignSubnet(o object) *subnet {
	var v *vnet
	if len(o.path) == 3 && !o.unresolved {
		at, _ := o.origin.(estate.Node)
		var id string
		if o.resource != nil {
			at = o.resource.Attr("id")
		}
		if text, ok := lower(at); ok {
			id, _, _ = strings.Cut(text, "/subnets/")
		}
		v, _ = r.vnets.find(object{kind: r.vnets.kind, subscription: o.subscription, path: o.path[:2]}, id, at).sure()
	}
	if v != nil {
		return r.opaqueSubnet(o, v)
	}
	// It may be any subnet, of the plans or not.
	o.unresolved = true
	s := r.opaqueSubnet(o, r.vnets.add(r.vnets.unresolved(o.foreign)))
	r.world.roamingSubnets = append(r.world.roamingSubnets, s)
	return s
}

func (r *reader) opaqueSubnet(o object, v *vnet) *subnet {
	unknown := perhaps(o.foreign)
	s := &subnet{
		object: o, vnet: v, ranges: v.possibleSpace(), unplaced: o.foreign, moreEndpoints: o.foreign,
		defaultOutbound: unknown, delegated: unknown, filtersEndpoints: unknown, routesEndpoints: unknown,
	}
	s.nsg.fallback.value = r.nsgs.unresolved(o.foreign)
	s.table.fallback.value = r.tables.unresolved(o.foreign)
	s.nat.fallback.value = r.nats.unresolved(o.foreign)
	if fact := o.resource; fact != nil {
		if ranges, more := prefixes(fact, "address_prefixes", "address_prefix"); more == nil {
			s.ranges, s.unplaced = ranges, nil
		}
		s.nsg.fallback.value = described(r.nsgs, fact.Attr("network_security_group_id"), s.nsg.fallback.value)
		s.table.fallback.value = described(r.tables, fact.Attr("route_table_id"), s.table.fallback.value)
	}
	v.subnets = append(v.subnets, s)
	return s
}

// described returns the object that the cloud reports as attached, or nothing
// if it reports none.
func described[T thing](g *registry[T], id estate.Node, otherwise T) (t T) {
	if _, known := id.Text(); !known {
		return otherwise
	}
	if c := g.resolve(id); c.doubt != nil {
		return otherwise
	} else if !c.none() {
		t = c.options[0]
	}
	return t
}

func (r *reader) readSubnetAssociations() {
	const nsgs, tables = "subnet_network_security_group_association", "subnet_route_table_association"
	associate(r.each(nsgs), r.subnets, "subnet_id", r.nsgs, "network_security_group_id", func(s *subnet) *attachment[*nsg] { return &s.nsg })
	associate(r.each(tables), r.subnets, "subnet_id", r.tables, "route_table_id", func(s *subnet) *attachment[*routeTable] { return &s.table })
	associate(r.each("subnet_nat_gateway_association"), r.subnets, "subnet_id", r.nats, "nat_gateway_id", func(s *subnet) *attachment[*natGateway] { return &s.nat })

	// A network's state shows what is attached to its subnets, whoever attached
	// it. That stays, unless the plans destroy the association or the subnet.
	detached := func(typ string) map[*subnet]bool {
		out := map[*subnet]bool{}
		for _, old := range r.retired["azurerm_"+typ] {
			if id, ok := lower(old.Attr("subnet_id")); ok {
				out[r.subnets.byID[id]] = true
			}
		}
		return out
	}
	withoutNSG, withoutTable := detached(nsgs), detached(tables)
	for _, v := range r.vnets.own() {
		echoes, _ := v.resource.Attr("subnet").Items()
		for _, echo := range echoes {
			id, _ := lower(echo.Attr("id"))
			s := r.subnets.byID[id]
			if s == nil || s.inline || s.foreign != nil {
				continue
			}
			if !s.nsg.settled && !withoutNSG[s] {
				s.nsg.fallback.value = described(r.nsgs, echo.Attr("security_group"), nil)
			}
			if !s.table.settled && !withoutTable[s] {
				s.table.fallback.value = described(r.tables, echo.Attr("route_table_id"), nil)
			}
		}
	}
	for s := range withoutNSG {
		if s != nil && (s.inline || s.resource != nil && s.foreign != nil) {
			s.nsg.forget()
		}
	}
	for s := range withoutTable {
		if s != nil && (s.inline || s.resource != nil && s.foreign != nil) {
			s.table.forget()
		}
	}
}

// forget makes it uncertain whether what the state shows in the slot is still
// there, for when the plans destroy an association that may have put it there.
func (a *attachment[T]) forget() {
	var none T
	if old := a.fallback.value; old != none {
		a.written = append(a.written, variant[T]{value: old})
	}
	for i, v := range a.written {
		a.written[i].doubt = cmp.Or(v.doubt, v.value.base().doubt("may be detached by an association that the plan destroys"))
	}
	a.fallback, a.settled = variant[T]{}, false
}

// reserved reports whether only one Azure service can be put in the subnet.
func (s *subnet) reserved() bool {
	return len(s.path) == 3 && slices.Contains(
		[]string{"azurefirewallsubnet", "azurefirewallmanagementsubnet", "gatewaysubnet", "routeserversubnet"}, s.path[2].key)
}

// usable returns the addresses that a host can have: Azure keeps the first four
// and the last of each range.
func (s *subnet) usable() []netipx.IPRange {
	if s.unplaced != nil {
		return s.ranges
	}
	out := make([]netipx.IPRange, len(s.ranges))
	for i, whole := range s.ranges {
		if out[i] = netipx.IPRangeFrom(nth(whole.From(), 4), whole.To().Prev()); !out[i].IsValid() {
			out[i] = whole
		}
	}
	return out
}

func nth(addr netip.Addr, n int) netip.Addr {
	for range n {
		addr = addr.Next()
	}
	return addr
}

func (s *subnet) hop() *network.Evidence {
	var ranges []string
	if s.unplaced == nil {
		for _, r := range s.ranges {
			ranges = append(ranges, network.FormatRange(r))
		}
	}
	detail := strings.Join(ranges, ", ")
	if region := s.vnet.region.Region; region != "" {
		detail = strings.TrimSpace(detail + " in " + region)
	}
	return s.evidence(network.HopSubnet, detail)
}

func (s *subnet) region() *network.Place {
	place := *s.vnet.region
	place.Address, place.Origin = s.address, s.origin
	return &place
}

// outbound is where packets go that leave a host of the subnet (AZ-3).
func (r *reader) outbound(s *subnet) *network.Stage {
	if s.out == nil {
		s.out = &network.Stage{Hop: s.hop(), Place: s.region(), Build: func() []network.Rule {
			return []network.Rule{network.To(nil, r.filter(&s.nsg, s, outbound, r.route(s, network.Dst)), nil)}
		}}
	}
	return s.out
}

// entering returns a stage that takes packets through the subnet's NSG to next.
func (r *reader) entering(s *subnet, next *network.Stage) *network.Stage {
	return &network.Stage{Hop: s.hop(), Place: s.region(), Build: func() []network.Rule {
		return []network.Rule{r.throughNSG(s, next)}
	}}
}

func (r *reader) throughNSG(s *subnet, next *network.Stage) network.Rule {
	rule := network.To(nil, r.filter(&s.nsg, s, inbound, next), nil)
	if s.nsg.empty().surely() {
		rule.Evidence = fixable(s.evidence(network.HopFilter, "has no network security group, so it filters nothing"),
			network.Default, "associate a network security group with "+s.address+" that denies this traffic inbound")
	}
	return rule
}

// inbound is where packets go that are addressed to something in the subnet.
func (r *reader) inbound(s *subnet) *network.Stage {
	if s.in == nil {
		s.in = &network.Stage{Hop: s.hop(), Place: s.region(), Build: func() []network.Rule { return r.inboundRules(s) }}
	}
	return s.in
}

func (r *reader) inboundRules(s *subnet) []network.Rule {
	var rules []network.Rule
	for _, d := range s.doors {
		rules = append(rules, network.To(network.Is(network.Dst, d.party.ID), d.stage, nil))
	}
	if len(s.endpoints) > 0 {
		rules = append(rules, r.toEndpoints(s))
	}
	hosts := network.Lazy(func() []network.Rule {
		var rules []network.Rule
		for _, h := range append(slices.Clip(s.hosts), s.anyHost) {
			if h.party.Kind == network.Host {
				rules = append(rules, network.To(network.Is(network.Dst, h.party.ID), r.receive(h), nil))
			}
		}
		return rules
	})
	return append(rules, r.throughNSG(s, hosts))
}
