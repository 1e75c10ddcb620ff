// Package rules finds flaws in an estate that no claim has to ask about.
package rules

import (
	"cmp"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/prove"
)

// Network returns the flaws in how a network is put together, in order.
func Network(net *network.Network, prover *prove.Prover) []network.Finding {
	findings := append(net.Catalogue.Findings(), shadowedRules(net, prover)...)
	order := func(a, b network.Finding) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b network.Finding) bool { return order(a, b) == 0 })
}

// shadowedRules reports the rules that are hidden wherever their filter is used.
func shadowedRules(net *network.Network, prover *prove.Prover) []network.Finding {
	live := map[*network.Evidence]bool{}
	for _, list := range net.Catalogue.RuleLists() {
		for i, shadowed := range prover.Shadowed(list) {
			if author := list.Rules[i].Author; author != nil {
				live[author] = live[author] || !shadowed
			}
		}
	}
	var out []network.Finding
	for author, isLive := range live {
		if !isLive {
			out = append(out, network.Finding{
				Rule: network.ShadowedRule, Address: author.Address, Origin: author.Origin,
				Message: author.Detail + " can never match, since earlier rules take all its traffic: remove it, or move it ahead of them",
			})
		}
	}
	return out
}
