package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// diagram is a Mermaid flowchart. Nodes get IDs of its own, and labels are
// escaped, so that no name in a plan becomes syntax.
type diagram struct {
	strings.Builder
	ids map[string]string
}

func (d *diagram) id(address string) string {
	if d.ids[address] == "" {
		d.ids[address] = fmt.Sprintf("n%d", len(d.ids))
	}
	return d.ids[address]
}

// label joins the lines that are not empty.
func label(lines ...string) string {
	var b strings.Builder
	for _, line := range slices.DeleteFunc(lines, func(l string) bool { return l == "" }) {
		if b.Len() > 0 {
			b.WriteString("<br/>")
		}
		for _, r := range Escape(line) {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-_/:", r) {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, "#%d;", r)
			}
		}
	}
	return `"` + b.String() + `"`
}

// Mermaid draws the networks with their subnets, the peerings between them, and
// the services with their private endpoints.
func (t *Topology) Mermaid() string {
	d := &diagram{ids: map[string]string{}}
	fmt.Fprintln(d, "flowchart LR")
	for _, n := range t.Networks {
		fmt.Fprintf(d, "  subgraph %s[%s]\n", d.id(n.Address), label(strings.Join(slices.DeleteFunc(
			append([]string{n.Address, n.Region}, n.CIDRs...), func(s string) bool { return s == "" }), ", ")))
		for _, s := range n.Subnets {
			fmt.Fprintf(d, "    %s[%s]\n", d.id(s.Address), label(s.Address, strings.Join(s.CIDRs, ", ")))
			for _, m := range s.Members {
				fmt.Fprintf(d, "    %s --- %s(%s)\n", d.id(s.Address), d.id(m.Address), label(m.Address, m.IP))
			}
		}
		fmt.Fprintln(d, "  end")
	}

	connected := map[[2]string]bool{}
	for _, p := range t.Peerings {
		switch {
		case p.State != "connected":
			fmt.Fprintf(d, "  %s -. %s .-> %s\n", d.id(p.From), label(p.State), d.id(p.To))
		case !connected[[2]string{p.To, p.From}]:
			connected[[2]string{p.From, p.To}] = true
			fmt.Fprintf(d, "  %s <--> %s\n", d.id(p.From), d.id(p.To))
		}
	}
	for _, s := range t.Services {
		fmt.Fprintf(d, "  %s[(%s)]\n", d.id(s.Address), label(s.Address, s.Region, "public endpoint "+s.PublicAccess))
		for _, endpoint := range s.PrivateEndpoints {
			fmt.Fprintf(d, "  %s --> %s\n", d.id(endpoint), d.id(s.Address))
		}
	}
	return d.String()
}
