package provider

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planproof/terraform-provider-planproof/internal/check"
	"github.com/planproof/terraform-provider-planproof/internal/design"
	"github.com/planproof/terraform-provider-planproof/internal/policy"
	"github.com/planproof/terraform-provider-planproof/internal/report"
)

// claimAttribute is an input of a claim. Data sources and the resource have
// schema types of their own, and are built from one list.
type claimAttribute struct {
	name, description string
	list              bool
}

var claimAttributes = []claimAttribute{
	{"from", `The sources: endpoints of the topology, «tag:KEY=VALUE», resource IDs, IP addresses or CIDRs, or «internet».`, true},
	{"to", `The destinations, written like «from» or as «fqdn:NAME». In a residency claim, only paths to them count.`, true},
	{"protocol", `«tcp», «udp», «icmp» or «any». It defaults to «any» for «unreachable», and otherwise to «tcp».`, false},
	{"ports", `Ports and ranges, such as «[443, "6000-6010"]». They default to all for «unreachable», and to its own for a service.`, true},
	{"mode", `«routed», the default, follows one connection. «pivot» lets each host that is reached open new ones.`, false},
	{"regions", `Where traffic and data must stay.`, true},
	{"data", `The resources whose data must stay in «regions».`, true},
	{"allow_fqdns", `Names on the internet that a residency claim excepts. «*» may begin one.`, true},
	{"if_absent", `«skip» gives the verdict «skipped» when an endpoint matches nothing. By default that is an error.`, false},
}

// readClaim reads a claim's attributes. ok is false if it has a mistake, or if
// part of it is not known yet.
func readClaim(raw tftypes.Value, name string, expect policy.Expect, diags *diag.Diagnostics) (c policy.Claim, ok bool) {
	config := configuration(raw, diags)
	// An attribute that is unknown as a whole may turn out to be null.
	known, shapeKnown := true, true
	get := func(attribute string) value {
		v := config.get(attribute)
		if !v.null() {
			known, shapeKnown = known && v.raw.IsFullyKnown(), shapeKnown && v.raw.IsKnown()
		}
		return v
	}
	list := func(attribute string) []string {
		v := get(attribute)
		if !v.given() {
			return nil
		}
		// A null reads as "", which no attribute takes, so it is reported like any bad element.
		return convert(v.elements(), value.text)
	}
	text := func(attribute string) *string {
		if v := get(attribute); v.given() {
			return new(v.text())
		}
		return nil
	}
	fields := policy.Fields{
		Name: name, Expect: text("expect"), Protocol: text("protocol"), Mode: text("mode"), Level: text("level"), IfAbsent: text("if_absent"),
		From: list("from"), To: list("to"), Data: list("data"),
		Ports: list("ports"), Regions: list("regions"), AllowFQDNs: list("allow_fqdns"),
	}
	if expect != "" {
		fields.Expect = new(string(expect))
	}

	c, mistakes := fields.Claim(policy.Pos{})
	for _, mistake := range mistakes {
		v := config.get(mistake.Attribute)
		if mistake.Index >= 0 {
			v = v.elements()[mistake.Index]
		}
		switch {
		case mistake.Index >= 0 && v.null():
			v.fail("%s%s: a value is required here, not null", about(name), mistake.Attribute)
		case mistake.Index >= 0 && !v.given(), mistake.Together && !shapeKnown:
			// What is unknown cannot be wrong yet, and may decide what else belongs.
		default:
			v.fail("%s%v", about(name), mistake)
		}
	}
	return c, mistakes == nil && known
}

func about(name string) string {
	if name == "" {
		return ""
	}
	return "claim \"" + name + "\": "
}

// prove decides a claim in a topology. ok is false if either has a mistake.
func (p *planproof) prove(topology string, c policy.Claim, diags *diag.Diagnostics) (a report.Assertion, ok bool) {
	var mistakes error
	if err := p.models.with(topology, func(m *check.Model) { a, mistakes = m.Prove(c) }); err != nil {
		invalid(diags, design.Path{{Name: "topology"}}, about(c.Name)+err.Error())
		return a, false
	}
	all := []error{mistakes}
	if joined, isJoined := mistakes.(interface{ Unwrap() []error }); isJoined {
		all = joined.Unwrap()
	}
	for _, err := range all {
		if mistake, isMistake := errors.AsType[*check.ClaimError](err); isMistake {
			at := design.Path{{Name: mistake.Attribute}}
			ends := map[string][]policy.Endpoint{"from": c.From, "to": c.To, "data": c.Data}[mistake.Attribute]
			if i := slices.IndexFunc(ends, func(e policy.Endpoint) bool { return e.Text == mistake.Endpoint }); i >= 0 {
				at = at.Index(i)
			}
			invalid(diags, at, mistake.Error())
		} else if err != nil {
			diags.AddError("The claim could not be decided", sentence(err.Error()))
		}
	}
	return a, mistakes == nil
}
