package network

import "go4.org/netipx"

// Stage is one decision on a packet's way. The first rule that matches decides,
// and a packet that matches none is dropped. A rule that only may match is one
// possibility, and the rules after it are the others.
type Stage struct {
	// Hop, if set, is shown on every path that enters the stage.
	Hop *Evidence
	// Place, if set, is where the packet is while in the stage.
	Place *Place
	// Shortcuts are ways from here to the cloud's own services, which claims
	// about the internet leave out and must mention.
	Shortcuts []Evidence

	// Uncharted marks a stage that stands for whatever may happen once the plans
	// no longer tell. The doubt that leads there is the one worth reporting, and
	// those further on are not.
	Uncharted bool

	// Build makes the rules on first use. That lets stages refer to each other
	// in cycles, and spares a claim the parts of the estate that it never meets.
	Build func() []Rule
	rules []Rule
}

// Fixed returns a stage with these rules.
func Fixed(rules ...Rule) *Stage { return &Stage{rules: rules} }

// Lazy returns a stage whose rules are made on first use.
func Lazy(build func() []Rule) *Stage { return &Stage{Build: build} }

// Rules returns the stage's rules in order.
func (s *Stage) Rules() []Rule {
	if s.Build != nil {
		s.rules, s.Build = s.Build(), nil
	}
	return s.rules
}

// Action is what a rule does. A forgotten one drops.
type Action uint8

// The actions.
const (
	Drop Action = iota
	// Forward hands the packet to Rule.Next.
	Forward
	// Deliver ends the way at the packet's destination party.
	Deliver
	// Return ends the way of a reply, which has got back where it must.
	Return
)

// Rule is one case of a stage.
type Rule struct {
	When    *Match // nil matches every packet
	Action  Action
	Next    *Stage
	Rewrite *Rewrite // applied before Next

	// Reply, if set, is where replies leave from a stateful hop or a
	// destination. They must end in Return for the connection to work. Reply
	// stages see the request as it was before Rewrite, so they route by its
	// source, and its Via names the stateful hop that they must get back to.
	Reply *Stage

	Evidence *Evidence
	// Assumes names the assumptions that this decision rests on.
	Assumes []string
	// Trusts names assumptions that matter only to a verdict that the packet arrives.
	Trusts []string
}

// To returns a rule that forwards what matches.
func To(when *Match, next *Stage, why *Evidence) Rule {
	return Rule{When: when, Action: Forward, Next: next, Evidence: why}
}

// Block returns a rule that drops what matches.
func Block(when *Match, why *Evidence) Rule { return Rule{When: when, Evidence: why} }

// Rewrite is an address translation. Where it offers several values the packet
// gets one of them, and which one is not known.
type Rewrite struct {
	// Src also gives the packet a new ephemeral source port.
	Src, Dst *Holder
	Ports    []PortRange
	// Via is recorded as the last stateful hop if SetVia is true.
	Via    PartyID
	SetVia bool
	// Doubt says why the result is not known, for when that decides a claim.
	Doubt *Doubt
}

// Holder is one of Parties at one of Addrs. Nil Parties means any party.
type Holder struct {
	Parties []PartyID
	Addrs   []netipx.IPRange
}

// As returns the holder for a party's own address.
func As(p *Party) *Holder { return &Holder{Parties: []PartyID{p.ID}, Addrs: p.Addrs} }
