package policy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Mode says how far a claim follows traffic.
type Mode string

// Routed follows one connection. Pivot also lets each host reached open a new one.
const (
	Routed Mode = "routed"
	Pivot  Mode = "pivot"
)

// ParseMode reads a mode in any letter case.
func ParseMode(text string) (Mode, error) { return oneOf(Routed, Pivot)(text) }

// Protocol is the protocol that a claim is about.
type Protocol string

// The protocols.
const (
	TCP  Protocol = "tcp"
	UDP  Protocol = "udp"
	ICMP Protocol = "icmp"
	Any  Protocol = "any"
)

// ParseProtocol reads a protocol in any letter case, since the clouds write "Tcp".
func ParseProtocol(text string) (Protocol, error) { return oneOf(TCP, UDP, ICMP, Any)(text) }

// A PortRange includes both bounds, and Lo is never above Hi.
type PortRange struct{ Lo, Hi uint16 }

func (r PortRange) String() string {
	if r.Lo == r.Hi {
		return strconv.Itoa(int(r.Lo))
	}
	return fmt.Sprintf("%d-%d", r.Lo, r.Hi)
}

// ParsePorts reads a list such as "443,6000-6010", which must not be empty.
func ParsePorts(list string) ([]PortRange, error) {
	var ranges []PortRange
	for item := range strings.SplitSeq(list, ",") {
		r, err := parsePortRange(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, r)
	}
	return ranges, nil
}

func parsePortRange(text string) (PortRange, error) {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	lo, errLo := strconv.ParseUint(strings.TrimSpace(first), 10, 16)
	hi, errHi := strconv.ParseUint(strings.TrimSpace(last), 10, 16)
	switch err := errors.Join(errLo, errHi); {
	case text == "*":
		return PortRange{}, errors.New(`"*" is not a port; write "0-65535" for all of them`)
	case errors.Is(err, strconv.ErrSyntax):
		return PortRange{}, fmt.Errorf(`%q is not a port; write a number such as 443 or a range such as "6000-6010"`, text)
	case err != nil:
		return PortRange{}, fmt.Errorf("%s is out of range; ports go from 0 to 65535", text)
	case lo > hi:
		return PortRange{}, fmt.Errorf(`the range %q is reversed; write "%d-%d"`, text, hi, lo)
	}
	return PortRange{Lo: uint16(lo), Hi: uint16(hi)}, nil
}
