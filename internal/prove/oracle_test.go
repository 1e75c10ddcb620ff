package prove_test

import (
	"net/netip"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/prove"
	"github.com/planproof/terraform-provider-planproof/internal/trace"
)

// The oracles here decide claims by tracing one packet of every kind that the
// rules of a world tell apart.

// situation is a packet for each address that an unplaced party may have.
type situation []trace.Packet

// holders groups a party's addresses: each is a host of its own, or else they
// are the possibilities for one host.
func holders(party *network.Party) [][]netip.Addr {
	if !party.Many {
		return [][]netip.Addr{addressesOf(party)}
	}
	return slices.Collect(slices.Chunk(addressesOf(party), 1))
}

func situations(from *network.Party, sources []netip.Addr, to *network.Party, kinds []trace.Packet) []situation {
	var out []situation
	for _, destinations := range holders(to) {
		for _, p := range kinds {
			var s situation
			for _, p.Src = range sources {
				for _, p.Dst = range destinations {
					p.SrcParty, p.DstParty = from.ID, to.ID
					s = append(s, p)
				}
			}
			out = append(out, s)
		}
	}
	return out
}

func kindsOf(t prove.Traffic, sourcePorts ...uint16) []trace.Packet {
	var out []trace.Packet
	for _, sourcePort := range sourcePorts {
		for port := uint16(1); port <= topPort+1; port++ {
			for _, protocol := range []network.Protocol{network.TCP, network.UDP} {
				if (t.Ports == nil || t.Ports[0].Contains(port)) && (t.Protocol == 0 || t.Protocol == protocol) {
					out = append(out, trace.Packet{Protocol: protocol, Port: port, SrcPort: sourcePort})
				}
			}
		}
		if t.Protocol == 0 && t.Ports == nil {
			out = append(out, trace.Packet{Protocol: network.ICMP, SrcPort: sourcePort})
		}
	}
	return out
}

func (w *world) follow(p trace.Packet, to *network.Party, replies bool) trace.Result {
	return trace.Follow(w.net, p, trace.Question{Replies: replies, Arrived: func(at trace.Packet) bool {
		return at.DstParty == to.ID && network.Holds(to.Addrs, at.Dst)
	}})
}

// arrives reports whether some packet from one host surely arrives, and whether any may.
func (w *world) arrives(from *network.Party, sources []netip.Addr, to *network.Party, t prove.Traffic) (surely, possibly bool) {
	kinds := kindsOf(t, 1024, 65535)
	all := situations(from, sources, w.door, kinds)
	if from.ID != to.ID || to.Many { // a host's connections to itself do not count
		all = append(all, situations(from, sources, to, kinds)...)
	}
	for _, s := range all {
		always := true
		for _, p := range s {
			r := w.follow(p, to, false)
			always, possibly = always && r.Surely, possibly || r.Possibly
		}
		surely = surely || always
	}
	return surely, possibly
}

func verdictOf(proved, violated bool) prove.Verdict {
	switch {
	case proved:
		return prove.Proved
	case violated:
		return prove.Violated
	}
	return prove.Unknown
}

func (w *world) unreachable(from, to *network.Party, t prove.Traffic) prove.Verdict {
	var surely, possibly bool
	for _, sources := range holders(from) {
		s, p := w.arrives(from, sources, to, t)
		surely, possibly = surely || s, possibly || p
	}
	return verdictOf(!possibly, surely)
}

func (w *world) reachable(from, to *network.Party, t prove.Traffic) prove.Verdict {
	proved, violated := true, false
	for _, sources := range holders(from) {
		for _, s := range situations(from, sources, to, kindsOf(t, 0)) {
			never := true
			for _, p := range s {
				for _, p.SrcPort = range []uint16{1024, 65535} {
					r := w.follow(p, to, true)
					if p := p; !to.Many {
						p.Dst, p.DstParty = w.door.Addrs[0].From(), w.door.ID
						byDoor := w.follow(p, to, true)
						r.Surely, r.Possibly = r.Surely || byDoor.Surely, r.Possibly || byDoor.Possibly
					}
					proved, never = proved && r.Surely, never && !r.Possibly
				}
			}
			violated = violated || never
		}
	}
	return verdictOf(proved, violated)
}

// pivots reports whether a chain of relays surely, and possibly, leads to the host.
func (w *world) pivots(from, to *network.Party, t prove.Traffic) (surely, possibly bool) {
	type foothold struct {
		party *network.Party
		addrs []netip.Addr
	}
	search := func(sure bool) bool {
		counts := func(surely, possibly bool) bool { return surely || possibly && !sure }
		var held []foothold
		for _, addrs := range holders(from) {
			held = append(held, foothold{from, addrs})
		}
		for i := 0; i < len(held); i++ {
			at := held[i]
			if counts(w.arrives(at.party, at.addrs, to, t)) {
				return true
			}
			for _, relay := range w.hosts {
				for _, addrs := range holders(relay) {
					one := *relay
					if relay.Many {
						one.Addrs = network.Only(addrs[0])
					}
					isHeld := slices.ContainsFunc(held, func(f foothold) bool { return f.addrs[0] == addrs[0] })
					if relay.Relays && !isHeld && counts(w.arrives(at.party, at.addrs, &one, prove.Traffic{})) {
						held = append(held, foothold{relay, addrs})
					}
				}
			}
		}
		return false
	}
	return search(true), search(false)
}
