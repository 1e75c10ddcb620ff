package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// claim reads what assert and residency blocks share.
func (p *parser) claim(name string, b *body) Claim {
	p.unique(b, identity{kind: "claim", name: name}, "give each claim its own name")
	return Claim{
		Name:         name,
		From:         endpoints(b, "from"),
		To:           endpoints(b, "to"),
		Protocol:     Any,
		Mode:         single(b, "mode", Routed, textAs(ParseMode)),
		Level:        single(b, "level", LevelError, keyword(LevelError, LevelWarning)),
		SkipIfAbsent: single(b, "if_absent", "error", keyword("error", "skip")) == "skip",
		Pos:          posOf(b.header),
	}
}

func (p *parser) assert(name string, b *body) {
	b.require(`"unreachable"`, "expect")
	b.require(`"azurerm_subnet.app"`, "from")
	b.require(`"internet"`, "to")

	expect := single(b, "expect", Unreachable, keyword(Reachable, Unreachable, Private))
	c := p.claim(name, b)
	if c.Expect = expect; expect != Unreachable {
		c.Protocol = TCP
	}
	c.Protocol = single(b, "protocol", c.Protocol, textAs(ParseProtocol))
	c.Ports = slices.Concat(list(b, "ports", ports)...)
	if c.Protocol == ICMP && b.has("ports") {
		b.add(b.at("ports"), `icmp has no ports; remove them, or use the protocol "tcp" or "udp"`)
	}
	p.policy.Claims = append(p.policy.Claims, c)
}

func (p *parser) residency(name string, b *body) {
	b.require(`["uaenorth"]`, "regions")
	b.require(`"azurerm_subnet.app"`, "from", "data")

	c := p.claim(name, b)
	c.Expect = Resident
	c.Data = endpoints(b, "data")
	c.Regions = list(b, "regions", textAs(ParseRegion))
	c.AllowFQDNs = list(b, "allow_fqdns", textAs(ParseFQDN))
	for _, attr := range []string{"to", "allow_fqdns"} {
		if b.has(attr) && !b.has("from") {
			b.add(b.at(attr), `%s is about traffic, and without "from" none is checked; add "from", or remove %[1]q`, attr)
		}
	}
	p.policy.Claims = append(p.policy.Claims, c)
}

func endpoints(b *body, name string) []Endpoint {
	var all []Endpoint
	for _, item := range b.items(name) {
		if s, ok := readLiteral(b, name, item, text); ok {
			all = append(all, Endpoint{Text: s, Pos: posOf(item.Range())})
		}
	}
	return all
}

func ports(v cty.Value) ([]PortRange, error) {
	if v.Type() == cty.String {
		return ParsePorts(v.AsString())
	}
	if n, ok := wholeNumber(v); ok {
		return ParsePorts(strconv.FormatInt(n, 10))
	}
	return nil, errors.New(`this is not a port; write a number from 0 to 65535 or a range such as "6000-6010"`)
}

var regionPattern = regexp.MustCompile(`^[a-z0-9-]+$`)

// ParseRegion makes one name of "UAE North" and "uaenorth", as Azure does.
func ParseRegion(s string) (string, error) {
	name := strings.ToLower(strings.Join(strings.Fields(s), ""))
	if !regionPattern.MatchString(name) {
		return "", fmt.Errorf(`%q is not a region; write each one in full as its own item, such as ["uaenorth", "UAE Central"]`, s)
	}
	return name, nil
}

var fqdnPattern = regexp.MustCompile(`^(\*|(\*\.?)?[a-z0-9_-]+(\.[a-z0-9_-]+)*)$`)

// ParseFQDN reads a host name, which may begin with *.
func ParseFQDN(s string) (string, error) {
	name := strings.TrimSuffix(strings.ToLower(s), ".")
	if !fqdnPattern.MatchString(name) {
		return "", fmt.Errorf(`%q is not a host name; write one with no scheme, port or path and a * only in front, such as "*.example.com"`, s)
	}
	return name, nil
}
