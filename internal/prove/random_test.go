package prove_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"

	"go4.org/netipx"

	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// world is a random network that is small enough to try every packet in: four
// hosts of two addresses each, a door, and a tangle of stages with loops,
// translations and unknowns.
type world struct {
	net    *network.Network
	hosts  []*network.Party
	door   *network.Party
	stages []*network.Stage

	rng *rand.Rand
	// fill, if set, chooses a value for every unknown. It draws nothing from
	// rng, so one seed gives the same network with and without it.
	fill   *rand.Rand
	doubts int
}

const (
	hostCount = 4
	// Rules tell ports apart up to topPort, and source ports at sourceSplit.
	topPort     = 3
	sourceSplit = 2000
)

func address(i int) netip.Addr { return netip.AddrFrom4([4]byte{10, 0, 0, byte(i)}) }

func span(lo, hi int) []netipx.IPRange {
	return []netipx.IPRange{netipx.IPRangeFrom(address(lo), address(hi))}
}

func newWorld(seed uint64, fill *rand.Rand) *world {
	w := &world{net: network.New(), rng: rand.New(rand.NewPCG(seed, 0)), fill: fill}
	for i := range hostCount {
		host := w.net.Add(&network.Party{
			Kind: network.Host, Addrs: span(2*i, 2*i+1), Relays: w.rng.IntN(4) > 0,
			Evidence: network.Evidence{Address: fmt.Sprint("host", i)}, Unplaced: w.doubt(),
		})
		switch kind := w.rng.IntN(3); {
		case kind == 0:
			host.Many = true
		case kind == 1:
			host.Addrs = span(2*i, 2*i)
		case fill != nil:
			host.Addrs = network.Only(address(2*i + fill.IntN(2)))
		}
		w.hosts = append(w.hosts, host)
	}
	w.door = w.net.Add(&network.Party{Kind: network.Door, Addrs: span(2*hostCount, 2*hostCount), Evidence: network.Evidence{Address: "door"}})
	for _, host := range w.hosts {
		w.door.LeadsTo = append(w.door.LeadsTo, host.ID)
	}

	for range 3 + w.rng.IntN(5) {
		w.stages = append(w.stages, &network.Stage{Place: w.place()})
	}
	for i, stage := range w.stages {
		rules := make([]network.Rule, 1+w.rng.IntN(4))
		if w.rng.IntN(20) == 0 {
			rules = make([]network.Rule, 40) // long enough to be searched as a tree
		}
		for j := range rules {
			rules[j] = w.rule(i, len(rules) > 4)
		}
		if w.rng.IntN(2) == 0 {
			rules[len(rules)-1] = network.Rule{Action: network.Deliver}
		}
		stage.Build = func() []network.Rule { return rules }
	}
	for _, host := range w.hosts {
		host.Start = w.stages[w.rng.IntN(len(w.stages))]
	}
	return w
}

func (w *world) doubt() *network.Doubt {
	w.doubts++
	return &network.Doubt{Address: fmt.Sprint("doubt", w.doubts), Detail: "is not known"}
}

func (w *world) place() *network.Place {
	place := &network.Place{Address: "place", Region: "home"}
	switch w.rng.IntN(6) {
	case 0:
		place.Region = "abroad"
	case 1:
		if doubt := w.doubt(); w.fill == nil {
			place.Region, place.Doubt = "", doubt
		} else if w.fill.IntN(2) == 0 {
			place.Region = "abroad"
		}
	}
	return place
}

func (w *world) rule(stage int, narrow bool) network.Rule {
	rule := network.Rule{When: w.match(2), Evidence: &network.Evidence{Address: fmt.Sprint("stage", stage)}}
	if narrow {
		rule.When = network.AllOf(rule.When, w.test(w.rng), w.test(w.rng))
	}
	switch action := w.rng.IntN(10); {
	case action < 3:
		return rule
	case action < 5:
		rule.Action = network.Deliver
	default:
		rule.Action, rule.Next = network.Forward, w.stages[w.rng.IntN(len(w.stages))]
		w.translate(&rule)
	}
	if w.rng.IntN(4) == 0 {
		rule.Reply = network.Fixed(network.Rule{When: network.AnyOf(w.match(1), w.match(1)), Action: network.Return})
	}
	return rule
}

func (w *world) translate(rule *network.Rule) {
	host := w.hosts[w.rng.IntN(hostCount)]
	holder := network.As(host)
	if host.Many && w.fill != nil {
		holder.Addrs = network.Only(addressesOf(host)[w.fill.IntN(2)])
	}
	switch w.rng.IntN(6) {
	case 0:
		rule.Rewrite = &network.Rewrite{Src: holder, Via: host.ID, SetVia: true, Doubt: w.doubt()}
	case 1:
		rule.When = network.AllOf(rule.When, network.Is(network.Dst, w.door.ID))
		rule.Rewrite = &network.Rewrite{Dst: holder, Ports: []network.PortRange{network.Port(uint16(1 + w.rng.IntN(topPort)))}, Doubt: w.doubt()}
	}
}

func (w *world) match(depth int) *network.Match {
	switch kind := w.rng.IntN(12); {
	case depth > 0 && kind < 2:
		return network.AllOf(w.match(depth-1), w.match(depth-1))
	case depth > 0 && kind < 4:
		return network.AnyOf(w.match(depth-1), w.match(depth-1))
	case depth > 0 && kind < 5:
		return network.Not(w.match(depth - 1))
	case kind < 11:
		return w.test(w.rng)
	}
	doubt := w.doubt()
	if w.fill == nil {
		return network.Maybe(doubt)
	}
	return []*network.Match{nil, network.Never, w.test(w.fill)}[w.fill.IntN(3)]
}

// test returns a condition on one field.
func (w *world) test(rng *rand.Rand) *network.Match {
	side, host := network.Side(rng.IntN(2)), w.hosts[rng.IntN(hostCount)]
	switch rng.IntN(12) {
	case 0, 1, 2:
		return network.Is(side, host.ID, w.hosts[rng.IntN(hostCount)].ID)
	case 3, 4:
		lo := 1 + rng.IntN(topPort)
		return network.Ports(network.Dst, network.PortRange{Lo: uint16(lo), Hi: uint16(lo + rng.IntN(topPort-lo+1))})
	case 5:
		return network.Protocols(network.TCP)
	case 6:
		return []*network.Match{network.Via(host.ID), network.Ports(network.Src, network.PortRange{Lo: 1024, Hi: sourceSplit})}[rng.IntN(2)]
	}
	lo := rng.IntN(2*hostCount + 1)
	return network.Addr(side, span(lo, lo+rng.IntN(2*hostCount+1-lo))...)
}

func addressesOf(party *network.Party) []netip.Addr {
	var out []netip.Addr
	for a := party.Addrs[0].From(); party.Addrs[0].Contains(a); a = a.Next() {
		out = append(out, a)
	}
	return out
}
