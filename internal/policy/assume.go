package policy

import (
	"fmt"
	"net/netip"
)

func (p *parser) assume(name string, b *body) {
	a := Assume{
		Name:     name,
		Holds:    single(b, "holds", true, boolean),
		Address:  single(b, "address", "", text),
		Prefixes: list(b, "prefixes", prefix),
		Reason:   single(b, "reason", "", text),
		Pos:      posOf(b.header),
	}
	p.unique(b, identity{kind: "assumption", name: name, address: a.Address}, "merge the two, or give each its own address")
	if !a.Holds && b.has("prefixes") {
		b.add(b.at("prefixes"), `prefixes mean nothing when the assumption does not hold; remove them or "holds = false"`)
	}
	p.policy.Assumptions = append(p.policy.Assumptions, a)
}

// prefix refuses host bits: either the address or the length is a slip, and a proof would rest on the guess.
var prefix = textAs(func(s string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(s); err == nil && addr.Zone() == "" {
		return netip.PrefixFrom(addr, addr.BitLen()), nil
	}
	p, err := netip.ParsePrefix(s)
	switch {
	case err != nil:
		return p, fmt.Errorf(`%q is not an address range; write one such as "172.20.0.0/16"`, s)
	case p != p.Masked():
		return p, fmt.Errorf("%q does not start at the beginning of its range; did you mean %q?", s, p.Masked())
	}
	return p, nil
})
