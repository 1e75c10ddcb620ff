package design

import (
	"net/netip"
	"slices"
	"strings"
)

// Endpoints returns the names that claims may use, in order.
func (d *Design) Endpoints() []string {
	return slices.Concat(
		prefixed("network.", d.Networks), prefixed("private_endpoint.", d.PrivateEndpoints), prefixed("service.", d.Services),
		prefixed("subnet.", d.Subnets), prefixed("workload.", d.Workloads))
}

func prefixed[T any](prefix string, things map[string]T) []string {
	names := Names(things)
	for i := range names {
		names[i] = prefix + names[i]
	}
	return names
}

// Addresses returns what one end of a rule stands for, as an NSG spells it, or
// nil if it stands for nothing.
func (d *Design) Addresses(end string) []string {
	kind, name, _ := strings.Cut(end, ".")
	_, notPrefix := netip.ParsePrefix(end)
	_, notAddress := netip.ParseAddr(end)
	switch {
	case end == "*" || strings.EqualFold(end, "any"):
		return []string{"*"}
	case strings.EqualFold(end, "internet"):
		return []string{"Internet"}
	case notPrefix == nil || notAddress == nil:
		return []string{end}
	case kind == "network":
		return d.Networks[name].CIDRs
	case kind == "subnet" && d.Subnets[name].CIDR != "":
		return []string{d.Subnets[name].CIDR}
	case kind == "workload" && d.Workloads[name].IP != "":
		return []string{d.Workloads[name].IP}
	}
	return nil
}
