package azure

import (
	"cmp"
	"slices"

	"go4.org/netipx"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// peering is one direction of a peering: the link that local holds.
type peering struct {
	object
	local, remote *vnet
	// reverse is the remote network's link back, or nil.
	reverse *peering
	// connected says whether both links exist and can carry traffic (AZ-33).
	connected flag
	// broken says why it is surely not connected.
	broken string

	access, acceptsForwarded, usesRemoteGateways flag
}

func (r *reader) readPeerings() {
	type pair struct{ local, remote *vnet }
	links := map[pair]*peering{}
	var all []*peering
	// vague holds the networks with a link whose other end is not known.
	vague := map[*vnet]*network.Doubt{}
	for _, res := range r.each("virtual_network_peering") {
		local, remote := r.vnets.parent(res, "virtual_network_name"), r.vnets.resolve(res.Attr("remote_virtual_network_id"))
		for _, from := range local.options {
			if remote.wild {
				vague[from] = remote.doubt
				from.strayPeering = remote.doubt
				from.opening = cmp.Or(from.opening, remote.doubt)
				continue
			}
			for _, to := range remote.options {
				if from == to {
					continue
				}
				p := readPeering(res, from, to, cmp.Or(local.doubt, remote.doubt))
				if earlier := links[pair{from, to}]; earlier == nil || !earlier.connected.surely() {
					links[pair{from, to}] = p
				}
				all = append(all, p)
			}
		}
	}

	written := map[*peering]flag{}
	for _, p := range all {
		written[p] = p.connected
	}
	for _, p := range all {
		p.reverse = links[pair{p.remote, p.local}]
		switch {
		case network.Overlap(p.local.space, p.remote.space):
			p.connected, p.broken = flag{}, "the two address spaces overlap"
		case p.reverse != nil:
			p.connected = p.connected.and(written[p.reverse])
		case cmp.Or(p.remote.opaque(), vague[p.remote]) != nil:
			p.connected = perhaps(cmp.Or(p.remote.opaque(), vague[p.remote]))
		default:
			p.connected, p.broken = flag{}, p.remote.address+" has no peering back"
		}
		p.local.peerings = append(p.local.peerings, p)
		p.remote.peeredFrom = append(p.remote.peeredFrom, p)
		if p.remote.foreign != nil {
			p.local.opening = cmp.Or(p.local.opening, p.doubt("joins a network outside the given plans, which may pass traffic in"))
		}
	}
	for _, v := range r.vnets.all {
		v.doubtOverlappingPeers()
	}
}

func readPeering(res *estate.Resource, from, to *vnet, doubt *network.Doubt) *peering {
	p := &peering{
		object: object{address: res.Address, origin: res, resource: res}, local: from, remote: to,
		connected:          flag{on: true, doubt: doubt},
		access:             boolean(res.Attr("allow_virtual_network_access"), true),
		acceptsForwarded:   boolean(res.Attr("allow_forwarded_traffic"), false),
		usesRemoteGateways: boolean(res.Attr("use_remote_gateways"), false),
	}
	for attribute, whole := range map[string]bool{"peer_complete_virtual_networks_enabled": true, "only_ipv6_peering_enabled": false} {
		if f := boolean(res.Attr(attribute), whole); f.doubt != nil || f.on != whole {
			p.connected = perhaps(p.doubt("joins only some subnets or only IPv6, which is not modelled"))
		}
	}
	return p
}

// doubtOverlappingPeers marks peerings to networks that overlap each other.
// Azure accepts only the one that is applied first.
func (v *vnet) doubtOverlappingPeers() {
	type claim struct {
		netipx.IPRange
		by *peering
	}
	var claims []claim
	for _, p := range v.peerings {
		for _, r := range p.remote.space {
			if p.connected.on {
				claims = append(claims, claim{r, p})
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return a.From().Compare(b.From()) })
	for i, c := range claims {
		for _, other := range claims[i+1:] {
			if !other.Overlaps(c.IPRange) {
				break
			}
			if other.by.remote != c.by.remote {
				for _, p := range []*peering{c.by, other.by} {
					p.connected = perhaps(p.doubt("leads to addresses that another peering of the network has too, and only one of them can be applied"))
				}
			}
		}
	}
}

// neighbours returns the networks that are surely peered with v.
func (v *vnet) neighbours() []*vnet {
	var out []*vnet
	for _, p := range v.peerings {
		if p.connected.surely() {
			out = append(out, p.remote)
		}
	}
	return out
}

// cross returns a stage that takes packets, or with side Src replies, over the
// peering to next.
func (r *reader) cross(p *peering, side network.Side, next *network.Stage) *network.Stage {
	return network.Lazy(func() []network.Rule {
		var rules []network.Rule
		for _, link := range []*peering{p, p.reverse} {
			if link == nil || link.access.surely() {
				continue
			}
			// AZ-35: sources disagree on whether the flag blocks anything itself.
			doubt := doubtAt(link.resource.Attr("allow_virtual_network_access"), "is off, which may block the traffic or may only narrow the VirtualNetwork tag")
			blocks := r.unconfirmed(peeringAccessBlocks, doubt, link.access.not().match())
			rules = append(rules, network.Block(blocks, link.evidence(network.HopPeering, "has allow_virtual_network_access off")))
		}

		// AZ-36, AZ-37: the receiver's own link decides, and "off" is no barrier.
		if back := p.reverse; back == nil || !back.acceptsForwarded.surely() {
			stops := network.Maybe(p.connected.doubt)
			if back != nil {
				doubt := doubtAt(back.resource.Attr("allow_forwarded_traffic"), "is off, which may or may not stop traffic that another network forwards: set it to true")
				stops = r.unconfirmed(forwardedTrafficPasses, doubt, network.Never)
			}
			rules = append(rules, network.Block(network.AllOf(network.Not(p.local.holds(side.Other())), stops), nil))
		}

		why := fixable(p.evidence(network.HopPeering, "from "+p.local.address+" to "+p.remote.address),
			network.Possible, "remove the peering "+p.address)
		if here, there := p.local.region.Region, p.remote.region.Region; here != there && here != "" && there != "" {
			why.Detail += " in " + there
		}
		return append(rules, network.To(nil, next, why))
	})
}
