package azure

import (
	"cmp"
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// host is one address in a subnet that opens connections, and may accept them:
// an IP configuration of a NIC, the nodes of a pool, or any host that could be there.
type host struct {
	party  *network.Party
	subnet *subnet
	// config is the block that configures it, if there is one.
	config estate.Node
	// aliases are the addresses of the resources that it is part of.
	aliases []string
	// machine lists the hosts of the same machine, itself included.
	machine []*host
	// doubt is set if it may not be there.
	doubt *network.Doubt

	static netip.Addr
	ipv6   bool

	nsg       *attachment[*nsg]
	forwards  flag
	dnsServer []estate.Node

	publicIPs []variant[*publicIP]
	// guarded is set if its service gives it an NSG that is not in the plans, and
	// ingressDoubt then says whether that NSG stops traffic from the internet.
	guarded      bool
	ingressDoubt *network.Match
	// managedEgress is a public address that its service provides, if it has one.
	managedEgress flag
	egressSource  *network.Party
	// lacksDefaultOutbound is set if it may not get the subnet's implicit address.
	lacksDefaultOutbound flag

	// start builds the first stage of its connections, if that is not the usual one.
	start func(usual *network.Stage) *network.Stage
	// opaque is set for a host of a resource that has no reader.
	opaque *network.Doubt

	// accepts, if set, is all that it listens for.
	accepts *network.Match
	// onward, if set, makes the rule by which it relays what it receives.
	onward func() network.Rule

	receiver  *network.Stage
	forwarder [2]*network.Stage
}

// nic is a network interface.
type nic struct {
	object
	nsg   attachment[*nsg]
	hosts []*host
}

// newHost puts a host of a resource into the subnet that an attribute names.
func (r *reader) newHost(res *estate.Resource, subnetID estate.Node) *host {
	h := r.hostIn(r.subnetFor(subnetID), network.Evidence{Kind: network.HopHost, Address: res.Address, Origin: res})
	r.own(res, h)
	return h
}

// subnetFor returns the subnet that something is in. One that is not certain
// is stood in for by a subnet that may be any.
func (r *reader) subnetFor(id estate.Node) *subnet {
	c := r.subnets.resolve(id)
	if s, ok := c.sure(); ok {
		return s
	}
	s := r.subnets.unresolved(cmp.Or(c.doubt, doubtAt(id, "names no subnet")))
	if !c.wild {
		s.mayBe = c.options
	}
	return r.subnets.add(s)
}

func (r *reader) hostIn(s *subnet, e network.Evidence) *host {
	h := &host{party: r.partyIn(s, network.Host, e), subnet: s, nsg: &attachment[*nsg]{}, ingressDoubt: network.Never}
	h.machine = []*host{h}
	s.hosts = append(s.hosts, h)
	return h
}

// partyIn adds a party with one address in the subnet, which placeHosts narrows.
func (r *reader) partyIn(s *subnet, kind network.PartyKind, e network.Evidence) *network.Party {
	party := r.net.Add(&network.Party{Kind: kind, Evidence: e, Place: s.region()})
	party.Unplaced = cmp.Or(s.unplaced, &network.Doubt{
		Address: e.Address, Origin: e.Origin, Detail: "gets its address at apply, and rules treat the addresses of its subnet differently",
	})
	s.parties = append(s.parties, party.ID)
	return party
}

func (r *reader) own(res *estate.Resource, hosts ...*host) {
	r.machines[res] = append(r.machines[res], hosts...)
	for _, h := range hosts {
		h.aliases = append(h.aliases, res.Address)
	}
}

// oneMachine records that an intruder who holds one of the hosts holds them all.
func oneMachine(hosts []*host) {
	for _, h := range hosts {
		h.machine = hosts
	}
}

func (r *reader) readNICs() {
	for _, res := range r.each("network_interface") {
		n := r.nics.add(&nic{object: managed(res, "name")})
		configs := values(res.Attr("ip_configuration"))
		for _, config := range configs {
			subnetID := config.Attr("subnet_id")
			if unset(subnetID) { // an IPv6 configuration may leave it to the primary one
				subnetID = configs[max(0, slices.IndexFunc(configs, func(c estate.Node) bool { return !unset(c.Attr("subnet_id")) }))].Attr("subnet_id")
			}
			h := r.newHost(res, subnetID)
			h.config, h.nsg = config, &n.nsg
			h.ipv6 = isOneOf(config.Attr("private_ip_address_version"), false, "ipv6").surely()
			// Azure ignores a written address unless the allocation is static.
			if address := config.Attr("private_ip_address"); res.Attr("id").State() == estate.Known || isOneOf(config.Attr("private_ip_address_allocation"), false, "static").surely() {
				h.static, _ = addressOf(address)
			}
			h.forwards = boolean(either(res.Root(), "ip_forwarding_enabled", "enable_ip_forwarding"), false)
			h.dnsServer = values(res.Attr("dns_servers"))
			r.attachPublicIP(h, config.Attr("public_ip_address_id"))
			n.hosts = append(n.hosts, h)
		}
		oneMachine(n.hosts)
	}

	associate(r.each("network_interface_security_group_association"), r.nics, "network_interface_id",
		r.nsgs, "network_security_group_id", func(n *nic) *attachment[*nsg] { return &n.nsg })
	r.eachNIC("network_interface_application_security_group_association", func(res *estate.Resource, h *host, doubt *network.Doubt) {
		r.joinASGs(h.party, h.subnet.vnet, doubt, res.Attr("application_security_group_id"))
	})
	r.eachNIC("network_interface_backend_address_pool_association", func(res *estate.Resource, h *host, _ *network.Doubt) {
		r.balance(h, res.Attr("backend_address_pool_id"))
	})
	r.eachNIC("network_interface_nat_rule_association", func(res *estate.Resource, h *host, _ *network.Doubt) {
		r.balance(h, res.Attr("nat_rule_id"))
	})
}

// eachNIC calls f with every host that an association of the type may be about.
func (r *reader) eachNIC(typ string, f func(*estate.Resource, *host, *network.Doubt)) {
	for _, res := range r.each(typ) {
		c := r.nics.resolve(res.Attr("network_interface_id"))
		for _, n := range r.nics.candidates(c) {
			for _, h := range n.hosts {
				f(res, h, c.doubt)
			}
		}
	}
}

// foreignNIC makes an interface of which nothing is known: not its subnet, its
// NSG, or whether it has a public address.
func (r *reader) foreignNIC(o object) *nic {
	n := &nic{object: o}
	n.nsg.fallback.value = r.nsgs.unresolved(o.foreign)
	s := r.subnets.add(r.subnets.unresolved(o.foreign))
	h := r.hostIn(s, *o.evidence(network.HopHost, ""))
	h.nsg, h.forwards = &n.nsg, perhaps(o.foreign)
	r.obscure(h, o.foreign, true)
	n.hosts = []*host{h}
	return n
}

func (r *reader) readVMs() {
	for _, res := range r.each("linux_virtual_machine", "windows_virtual_machine", "virtual_machine") {
		var hosts []*host
		for _, id := range interfaceIDs(res) {
			c := r.nics.resolve(id)
			n, sure := c.sure()
			if !sure {
				n = r.nics.unresolved(cmp.Or(c.doubt, doubtOf(id)))
			}
			hosts = append(hosts, n.hosts...)
		}
		r.own(res, hosts...)
		oneMachine(hosts)
		for _, h := range hosts {
			h.party.Evidence = network.Evidence{Kind: network.HopHost, Address: res.Address, Origin: res, Detail: "by " + h.party.Evidence.Address}
		}
	}
}

// interfaceIDs returns the IDs of a machine's interfaces. Without the source, a
// list whose only reference is one interface could also hold an ID written out
// in full. It is read as that interface alone: the other reading would leave
// every machine unknown for the sake of a form that is all but never written.
func interfaceIDs(vm *estate.Resource) []estate.Node {
	list := vm.Attr("network_interface_ids")
	if known, _ := list.Items(); len(known) == 1 && !vm.HasSource() {
		return known
	}
	return values(list)
}

func (r *reader) readScaleSets() {
	for _, res := range r.each("linux_virtual_machine_scale_set", "windows_virtual_machine_scale_set", "orchestrated_virtual_machine_scale_set") {
		for _, iface := range values(res.Attr("network_interface")) {
			slot := &attachment[*nsg]{}
			slot.attach(r.nsgs, r.nsgs.resolve(iface.Attr("network_security_group_id")), nil)
			for _, config := range values(iface.Attr("ip_configuration")) {
				h := r.newHost(res, config.Attr("subnet_id"))
				h.config, h.nsg, h.dnsServer = config, slot, values(iface.Attr("dns_servers"))
				h.ipv6 = isOneOf(config.Attr("version"), false, "ipv6").surely()
				h.forwards = boolean(either(iface, "ip_forwarding_enabled", "enable_ip_forwarding"), false)
				h.lacksDefaultOutbound = flag{on: res.Type == "azurerm_orchestrated_virtual_machine_scale_set"} // AZ-58
				r.joinASGs(h.party, h.subnet.vnet, nil, values(config.Attr("application_security_group_ids"))...)
				for _, id := range values(config.Attr("load_balancer_backend_address_pool_ids"), config.Attr("load_balancer_inbound_nat_rules_ids")) {
					r.balance(h, id)
				}
				if _, public := block(config.Attr("public_ip_address")); public.on {
					r.givePublicIP(h, r.newPublicIP(object{address: res.Address, origin: config, resource: res}), public.doubt)
				}
			}
		}
		oneMachine(r.machines[res])
	}
}

// placeHosts gives every party in a subnet its addresses and its first stage,
// now that all static addresses are known: no two hosts share one.
func (r *reader) placeHosts() {
	for _, s := range r.subnets.all {
		free := s.usable()
		var taken []netipx.IPRange
		for _, h := range s.hosts {
			if h.static.IsValid() {
				h.party.Addrs, taken = network.Only(h.static), append(taken, network.Only(h.static)...)
			}
		}
		for _, pe := range s.endpoints {
			taken = append(taken, pe.party.Addrs...)
		}
		if taken != nil {
			if left := network.Subtract(free, taken); len(left) > 0 {
				free = left
			}
		}

		s.anyHost = &host{subnet: s, nsg: &attachment[*nsg]{}, party: r.partyIn(s, network.Host, *s.hop())}
		s.anyHost.machine = []*host{s.anyHost}
		// Where the range is not known, neither is which addresses stand for hosts.
		s.anyHost.party.Addrs, s.anyHost.party.Many = free, s.unplaced == nil
		for _, h := range s.hosts {
			if h.party.Addrs == nil && h.ipv6 {
				h.party.Addrs = inFamily(free, network.AllIPv6)
			}
		}
		for _, id := range s.parties {
			if party := r.net.Party(id); party.Addrs == nil {
				party.Addrs = inFamily(free, network.AllIPv4)
			}
		}
		r.openServiceEndpoints(s)
		r.doubtPolicies(s)
		r.defaultSource(s.vnet.region)
		for _, h := range append(slices.Clip(s.hosts), s.anyHost) {
			r.startHost(h)
		}
	}
}

// inFamily returns the addresses of one family, or all if there are none of it.
func inFamily(addrs, family []netipx.IPRange) []netipx.IPRange {
	if common := network.Common(addrs, family); common != nil {
		return common
	}
	return addrs
}

func (r *reader) startHost(h *host) {
	s, party := h.subnet, h.party
	party.Relays = party.Kind == network.Host && h.accepts == nil && (h != s.anyHost || !s.reserved())
	party.Resolver = r.resolverOf(h)
	if h.forwards.on {
		s.stateful = append(s.stateful, party.ID)
	}
	for _, sibling := range h.machine {
		if sibling != h {
			party.Siblings = append(party.Siblings, sibling.party.ID)
		}
	}
	party.Start = network.Lazy(func() []network.Rule {
		next := r.filter(h.nsg, s, outbound, r.outbound(s))
		if h.opaque != nil {
			next = gate(h.opaque, next, nil)
		}
		if h.start != nil {
			next = h.start(next)
		}
		return []network.Rule{network.To(nil, next, nil)}
	})
}

// receive is the stage for packets that have passed the subnet's NSG on their
// way to the host (AZ-9).
func (r *reader) receive(h *host) *network.Stage {
	if h.receiver == nil {
		h.receiver = r.filter(h.nsg, h.subnet, inbound, r.accept(h))
	}
	return h.receiver
}

// accept is the stage for packets that have passed every filter before the host.
func (r *reader) accept(h *host) *network.Stage {
	return network.Lazy(func() []network.Rule {
		var rules []network.Rule
		if h.onward != nil {
			rules = append(rules, h.onward())
		}
		if h.opaque != nil {
			rules = append(rules, network.Block(network.Maybe(h.opaque), nil))
		}
		closed := h.party.Evidence
		closed.Detail = "accepts only the ports of its service"
		return append(rules,
			network.Rule{When: h.accepts, Action: network.Deliver, Reply: r.route(h.subnet, network.Src)},
			network.Block(nil, &closed))
	})
}
