package trace

import (
	"net/netip"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// samples is how many values of an unknown translation are followed. The prover
// covers them all; a replay only has to agree on those that it tries.
const samples = 4

// rewritten returns packets that the translation may turn p into.
func (t *tracer) rewritten(rw *network.Rewrite, p Packet) []Packet {
	if rw == nil {
		return []Packet{p}
	}
	if rw.SetVia {
		p.Via = rw.Via
	}
	out := []Packet{p}
	if rw.Src != nil {
		out = vary(out, t.parties(rw.Src), func(p *Packet, id network.PartyID) { p.SrcParty = id })
		out = vary(out, addresses(rw.Src), func(p *Packet, a netip.Addr) { p.Src = a })
		out = vary(out, ports(network.Ephemeral), func(p *Packet, n uint16) { p.SrcPort = n })
	}
	if rw.Dst != nil {
		out = vary(out, t.parties(rw.Dst), func(p *Packet, id network.PartyID) { p.DstParty = id })
		out = vary(out, addresses(rw.Dst), func(p *Packet, a netip.Addr) { p.Dst = a })
	}
	if rw.Ports != nil {
		out = vary(out, ports(rw.Ports...), func(p *Packet, n uint16) { p.Port = n })
	}
	return out
}

func vary[T any](packets []Packet, values []T, set func(*Packet, T)) []Packet {
	out := make([]Packet, 0, len(packets)*len(values))
	for _, p := range packets {
		for _, v := range values {
			set(&p, v)
			out = append(out, p)
		}
	}
	return out
}

func (t *tracer) parties(h *network.Holder) []network.PartyID {
	ids := h.Parties
	if ids == nil {
		all := t.net.Parties()
		for _, p := range all[:min(len(all), samples)] {
			ids = append(ids, p.ID)
		}
	}
	return ids[:min(len(ids), samples)]
}

func addresses(h *network.Holder) []netip.Addr {
	var out []netip.Addr
	for _, r := range h.Addrs {
		for a := r.From(); r.Contains(a) && len(out) < samples; a = a.Next() {
			out = append(out, a)
		}
	}
	return out
}

// ports returns the edges of the ranges.
func ports(ranges ...network.PortRange) []uint16 {
	var out []uint16
	for _, r := range ranges[:min(len(ranges), samples)] {
		out = append(out, r.Hi, r.Lo)
	}
	return slices.Compact(out)
}
