package prove

import (
	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/packet"
)

// Shadowed reports for each rule of a list whether it surely never decides a
// packet, because the rules before it take all that it may match.
func (p *Prover) Shadowed(list network.RuleList) []bool {
	left := Traffic{}.packets().Intersect(fresh)
	if !list.IPv6 {
		left = left.Intersect(addresses(packet.DstAddr, network.AllIPv4))
	}
	all := left
	shadowed := make([]bool, len(list.Rules))
	for i, rule := range list.Rules {
		when := p.compile(rule.When)
		// A rule that matches nothing in the model, such as one for health
		// probes, is not hidden by anything.
		shadowed[i] = when.may.Overlaps(all) && !when.may.Overlaps(left)
		left = left.Minus(when.sure)
	}
	return shadowed
}
