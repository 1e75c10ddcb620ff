package prove

import (
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/packet"
)

// attempt is the outcome of one connection from each source to an objective.
type attempt struct {
	prover    *Prover
	from      []end
	objective *objective
	flood     *flood

	// solution is nil if the forward pass showed that nothing arrives. Then
	// sent and arrives are empty too, since nothing needs them.
	solution *solution
	// sent holds what the sources send, and arrives the part that succeeds.
	sent, arrives bounds
}

func (p *Prover) attempt(from []end, o *objective, replies bool) *attempt {
	return p.attemptWith(p.flood(replies), from, o)
}

func (p *Prover) attemptWith(f *flood, from []end, o *objective) *attempt {
	a := &attempt{prover: p, from: from, objective: o, flood: f}
	a.flood.send(from, o.coarse)
	if !a.promising() {
		return a
	}
	a.solution = (&solution{flood: a.flood, goal: o.goal}).solve()
	if o.regions != nil {
		a.solution = (&solution{flood: a.flood, goal: o.internet, regions: o.regions, afterwards: a.solution}).solve()
	}
	a.sent = o.dial.intersect(exactly(fresh)).intersect(packetsOf(from, network.Src))
	if !o.selfCounts {
		a.sent = a.sent.minus(exactly(selfConnections(from, o.ends)))
	}
	a.arrives = a.solution.atSources().intersect(a.sent)
	return a
}

func (a *attempt) promising() bool {
	o := a.objective
	if o.regions != nil && !slices.ContainsFunc(a.flood.visits, func(v *visit) bool { return o.regions.excludes(v.stage.Place) != no }) {
		return a.flood.delivers(o.internet.may)
	}
	return a.flood.delivers(o.goal.may)
}

// witnesses returns the packets that arrive whatever the unknowns turn out to be.
func (a *attempt) witnesses() packet.Set {
	return a.prover.certain(a.arrives.sure, a.sent.sure, network.Src, network.Dst)
}

// doubts says why it is open whether the packets arrive.
func (a *attempt) doubts(within packet.Set) []*network.Doubt {
	open := a.arrives.may.Intersect(within)
	if open.Empty() {
		return nil
	}
	out := slices.Concat(a.solution.blame(open), a.prover.blameEnds(a.arrives.may.Intersect(open.Free(packet.SrcAddr, packet.DstAddr)), a.sent.may))
	if !a.arrives.exact() {
		out = append(out, a.prover.blameEnds(a.arrives.sure.Intersect(open.Free(packet.SrcAddr, packet.DstAddr)), a.sent.sure)...)
	}
	for _, e := range a.from {
		if e.doubt != nil && open.Overlaps(e.packets(network.Src)) {
			out = append(out, e.doubt)
		}
	}
	for _, e := range a.objective.named {
		if to := e.packets(network.Dst); e.doubt != nil && (open.Overlaps(to) || a.flood.delivers(to)) {
			out = append(out, e.doubt)
		}
	}
	return out
}

// proof returns the evidence that nothing arrives.
func (a *attempt) proof() Result {
	o := a.objective
	r := Result{Verdict: Proved, BlockedBy: a.flood.blockers(o.concerns), Assumptions: a.flood.assumptions(o.concerns)}
	if slices.ContainsFunc(o.ends, func(e end) bool { return slices.Contains(a.prover.net.Internet, e.party.ID) }) {
		r.Notes = a.flood.shortcuts()
	}
	return r
}
