package prove_test

import (
	"math/rand/v2"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/prove"
)

// claimOf returns the claim that goes with a seed, from host 0 to host 1.
func claimOf(w *world, seed uint64) prove.Claim {
	c := prove.Claim{
		From: prove.Side{Members: []network.Member{{Party: w.hosts[0].ID}}},
		To:   prove.Side{Members: []network.Member{{Party: w.hosts[1].ID}}},
	}
	if port := uint16(seed % (topPort + 1)); port > 0 {
		c.Traffic = prove.Traffic{Protocol: network.TCP, Ports: []network.PortRange{{Lo: port, Hi: max(port, uint16(seed/4%4))}}}
	}
	return c
}

// decider decides one kind of claim in a world.
type decider func(*prove.Prover, prove.Claim) (prove.Result, error)

func pivoting(d decider) decider {
	return func(p *prove.Prover, c prove.Claim) (prove.Result, error) {
		c.Pivot = true
		return d(p, c)
	}
}

func resident(narrowed bool) decider {
	return func(p *prove.Prover, c prove.Claim) (prove.Result, error) {
		r := prove.Residency{Regions: []string{"home"}, From: &c.From, Pivot: c.Pivot}
		if narrowed {
			r.To = &c.To
		}
		return p.Resident(r)
	}
}

// decide runs the prover, and requires the evidence that its verdict calls for.
func decide(t *testing.T, d decider, w *world, seed uint64) prove.Verdict {
	t.Helper()
	r, err := d(prove.New(w.net), claimOf(w, seed))
	switch {
	case err != nil:
		t.Fatalf("seed %d: %v", seed, err)
	case r.Verdict == prove.Violated && len(r.Paths) == 0:
		t.Fatalf("seed %d: violated, with no counter-example", seed)
	case r.Verdict == prove.Unknown && len(r.Doubts) == 0:
		t.Fatalf("seed %d: unknown, with nothing named as missing", seed)
	}
	return r.Verdict
}

// tally keeps a property from holding because one verdict never comes up.
type tally [3]int

func (n tally) require(t *testing.T, least int) {
	t.Helper()
	for verdict, count := range n {
		if count < least {
			t.Errorf("only %d claims were %s", count, prove.Verdict(verdict))
		}
	}
}

func TestProverAgreesWithTracer(t *testing.T) {
	for name, kind := range map[string]struct {
		prover decider
		oracle func(w *world, from, to *network.Party, t prove.Traffic) prove.Verdict
	}{
		"unreachable": {(*prove.Prover).Unreachable, (*world).unreachable},
		"reachable":   {(*prove.Prover).Reachable, (*world).reachable},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seen tally
			for seed := range seeds(2000) {
				w := newWorld(seed, nil)
				got, want := decide(t, kind.prover, w, seed), kind.oracle(w, w.hosts[0], w.hosts[1], claimOf(w, seed).Traffic)
				if got != want {
					t.Fatalf("seed %d: the prover says %s, and the tracer %s", seed, got, want)
				}
				seen[got]++
			}
			seen.require(t, 100)
		})
	}
}

func TestPivotAgreesWithTracer(t *testing.T) {
	t.Parallel()
	var seen tally
	relayed := 0
	for seed := range seeds(600) {
		w := newWorld(seed, nil)
		got := decide(t, pivoting((*prove.Prover).Unreachable), w, seed)
		surely, possibly := w.pivots(w.hosts[0], w.hosts[1], claimOf(w, seed).Traffic)
		if want := verdictOf(!possibly, surely); got != want {
			t.Fatalf("seed %d: the prover says %s, and the tracer %s", seed, got, want)
		}
		if seen[got]++; got == prove.Violated && decide(t, (*prove.Prover).Unreachable, w, seed) == prove.Proved {
			relayed++
		}
	}
	if seen.require(t, 20); relayed < 20 {
		t.Errorf("only %d counter-examples needed a relay", relayed)
	}
}

func TestFillingInUnknownsNeverContradictsAVerdict(t *testing.T) {
	for name, d := range map[string]decider{
		"unreachable":          (*prove.Prover).Unreachable,
		"unreachable by pivot": pivoting((*prove.Prover).Unreachable),
		"reachable":            (*prove.Prover).Reachable,
		"reachable by pivot":   pivoting((*prove.Prover).Reachable),
		"resident":             resident(false),
		"resident by pivot":    pivoting(resident(false)),
		"resident to":          resident(true),
		"resident to by pivot": pivoting(resident(true)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seen tally
			for seed := range seeds(500) {
				open := decide(t, d, newWorld(seed, nil), seed)
				seen[open]++
				for filling := range uint64(3) {
					filled := decide(t, d, newWorld(seed, rand.New(rand.NewPCG(seed, filling))), seed)
					if open != prove.Unknown && filled != open {
						t.Fatalf("seed %d: %s, but %s with filling %d", seed, open, filled, filling)
					}
				}
			}
			seen.require(t, 15)
		})
	}
}
