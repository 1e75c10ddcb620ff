package prove_test

import (
	"fmt"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/prove"
)

// Among many sources only a few are tried first, and the one that matters must
// be found wherever it stands.
func TestOneSourceAmongManyDecides(t *testing.T) {
	const sources = 40
	for odd := range sources {
		for _, want := range []prove.Verdict{prove.Proved, prove.Violated, prove.Unknown} {
			net := network.New()
			host := func(i int) *network.Party {
				return net.Add(&network.Party{Kind: network.Host, Addrs: span(i, i), Evidence: network.Evidence{Address: fmt.Sprint("host", i)}})
			}
			target := host(sources)
			claim := prove.Claim{To: prove.Side{Members: []network.Member{{Party: target.ID}}}}
			var from []*network.Party
			for i := range sources {
				from = append(from, host(i))
				claim.From.Members = append(claim.From.Members, network.Member{Party: from[i].ID})
			}
			admit := func(in prove.Verdict) network.Rule {
				if in != want {
					return network.Rule{When: network.Never}
				}
				return network.Rule{When: network.Is(network.Src, from[odd].ID), Action: network.Deliver}
			}
			uncharted := network.Fixed(admit(prove.Unknown))
			uncharted.Uncharted = true
			start := network.Fixed(admit(prove.Violated), network.To(network.Maybe(&network.Doubt{Address: "route"}), uncharted, nil))
			for _, party := range from {
				party.Start = start
			}

			got, err := prove.New(net).Unreachable(claim)
			if err != nil || got.Verdict != want {
				t.Fatalf("source %d: %s (%v), want %s", odd, got.Verdict, err, want)
			}
			if want == prove.Unknown && (len(got.Doubts) != 1 || got.Doubts[0].Address != "route") {
				t.Fatalf("source %d: blames %v, want the route", odd, got.Doubts)
			}
		}
	}
}
