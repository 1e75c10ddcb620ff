package azure

import (
	"cmp"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// publicIP is a public address or prefix.
type publicIP struct {
	object
	party *network.Party
	// basic addresses are open unless an NSG closes them (AZ-60).
	basic flag
	// hosts are those that it may be attached to.
	hosts []network.Member
	// leadsElsewhere is set if something other than a host holds it.
	leadsElsewhere *network.Doubt
}

// natGateway is a NAT gateway.
type natGateway struct {
	object
	addresses []variant[*publicIP]
}

func (r *reader) readPublicIPs() {
	for _, res := range r.each("public_ip", "public_ip_prefix") {
		r.publicIPs.add(r.newPublicIP(managed(res, "name")))
	}
}

func (r *reader) newPublicIP(o object) *publicIP {
	ip := &publicIP{object: o}
	ip.party = r.publicParty(network.Door, *o.evidence(network.HopPublicIP, ""), o.place())
	if o.foreign != nil {
		ip.basic = perhaps(o.foreign)
	}
	if o.resource == nil || o.resource.Type != "azurerm_public_ip" && o.resource.Type != "azurerm_public_ip_prefix" {
		return ip
	}
	ip.basic = isOneOf(o.resource.Attr("sku"), false, "basic")
	if isOneOf(o.resource.Attr("ip_version"), false, "ipv6").surely() {
		ip.party.Addrs = network.PublicIPv6
	}
	// A dynamic address may change whenever its machine is stopped.
	if text, ok := either(o.resource.Root(), "ip_address", "ip_prefix").Text(); ok && !isOneOf(o.resource.Attr("allocation_method"), false, "dynamic").on {
		if parsed, ok := network.ParseRange(text); ok {
			ip.party.Addrs = append(ip.party.Addrs[:0:0], parsed)
		}
	}
	return ip
}

// publicParty adds a public address of the estate's own that is not allocated yet.
func (r *reader) publicParty(kind network.PartyKind, e network.Evidence, place *network.Place) *network.Party {
	party := r.net.Add(&network.Party{Kind: kind, Evidence: e, Place: place, Addrs: r.world.publicIPv4, Unplaced: &network.Doubt{
		Address: e.Address, Origin: e.Origin, Detail: "has a public address that no plan shows, and rules treat public addresses differently",
	}})
	if kind != network.PublicEndpoint {
		r.world.ownPublic = append(r.world.ownPublic, party)
	}
	return party
}

// publicIPsAt returns the addresses that an attribute may name.
func (r *reader) publicIPsAt(id estate.Node) []variant[*publicIP] {
	c := r.publicIPs.resolve(id)
	var out []variant[*publicIP]
	for _, ip := range r.publicIPs.standIns(c) {
		out = append(out, variant[*publicIP]{ip, c.doubt})
		if ip.unresolved {
			r.publicIPs.add(ip)
		}
	}
	return out
}

func (r *reader) attachPublicIP(h *host, id estate.Node) {
	for _, v := range r.publicIPsAt(id) {
		r.givePublicIP(h, v.value, v.doubt)
	}
}

// givePublicIP attaches an address to a host, in both directions (AZ-12, AZ-60).
func (r *reader) givePublicIP(h *host, ip *publicIP, doubt *network.Doubt) {
	h.publicIPs = append(h.publicIPs, variant[*publicIP]{ip, doubt})
	ip.hosts = append(ip.hosts, network.Member{Party: h.party.ID, Doubt: doubt})
	ip.party.LeadsTo = append(ip.party.LeadsTo, h.party.ID)
	r.world.ingress = append(r.world.ingress, func() network.Rule {
		return network.To(network.AllOf(network.Is(network.Dst, ip.party.ID), network.Maybe(doubt)), network.Lazy(func() []network.Rule {
			unguarded := h.subnet.nsg.empty().and(h.nsg.empty()).and(ip.basic.not())
			if h.guarded {
				unguarded = flag{}
			}
			closed := fixable(ip.evidence(network.HopPublicIP, "is closed: a Standard address admits nothing until a network security group allows it"),
				network.Decisive, "associate a network security group that allows this traffic with the subnet or the interface")
			in := network.To(nil, r.inbound(h.subnet), fixable(ip.evidence(network.HopPublicIP, "is translated to the private address of "+h.party.Evidence.Address),
				network.Default, "detach "+ip.address))
			in.Rewrite = &network.Rewrite{Dst: network.As(h.party), Doubt: h.party.Unplaced}
			return []network.Rule{network.Block(unguarded.match(), closed), network.Block(h.ingressDoubt, nil), in}
		}), nil)
	})
}

func (r *reader) readNATGateways() {
	for _, res := range r.each("nat_gateway") {
		r.nats.add(&natGateway{object: managed(res, "name")})
	}
	for _, res := range r.each("nat_gateway_public_ip_association", "nat_gateway_public_ip_prefix_association") {
		c := r.nats.resolve(res.Attr("nat_gateway_id"))
		for _, ip := range r.publicIPsAt(either(res.Root(), "public_ip_address_id", "public_ip_prefix_id")) {
			for _, gw := range r.nats.candidates(c) {
				gw.addresses = append(gw.addresses, variant[*publicIP]{ip.value, cmp.Or(c.doubt, ip.doubt)})
			}
		}
	}
}
