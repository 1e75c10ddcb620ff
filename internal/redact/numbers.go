package redact

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go4.org/netipx"
)

// numbers holds the secrets that are addresses or ports. A counter-example picks
// a value from inside a range, which would give the range away.
type numbers struct {
	ranges []netipx.IPRange
	ports  []uint16
}

// addNumbers records a secret if it is of these kinds, and returns the ports at its edges.
func (n *numbers) addNumbers(secret string) (edges []string) {
	if r, ok := parseRange(secret); ok {
		if prefix, isPrefix := r.Prefix(); !isPrefix || prefix.Bits() > 0 {
			n.ranges = append(n.ranges, r)
		}
		return nil
	}
	var ports []uint16
	for edge := range strings.SplitSeq(secret, "-") {
		port, err := strconv.ParseUint(edge, 10, 16)
		if err != nil || len(ports) == 2 {
			return nil
		}
		ports, edges = append(ports, uint16(port)), append(edges, edge)
	}
	n.ports = append(n.ports, ports...)
	return edges
}

func parseRange(text string) (netipx.IPRange, bool) {
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return netipx.RangeOfPrefix(prefix), true
	}
	if addr, err := netip.ParseAddr(text); err == nil {
		return netipx.IPRangeFrom(addr, addr), true
	}
	r, err := netipx.ParseIPRange(text)
	return r, err == nil
}

var addressOrPrefix = regexp.MustCompile(`(?:\b\d{1,3}(?:\.\d{1,3}){3}\b|[0-9a-fA-F]{0,4}(?::[0-9a-fA-F]{0,4}){2,7})(?:/\d{1,3}\b)?`)

// addressesIn finds the addresses inside a secret range, and the prefixes that
// share an edge with one. Other prefixes are someone's own, unmarked values.
func (n *numbers) addressesIn(text string) [][]int {
	if n.ranges == nil {
		return nil
	}
	return slices.DeleteFunc(addressOrPrefix.FindAllStringIndex(text, -1), func(span []int) bool {
		found, ok := parseRange(text[span[0]:span[1]])
		return !ok || !slices.ContainsFunc(n.ranges, func(secret netipx.IPRange) bool {
			return secret.Contains(found.From()) && secret.Contains(found.To()) &&
				(found.From() == found.To() || found.From() == secret.From() || found.To() == secret.To())
		})
	})
}

// HidesPort reports whether a port is a secret, or an edge of one.
func (r *Redactor) HidesPort(port uint16) bool { return slices.Contains(r.ports, port) }
