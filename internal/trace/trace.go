// Package trace follows one concrete packet through a network.
//
// It shares the model with the prover and none of the set algebra. Every
// counter-example is replayed here before it is reported, and the path that a
// user reads is the one found here.
package trace

import (
	"net/netip"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// Packet is the first packet of a connection.
type Packet struct {
	Src, Dst           netip.Addr
	SrcParty, DstParty network.PartyID
	Protocol           network.Protocol
	SrcPort, Port      uint16
	Name               string // the host name that the client dialled, if any
	Via                network.PartyID
}

// Question says what counts as success.
type Question struct {
	// Arrived reports whether a delivered packet is where it should be.
	Arrived func(Packet) bool
	// Replies requires that replies get back too.
	Replies bool
}

// Step is one decision on the way.
type Step struct {
	Stage *network.Stage
	Rule  *network.Rule // nil if no rule matched, or the packet has looped
	// Packet is as the stage received it.
	Packet Packet
	// Reply is set on the steps of a reply that does not get back.
	Reply bool
}

// Result is the fate of a packet under every value of the unknowns.
type Result struct {
	Surely, Possibly bool
	// Steps is one way to success if there is any, or else one way to fail.
	Steps []Step
	// Loops is set if Steps end where the packet has been before.
	Loops bool
}

// state is a packet at a stage.
type state struct {
	stage   *network.Stage
	packet  Packet
	options []option

	surely, possibly bool
	best             int // the option by which it possibly succeeds
}

// option is one thing that may happen at a state.
type option struct {
	rule        *network.Rule
	next, reply *state
	succeeds    bool // for options without a next state
}

type key struct {
	stage  *network.Stage
	packet Packet
}

type tracer struct {
	net      *network.Network
	question Question
	index    map[key]*state
	states   []*state
}

// Follow sends the packet from its source party.
func Follow(net *network.Network, p Packet, q Question) Result {
	t := &tracer{net: net, question: q, index: map[key]*state{}}
	first := t.state(net.Party(p.SrcParty).Start, p)
	for i := 0; i < len(t.states); i++ { //nolint:intrange // the loop appends to the list
		t.expand(t.states[i])
	}
	// Success spreads backwards from the ends, so a loop never succeeds.
	for changed := true; changed; {
		changed = false
		for _, s := range slices.Backward(t.states) {
			changed = s.settle() || changed
		}
	}
	result := Result{Surely: first.surely, Possibly: first.possibly}
	result.Steps, result.Loops = walk(first)
	return result
}

func (t *tracer) state(stage *network.Stage, p Packet) *state {
	s := t.index[key{stage, p}]
	if s == nil {
		s = &state{stage: stage, packet: p}
		t.index[key{stage, p}] = s
		t.states = append(t.states, s)
	}
	return s
}

func (t *tracer) expand(s *state) {
	rules := s.stage.Rules()
	for i := range rules {
		rule := &rules[i]
		verdict := matches(rule.When, s.packet)
		if verdict == no {
			continue
		}
		o := option{rule: rule}
		if t.question.Replies && rule.Reply != nil {
			o.reply = t.state(rule.Reply, s.packet)
		}
		if rule.Action == network.Forward {
			for _, p := range t.rewritten(rule.Rewrite, s.packet) {
				o.next = t.state(rule.Next, p)
				s.options = append(s.options, o)
			}
		} else {
			o.succeeds = rule.Action == network.Return || rule.Action == network.Deliver && t.question.Arrived(s.packet)
			s.options = append(s.options, o)
		}
		if verdict == yes {
			return
		}
	}
	s.options = append(s.options, option{})
}

func (o option) outcome() (surely, possibly bool) {
	surely, possibly = o.succeeds, o.succeeds
	if o.next != nil {
		surely, possibly = o.next.surely, o.next.possibly
	}
	if o.reply != nil {
		surely, possibly = surely && o.reply.surely, possibly && o.reply.possibly
	}
	return surely, possibly
}

// settle updates the state from its options and reports whether it changed.
func (s *state) settle() bool {
	wasSurely, wasPossibly := s.surely, s.possibly
	always := true
	for i, o := range s.options {
		surely, possibly := o.outcome()
		always = always && surely
		if possibly && !s.possibly {
			s.possibly, s.best = true, i
		}
	}
	if s.surely = always; always && !wasSurely {
		s.best = len(s.options) - 1 // any will do, and the last rests on no doubt
	}
	return s.surely != wasSurely || s.possibly != wasPossibly
}

func walk(s *state) (steps []Step, loops bool) {
	seen := map[*state]bool{}
	var failedReply *state
	inReply := false
	for !seen[s] {
		seen[s] = true
		o := s.options[len(s.options)-1]
		if s.possibly {
			o = s.options[s.best]
		}
		steps = append(steps, Step{Stage: s.stage, Rule: o.rule, Packet: s.packet, Reply: inReply})
		if o.reply != nil && !o.reply.possibly {
			failedReply = o.reply
		}
		switch {
		case o.next != nil:
			s = o.next
		case o.succeeds && failedReply != nil:
			s, failedReply, inReply = failedReply, nil, true
		default:
			return steps, false
		}
	}
	return append(steps, Step{Stage: s.stage, Packet: s.packet, Reply: inReply}), true
}
