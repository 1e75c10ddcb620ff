package azure

import (
	"slices"

	"go4.org/netipx"

	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// world is what lies outside the estate's networks, and the ways in from there.
type world struct {
	// publicIPv4 leaves out public ranges that the estate's networks use themselves.
	publicIPv4 []netipx.IPRange
	public     [2]*network.Match

	// outsiders are all parties on the internet, and unlisted those of them
	// that may be in any service tag.
	outsiders []*network.Party
	unlisted  []network.PartyID
	// ownPublic are the estate's public addresses, but for those of services.
	ownPublic []*network.Party
	// anyOwnPublic stands for an address of the estate's that is not known, and
	// unaddressed for a source inside Azure that has no public address.
	anyOwnPublic, anyOwnPublicV6, unaddressed *network.Party

	lent    map[string]*network.Party
	storage map[string]*network.Match

	// ingress builds the rules for the estate's public addresses.
	ingress []func() network.Rule
	// roamingSubnets stand in for subnets that could not be resolved.
	roamingSubnets []*subnet

	internet, entrance *network.Stage
	beyond, anywhere   [2]*network.Stage
}

// door is an address that translates what is sent to it.
type door struct {
	party *network.Party
	stage *network.Stage
}

func (r *reader) readOutsiders() {
	w := &r.world
	w.lent, w.storage = map[string]*network.Party{}, map[string]*network.Match{}
	r.tags.parties, r.tags.matches = map[string]network.PartyID{}, map[tagMatch]*network.Match{}

	w.publicIPv4 = network.Subtract(network.PublicIPv4, r.net.Spaces)
	if len(w.publicIPv4) == 0 {
		w.publicIPv4 = network.PublicIPv4
	}
	everyPublic := slices.Concat(w.publicIPv4, network.Subtract(network.PublicIPv6, r.net.Spaces))
	for _, side := range []network.Side{network.Src, network.Dst} {
		w.public[side] = network.Addr(side, everyPublic...)
	}

	notAzure, anyone := r.outsider("a host outside Azure", w.publicIPv4), r.outsider("any public address", everyPublic)
	named, namedV6, literal := r.outsider("dialled by name", w.publicIPv4), r.outsider("dialled by name", network.PublicIPv6), r.outsider("", everyPublic)
	anyone.Many, literal.Many = true, true
	named.Unplaced.Detail = "no plan shows the address that a name resolves to, and rules treat public addresses differently"
	r.net.Internet = []network.PartyID{notAzure.ID, anyone.ID}
	r.net.Named, r.net.NamedV6, r.net.Literal = named.ID, namedV6.ID, literal.ID
	w.unlisted = []network.PartyID{anyone.ID, named.ID, namedV6.ID, literal.ID}
	r.declareTag(azureCloud)

	unknownPlace := &network.Place{Address: "outside the plans", Doubt: network.Beyond}
	external := r.net.Add(&network.Party{
		Kind: network.Outsider, Many: true, Relays: true, Place: unknownPlace,
		Addrs:    network.Subtract(network.AllAddrs, everyPublic),
		Evidence: network.Evidence{Kind: network.HopExternal, Address: "outside the plans", Detail: "a private address in none of their networks"},
		Start:    r.entrance(),
	})
	r.net.External = external.ID

	unknown := network.Evidence{Kind: network.HopPublicIP, Address: "outside the plans"}
	w.anyOwnPublic, w.anyOwnPublicV6 = r.publicParty(network.SourceOnly, unknown, unknownPlace), r.publicParty(network.SourceOnly, unknown, unknownPlace)
	w.anyOwnPublic.Unplaced, w.anyOwnPublicV6.Unplaced, w.anyOwnPublicV6.Addrs = network.Beyond, network.Beyond, network.PublicIPv6
	w.unaddressed = r.net.Add(&network.Party{Kind: network.SourceOnly, Addrs: network.MustRanges("0.0.0.0/32")})
}

// outsider adds a party on the internet.
func (r *reader) outsider(detail string, addrs []netipx.IPRange) *network.Party {
	party := r.net.Add(&network.Party{
		Kind: network.Outsider, Addrs: addrs, Start: r.internet(),
		Evidence: network.Evidence{Kind: network.HopInternet, Address: "internet", Detail: detail},
		Unplaced: &network.Doubt{Address: "internet", Detail: "no plan shows which public addresses are Azure's, and rules treat them differently"},
	})
	r.world.outsiders = append(r.world.outsiders, party)
	return party
}

func (r *reader) isOutsider(side network.Side) *network.Match {
	ids := make([]network.PartyID, len(r.world.outsiders))
	for i, party := range r.world.outsiders {
		ids[i] = party.ID
	}
	return network.Is(side, ids...)
}

// internet is the stage for packets that have a public source address.
func (r *reader) internet() *network.Stage {
	if r.world.internet == nil {
		r.world.internet = network.Lazy(func() []network.Rule {
			rules := []network.Rule{
				network.Block(network.Not(r.world.public[network.Dst]), fixable(
					&network.Evidence{Kind: network.HopInternet, Address: "internet", Detail: "has no route to a private address"},
					network.Decisive, "give the destination a public IP, or publish it through a firewall's DNAT rule")),
				{When: r.isOutsider(network.Dst), Action: network.Deliver},
			}
			for _, build := range r.world.ingress {
				rules = append(rules, build())
			}
			return rules
		})
	}
	return r.world.internet
}

// publish makes a public address of the estate lead to a stage.
func (r *reader) publish(party *network.Party, when *network.Match, stage func() *network.Stage) {
	r.world.ingress = append(r.world.ingress, func() network.Rule {
		return network.To(network.AllOf(network.Is(network.Dst, party.ID), when), stage(), nil)
	})
}

var (
	mayHappen  = network.Maybe(network.Beyond)
	mayReturn  = network.Fixed(network.Rule{When: mayHappen, Action: network.Return})
	toAnyone   = &network.Holder{Addrs: network.AllAddrs}
	toAnyPorts = []network.PortRange{{Lo: 0, Hi: 65535}}
)

// beyond is the stage for packets, or replies, in networks that the plans do
// not hold. They may get to the internet, or come back in wherever one of the
// estate's networks is joined to the outside, with or without a new source.
func (r *reader) beyond(side network.Side) *network.Stage {
	if side == network.Src {
		return mayReturn
	}
	if r.world.beyond[side] == nil {
		r.world.beyond[side] = &network.Stage{Uncharted: true, Place: r.net.Party(r.net.External).Place, Build: func() []network.Rule {
			out := network.To(network.AllOf(r.world.public[side], mayHappen), r.internet(), nil)
			out.Rewrite = &network.Rewrite{SetVia: true, Src: &network.Holder{
				Parties: []network.PartyID{r.world.anyOwnPublic.ID, r.net.Literal}, Addrs: r.world.publicIPv4,
			}}
			back := network.To(mayHappen, r.entrance(), nil)
			back.Rewrite = &network.Rewrite{SetVia: true, Src: &network.Holder{
				Parties: []network.PartyID{r.net.External}, Addrs: network.Subtract(network.AllAddrs, r.openSpaces()),
			}}
			return []network.Rule{out, back, network.To(mayHappen, r.entrance(), nil)}
		}}
	}
	return r.world.beyond[side]
}

// entrance is the stage for packets that come from networks outside the plans.
func (r *reader) entrance() *network.Stage {
	if r.world.entrance == nil {
		r.world.entrance = network.Lazy(func() []network.Rule {
			external := r.net.Party(r.net.External)
			rules := []network.Rule{{When: network.AllOf(network.Is(network.Dst, external.ID), mayHappen), Action: network.Deliver}}
			out := network.To(network.AllOf(network.Is(network.Src, external.ID), r.world.public[network.Dst], network.Maybe(&network.Doubt{
				Address: external.Evidence.Address, Detail: "a host there may or may not have a way to the internet",
			})), r.beyond(network.Dst), nil)
			rules = append(rules, out)
			for _, v := range r.vnets.all {
				for _, g := range v.gateways {
					doubt := g.object.doubt("joins networks outside the plans, which may pass traffic in")
					rules = append(rules, network.To(network.Maybe(doubt), r.route(g.subnet, network.Dst), g.evidence(network.HopGateway, "carries the packet in")))
				}
			}
			return append(append(rules, r.throughOpenings(nil)...), network.Block(nil, &network.Evidence{
				Kind: network.HopExternal, Address: external.Evidence.Address, Detail: "no gateway or peering leads from there to the destination",
			}))
		})
	}
	return r.world.entrance
}

// throughOpenings returns the ways into the networks that are peered with, or
// are, networks outside the plans. Routes there may lead to any forwarder here.
func (r *reader) throughOpenings(open func(*vnet) *network.Match) []network.Rule {
	var rules []network.Rule
	for _, v := range r.vnets.all {
		if v.opening == nil {
			continue
		}
		when := network.Maybe(v.opening)
		if open != nil {
			when = open(v)
		}
		rules = append(rules, r.into(v, when)...)
	}
	return rules
}

func (r *reader) into(v *vnet, when *network.Match) []network.Rule {
	rules := []network.Rule{network.To(network.AllOf(network.Is(network.Dst, v.parties()...), when), r.arrive(v, network.Dst), nil)}
	for _, s := range v.subnets {
		if s.firewall != nil {
			rules = append(rules, network.To(when, r.inspect(s.firewall, network.Dst), nil))
		}
		for _, h := range s.hosts {
			if h.forwards.on {
				rules = append(rules, network.To(when, r.appliance(h, network.Dst), nil))
			}
		}
	}
	return rules
}

// anywhere is the stage for packets, or replies, whose next hop is not known at
// all. Only the filters at their destination still say anything about them.
func (r *reader) anywhere(side network.Side) *network.Stage {
	if side == network.Src {
		return mayReturn
	}
	if r.world.anywhere[side] == nil {
		onward := network.Lazy(func() []network.Rule {
			rules := []network.Rule{network.To(mayHappen, r.beyond(side), nil), network.To(mayHappen, r.internet(), nil)}
			for _, v := range r.vnets.all {
				rules = append(rules, r.into(v, mayHappen)...)
			}
			return rules
		})
		// A source that may be anyone includes the one that the packet has now.
		anyone := network.To(nil, onward, nil)
		anyone.Rewrite = &network.Rewrite{Src: toAnyone, SetVia: true}
		r.world.anywhere[side] = network.Fixed(network.To(mayHappen, onward, nil), anyone)
		r.world.anywhere[side].Uncharted = true
	}
	return r.world.anywhere[side]
}

// openDoors adds the way by which a network outside the plans may publish a
// host inside them: a hub's firewall with a DNAT rule, say.
func (r *reader) openDoors() {
	i := slices.IndexFunc(r.vnets.all, func(v *vnet) bool { return v.opening != nil })
	if i < 0 {
		return
	}
	outside := r.publicParty(network.Door, r.net.Party(r.net.External).Evidence, r.net.Party(r.net.External).Place)
	outside.LeadsAnywhere, outside.Unplaced = true, network.Beyond
	r.publish(outside, nil, func() *network.Stage {
		in := network.Lazy(func() []network.Rule {
			return r.throughOpenings(func(v *vnet) *network.Match {
				if v.strayPeering != nil || v.unresolved {
					return network.Maybe(v.opening)
				}
				return r.unconfirmed(noOutsideIngress, v.opening, network.Never, v.address)
			})
		})
		kept := network.To(network.AllOf(r.isOutsider(network.Src), mayHappen), in, nil)
		kept.Rewrite = &network.Rewrite{Dst: toAnyone, Ports: toAnyPorts}
		translated := kept
		translated.Rewrite = &network.Rewrite{Dst: toAnyone, Ports: toAnyPorts, Src: &network.Holder{
			Parties: []network.PartyID{r.net.External}, Addrs: network.Subtract(network.PrivateIPv4, r.openSpaces()),
		}}
		if len(translated.Rewrite.Src.Addrs) == 0 {
			return network.Fixed(kept)
		}
		return network.Fixed(kept, translated)
	})
}

// openSpaces returns the ranges that a network outside the plans cannot use,
// because it is joined to them.
func (r *reader) openSpaces() []netipx.IPRange {
	var out []netipx.IPRange
	for _, v := range r.vnets.own() {
		if v.opening != nil && v.strayPeering == nil || len(v.learnsFrom()) > 0 {
			out = append(out, v.space...)
		}
	}
	return out
}
