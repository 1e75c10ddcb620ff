package design

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/policy"
)

// Step is one step of the path to an attribute: a name or key, or if Name is
// empty, an index.
type Step struct {
	Name  string
	Index int
}

// Path leads from the design to one of its attributes.
type Path []Step

// Attr returns the path to an attribute or a map's element.
func (p Path) Attr(name string) Path { return append(slices.Clip(p), Step{Name: name}) }

// Index returns the path to a list's element.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i}) }

func (p Path) String() string {
	var b strings.Builder
	for _, step := range p {
		if step.Name == "" {
			fmt.Fprintf(&b, "[%d]", step.Index)
		} else {
			b.WriteString("." + step.Name)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// Mistake is one thing wrong with a design.
type Mistake struct {
	Path    Path
	Message string
}

type validator struct {
	*Design
	mistakes []Mistake
	// hosts gives the service that has a name, and addresses the workload that has an address.
	hosts     map[string]string
	addresses map[address]string
}

type address struct {
	network string
	ip      netip.Addr
}

// Validate returns every mistake. What Azure would accept is none, however
// unwise: overlapping ranges and one-way peerings are findings.
func (d *Design) Validate() []Mistake {
	v := &validator{Design: d, hosts: map[string]string{}, addresses: map[address]string{}}
	each(v, "networks", d.Networks, v.network)
	each(v, "subnets", d.Subnets, v.subnet)
	each(v, "services", d.Services, v.service)
	each(v, "workloads", d.Workloads, v.workload)
	each(v, "private_endpoints", d.PrivateEndpoints, v.privateEndpoint)
	for i, p := range d.Peerings {
		at := Path{}.Attr("peerings").Index(i)
		refer(v, at.Attr("from"), "network", p.From, d.Networks)
		refer(v, at.Attr("to"), "network", p.To, d.Networks)
		if p.From == p.To {
			v.add(at.Attr("to"), "%q cannot be peered with itself", p.To)
		} else if slices.ContainsFunc(d.Peerings[:i], func(q Peering) bool { return q.From == p.From && q.To == p.To }) {
			v.add(at, "the peering from %q to %q is given twice; remove one", p.From, p.To)
		}
	}
	return v.mistakes
}

// Names returns a map's keys in order.
func Names[T any](things map[string]T) []string { return slices.Sorted(maps.Keys(things)) }

func each[T any](v *validator, attribute string, things map[string]T, check func(at Path, name string, thing T)) {
	for _, name := range Names(things) {
		at := Path{}.Attr(attribute)
		if name == "" || strings.ContainsAny(name, `*[]":`) || strings.TrimSpace(name) != name {
			v.add(at, "%q cannot be a name, since claims could not spell it; use letters, digits, - and _", name)
			continue
		}
		check(at.Attr(name), name, things[name])
	}
}

func (v *validator) add(at Path, format string, args ...any) {
	v.mistakes = append(v.mistakes, Mistake{at, fmt.Sprintf(format, args...)})
}

func refer[T any](v *validator, at Path, kind, name string, things map[string]T) (T, bool) {
	thing, ok := things[name]
	if near := policy.Suggest(name, Names(things)); !ok && len(near) > 0 {
		v.add(at, "there is no %s %q; did you mean %q?", kind, name, near[0])
	} else if !ok {
		v.add(at, "there is no %s %q; declare it, or name one that is declared", kind, name)
	}
	return thing, ok
}

func (v *validator) prefix(at Path, text string) (netip.Prefix, bool) {
	prefix, err := netip.ParsePrefix(text)
	switch {
	case err != nil || prefix.Addr().Is4In6():
		v.add(at, "%q is not a CIDR; write one such as \"10.0.0.0/16\"", text)
	case prefix != prefix.Masked():
		v.add(at, "%q has host bits set; did you mean %q?", text, prefix.Masked())
	default:
		return prefix, true
	}
	return prefix, false
}

func (v *validator) region(at Path, text string) {
	if _, err := policy.ParseRegion(text); err != nil {
		v.add(at, "%q is not a region; write one such as \"uaenorth\"", text)
	}
}

func (v *validator) network(at Path, _ string, n Network) {
	v.region(at.Attr("region"), n.Region)
	if len(n.CIDRs) == 0 {
		v.add(at.Attr("cidrs"), "a network needs at least one range")
	}
	for i, cidr := range n.CIDRs {
		v.prefix(at.Attr("cidrs").Index(i), cidr)
	}
}

func (v *validator) subnet(at Path, _ string, s Subnet) {
	n, hasNetwork := refer(v, at.Attr("network"), "network", s.Network, v.Networks)
	if own, ok := v.prefix(at.Attr("cidr"), s.CIDR); ok && hasNetwork && !slices.ContainsFunc(n.CIDRs, func(cidr string) bool {
		space, err := netip.ParsePrefix(cidr)
		return err != nil || space.Bits() <= own.Bits() && space.Contains(own.Addr())
	}) {
		v.add(at.Attr("cidr"), "%q is outside the network %q, which has %s", s.CIDR, s.Network, strings.Join(n.CIDRs, ", "))
	}
	for i, name := range s.Egress.FQDNs {
		if _, err := policy.ParseFQDN(name); err != nil {
			v.add(at.Attr("egress").Attr("fqdns").Index(i), "%v", err)
		} else if _, err := netip.ParseAddr(name); err == nil {
			v.add(at.Attr("egress").Attr("fqdns").Index(i), "%q is an address, not a host name; allow addresses with internet = true and rules", name)
		}
	}
	for i, r := range s.Routes {
		v.route(at.Attr("routes").Index(i), r, s.Routes[:i])
	}
	for i, r := range s.Rules {
		v.rule(at.Attr("rules").Index(i), r, s.Rules[:i])
	}
}

func (v *validator) route(at Path, r Route, earlier []Route) {
	if prefix, ok := v.prefix(at.Attr("prefix"), r.Prefix); ok && slices.ContainsFunc(earlier, func(e Route) bool {
		other, _ := netip.ParsePrefix(e.Prefix)
		return other == prefix
	}) {
		v.add(at.Attr("prefix"), "%q has two routes; remove one", r.Prefix)
	}
	if name, ok := strings.CutPrefix(r.NextHop, "workload."); ok {
		if _, declared := v.Workloads[name]; !declared {
			v.add(at.Attr("next_hop"), "%q is not declared%s", r.NextHop, v.near(r.NextHop))
		}
	} else if !strings.EqualFold(r.NextHop, NoHop) {
		v.add(at.Attr("next_hop"), "%q is not a next hop; write \"workload.NAME\" or \"none\"", r.NextHop)
	}
}

func (v *validator) near(endpoint string) string {
	if near := policy.Suggest(endpoint, v.Endpoints()); len(near) > 0 {
		return fmt.Sprintf("; did you mean %q?", near[0])
	}
	return ""
}

func (v *validator) rule(at Path, r Rule, earlier []Rule) {
	keyword := func(attribute, value string, options ...string) {
		if !slices.Contains(options, strings.ToLower(value)) {
			v.add(at.Attr(attribute), "%q is not one of %s", value, strings.Join(slices.DeleteFunc(options, func(o string) bool { return o == "" }), ", "))
		}
	}
	keyword("direction", r.Direction, "inbound", "outbound")
	keyword("action", r.Action, "allow", "deny")
	keyword("protocol", r.Protocol, "", "tcp", "udp", "icmp", "any", "*")
	if r.Priority < 100 || r.Priority > 4096 {
		v.add(at.Attr("priority"), "%d is not a priority; they run from 100 to 4096", r.Priority)
	}
	for _, e := range earlier {
		if e.Priority == r.Priority && strings.EqualFold(e.Direction, r.Direction) {
			v.add(at.Attr("priority"), "%q and %q both have the priority %d; give each its own", e.Name, r.Name, r.Priority)
		}
		if e.Name == r.Name {
			v.add(at.Attr("name"), "two rules are named %q; give each its own name", r.Name)
		}
	}
	for i, port := range r.Ports {
		if _, err := policy.ParsePorts(port); err != nil && port != "*" {
			v.add(at.Attr("ports").Index(i), "%v", err)
		}
	}
	if len(r.Ports) > 0 && strings.EqualFold(r.Protocol, "icmp") {
		v.add(at.Attr("ports"), "icmp has no ports; remove them")
	}
	for i, ends := range [][]string{r.Sources, r.Destinations} {
		for j, end := range ends {
			if v.Addresses(end) == nil {
				v.add(at.Attr([]string{"sources", "destinations"}[i]).Index(j),
					"%q is not \"*\", \"internet\", a CIDR, or a declared network, subnet or workload with an ip%s", end, v.near(end))
			}
		}
	}
}

func (v *validator) service(at Path, name string, s Service) {
	v.region(at.Attr("region"), s.Region)
	if s.FQDN == "" {
		return
	}
	host, err := policy.ParseFQDN(s.FQDN)
	if _, notAddress := netip.ParseAddr(host); err != nil || notAddress == nil || strings.Contains(host, "*") {
		v.add(at.Attr("fqdn"), "%q is not a host name; write one such as \"llm.example.com\"", s.FQDN)
		return
	}
	if other, taken := v.hosts[host]; taken {
		v.add(at.Attr("fqdn"), "%q is the name of the service %q too", s.FQDN, other)
	}
	v.hosts[host] = name
}

func (v *validator) workload(at Path, name string, w Workload) {
	s, hasSubnet := refer(v, at.Attr("subnet"), "subnet", w.Subnet, v.Subnets)
	if w.IP == "" {
		return
	}
	ip, err := netip.ParseAddr(w.IP)
	if err != nil {
		v.add(at.Attr("ip"), "%q is not an IP address", w.IP)
		return
	}
	if cidr, err := netip.ParsePrefix(s.CIDR); hasSubnet && err == nil && !cidr.Contains(ip) {
		v.add(at.Attr("ip"), "%q is outside the subnet %q, which has %s", w.IP, w.Subnet, s.CIDR)
	}
	if other, taken := v.addresses[address{s.Network, ip}]; taken && hasSubnet {
		v.add(at.Attr("ip"), "the workloads %q and %q both have the address %q; give each its own", other, name, w.IP)
	}
	v.addresses[address{s.Network, ip}] = name
}

func (v *validator) privateEndpoint(at Path, _ string, pe PrivateEndpoint) {
	refer(v, at.Attr("subnet"), "subnet", pe.Subnet, v.Subnets)
	refer(v, at.Attr("service"), "service", pe.Service, v.Services)
	for i, name := range pe.DNSNetworks {
		refer(v, at.Attr("dns_networks").Index(i), "network", name, v.Networks)
	}
}
