package prove

import (
	"slices"

	"go4.org/netipx"

	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/packet"
)

// relayObjective is every host from which an intruder could go on.
func (p *Prover) relayObjective() *objective {
	if p.relays == nil {
		var ends []end
		for _, party := range p.net.Parties() {
			if party.Relays {
				ends = append(ends, whole(party))
			}
		}
		o := p.objective(ends, Traffic{}.packets())
		// Relays are read off the flood's arrivals, where a door would have turned
		// a packet that no client can send into one that looks real.
		var ids []network.PartyID
		for _, door := range p.doors(ends) {
			ids = append(ids, door.party.ID)
		}
		doors := parties(packet.DstParty, ids...)
		o.coarse = o.coarse.Minus(doors).Union(o.dial.may.Intersect(doors))
		p.relays = o
	}
	return p.relays
}

// endsAt turns the destinations of some packets into sources.
func (p *Prover) endsAt(packets packet.Set) []end {
	packets = packets.Keep(packet.DstAddr, packet.DstParty)
	var out []end
	for _, party := range p.partiesIn(packets, network.Dst) {
		e := whole(party)
		if party.Many {
			var addrs []netipx.IPRange
			for _, r := range e.packets(network.Dst).Intersect(packets).Values(packet.DstAddr) {
				addrs = append(addrs, netipx.IPRangeFrom(r.Lo.Address(), r.Hi.Address()))
			}
			e.addrs = addrs
		}
		out = append(out, e)
	}
	return out
}

// withSiblings adds the other addresses of the hosts: whoever holds a machine
// connects from any of its interfaces, and in either address family.
func (p *Prover) withSiblings(relays []end) []end {
	out := slices.Clip(relays)
	for _, e := range relays {
		for _, id := range e.party.Siblings {
			out = append(out, whole(p.net.Party(id)))
		}
		if e.party.Many {
			for _, family := range [][]netipx.IPRange{network.AllIPv4, network.AllIPv6} {
				other := whole(e.party)
				if other.addrs = network.Common(other.addrs, family); other.addrs != nil && !network.Overlap(e.addrs, family) {
					out = append(out, other)
				}
			}
		}
	}
	return out
}

// possibleRelays returns the sources with every host that may be reached from
// them in any number of connections, and the flood that found those.
func (p *Prover) possibleRelays(from []end) ([]end, *flood) {
	o, f := p.relayObjective(), p.flood(false)
	all := slices.Clone(from)
	seen := packetsOf(from, network.Dst).may
	for frontier, done := from, 0; len(frontier) > 0; {
		f.send(frontier, o.coarse)
		arrivals := make([]packet.Set, 0, len(f.delivered)-done)
		for _, d := range f.delivered[done:] {
			arrivals = append(arrivals, d.Keep(destinationFields...).Intersect(o.goal.may))
		}
		done = len(f.delivered)
		frontier = p.withSiblings(p.endsAt(packet.UnionOf(arrivals...).Minus(seen)))
		seen = seen.Union(packetsOf(frontier, network.Dst).may)
		all = append(all, frontier...)
	}
	return all, f
}

// advance is a search, one connection at a time, for the hosts that are surely
// reached. Going in rounds makes the first chain that it finds a shortest one.
type advance struct {
	prover  *Prover
	replies bool
	// fromEvery requires the first connection to work from every address of the source.
	fromEvery bool

	frontier []end
	seen     packet.Set
	rounds   []round
}

// round is the connections that reached one frontier from the one before.
type round struct {
	attempt   *attempt
	witnesses packet.Set
	reached   []end
	// throughDoors holds the legs whose destination is not the address dialled.
	throughDoors []leg
}

func (p *Prover) advance(from []end, replies bool) *advance {
	from = slices.DeleteFunc(slices.Clone(from), func(e end) bool { return e.doubt != nil })
	return &advance{prover: p, replies: replies, frontier: from, seen: packetsOf(from, network.Dst).may}
}

// step moves the frontier on by one connection, and reports whether it is not empty.
func (s *advance) step() (bool, error) {
	p, o := s.prover, s.prover.relayObjective()
	r := round{attempt: p.charted(s.frontier, o, s.replies)}
	r.witnesses = r.attempt.witnesses()
	if s.fromEvery && len(s.rounds) == 0 {
		r.witnesses = forAll(r.witnesses, packet.SrcAddr, r.attempt.sent.sure)
	}
	reached := r.witnesses.Keep(destinationFields...).Intersect(o.goal.sure)

	// What lies behind a door is found by asking for each party in turn.
	for _, door := range p.partiesIn(r.witnesses.Minus(o.goal.may), network.Dst) {
		legs, err := s.behind(door, r.witnesses)
		if err != nil {
			return false, err
		}
		for _, l := range legs {
			reached = reached.Union(l.arrival(p).packets(network.Dst))
		}
		r.throughDoors = append(r.throughDoors, legs...)
	}

	r.reached = p.endsAt(reached.Minus(s.seen))
	s.frontier = p.withSiblings(r.reached)
	s.seen = s.seen.Union(packetsOf(s.frontier, network.Dst).may)
	s.rounds = append(s.rounds, r)
	return len(s.frontier) > 0, nil
}

// behind returns a leg to each host that the door surely leads to.
func (s *advance) behind(door *network.Party, witnesses packet.Set) ([]leg, error) {
	p := s.prover
	var legs []leg
	for _, id := range door.LeadsTo {
		if !p.net.Party(id).Relays {
			continue
		}
		a := p.attempt(s.frontier, p.objectiveBy([]end{whole(door)}, []end{whole(p.net.Party(id))}, Traffic{}.packets()), s.replies)
		for left := a.witnesses().Intersect(witnesses); !left.Empty(); {
			l, err := a.replay(left)
			if err != nil {
				return nil, err
			}
			legs = append(legs, l)
			// Other ports may lead to other hosts of the same subnet.
			there := p.attempt(s.frontier, p.objectiveBy([]end{whole(door)}, []end{l.arrival(p)}, Traffic{}.packets()), s.replies)
			if there.witnesses().Intersect(left).Empty() {
				legs = legs[:len(legs)-1] // the address that it arrives at is not certain
			}
			left = left.Minus(there.arrives.may)
		}
	}
	return legs, nil
}

// chain returns the legs from a source that end with the given one, whose own
// source joined the frontier in the given round, counted from 1.
func (s *advance) chain(last leg, rounds int) ([]leg, error) {
	p := s.prover
	legs := []leg{last}
	for _, r := range slices.Backward(s.rounds[:rounds]) {
		sender := whole(p.net.Party(legs[0].sent.SrcParty))
		if sender.party.Many {
			sender.addrs = network.Only(legs[0].sent.Src)
		}
		l, err := r.legTo(sender.packets(network.Dst), packetsOf(p.withSiblings([]end{sender}), network.Dst).may)
		if err != nil {
			return nil, err
		}
		legs = slices.Insert(legs, 0, l)
	}
	return legs, nil
}

// legTo returns a leg of the round to the first of the hosts that it reached.
func (r round) legTo(hosts ...packet.Set) (leg, error) {
	p := r.attempt.prover
	for _, host := range hosts {
		if direct := r.witnesses.Intersect(host); !direct.Empty() {
			return r.attempt.replay(direct)
		}
		for _, l := range r.throughDoors {
			if l.arrival(p).packets(network.Dst).Overlaps(host) {
				return l, nil
			}
		}
	}
	return leg{}, ErrDisagreement
}

// isolateFromRelays is isolate in pivot mode, given that no source surely
// meets the objective by itself.
func (p *Prover) isolateFromRelays(from []end, o *objective) (Result, error) {
	possible, spread := p.possibleRelays(from)
	final := p.sift(possible, o)
	if final.arrives.may.Empty() {
		r := final.proof()
		r.Assumptions = append(r.Assumptions, spread.assumptions(p.relayObjective().concerns)...)
		return r, nil
	}

	search := p.advance(from, false)
	legs, err := search.until(o)
	if err != nil || legs != nil {
		return p.violation(o, legs...), err
	}
	return undecided(p.chainDoubts(final, possible, search.seen)), nil
}

// until advances until a frontier surely meets the objective, and returns the
// chain of connections, or nil if none does.
func (s *advance) until(o *objective) ([]leg, error) {
	for {
		if more, err := s.step(); err != nil || !more {
			return nil, err
		}
		a := s.prover.charted(s.frontier, o, s.replies)
		if witnesses := a.witnesses(); !witnesses.Empty() {
			last, err := a.replay(witnesses)
			if err != nil {
				return nil, err
			}
			return s.chain(last, len(s.rounds))
		}
	}
}

// chainDoubts gathers the doubts of the last connection, and of those that may
// lead to its sources, back to the hosts that are surely reached. Among many
// relays it stops at the first connection that has any.
func (p *Prover) chainDoubts(a *attempt, relays []end, settled packet.Set) []*network.Doubt {
	var doubts []*network.Doubt
	nearest := a.prover.partiesIn(a.arrives.may, network.Src)[0].Evidence
	for {
		doubts = append(doubts, a.doubts(packet.All())...)
		senders := a.arrives.may.Keep(sourceFields...)
		var open []end
		for _, e := range a.from {
			if host := e.packets(network.Dst); senders.Overlaps(e.packets(network.Src)) && !host.Minus(settled).Empty() {
				open = append(open, e)
			}
		}
		if open == nil && doubts == nil {
			return []*network.Doubt{{
				Address: nearest.Address, Origin: nearest.Origin,
				Detail: "may be part of a chain of relays, though no one chain works for every address that its hosts may get",
			}}
		} else if open == nil || len(doubts) > 0 && len(relays) > manySources {
			return doubts
		}
		open = p.withSiblings(open)
		settled = settled.Union(packetsOf(open, network.Dst).may)
		a = p.sift(relays, p.objective(open, Traffic{}.packets()))
	}
}
