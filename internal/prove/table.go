package prove

import (
	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/packet"
)

// table is a stage's rules as sets, with a last rule that drops the rest.
type table struct {
	rules []compiledRule
	root  *span
}

type compiledRule struct {
	*network.Rule
	when        condition
	translation *translation
}

// span is a run of rules. Long runs are halved, and know what each half
// matches, so that a route table with many peers is not searched rule by rule.
type span struct {
	lo, hi      int
	left, right *span
	leftMatches bounds
}

const shortSpan = 16

var dropTheRest network.Rule

func (p *Prover) table(stage *network.Stage) *table {
	if t := p.tables[stage]; t != nil {
		return t
	}
	rules := stage.Rules()
	t := &table{rules: make([]compiledRule, 0, len(rules)+1)}
	for i := range rules {
		t.rules = append(t.rules, compiledRule{&rules[i], p.compile(rules[i].When), translationOf(rules[i].Rewrite)})
	}
	t.rules = append(t.rules, compiledRule{Rule: &dropTheRest, when: p.compile(nil)})
	t.root, _ = t.span(0, len(t.rules), false)
	p.tables[stage] = t
	return t
}

// span builds the run from lo to hi and, if asked, finds what it matches.
func (t *table) span(lo, hi int, summarise bool) (*span, bounds) {
	s := &span{lo: lo, hi: hi}
	var parts []bounds
	if hi-lo > shortSpan {
		var rightMatches bounds
		s.left, s.leftMatches = t.span(lo, (lo+hi)/2, true)
		s.right, rightMatches = t.span((lo+hi)/2, hi, summarise)
		parts = []bounds{s.leftMatches, rightMatches}
	} else if summarise {
		for _, rule := range t.rules[lo:hi] {
			parts = append(parts, rule.when.bounds)
		}
	}
	if !summarise {
		return s, bounds{}
	}
	return s, unionOf(parts)
}

// split calls take with each rule and the packets for which it may be the first
// to match.
func (t *table) split(s *span, in packet.Set, take func(rule int, hit packet.Set)) {
	if s.left != nil {
		if part := in.Intersect(s.leftMatches.may); !part.Empty() {
			t.split(s.left, part, take)
			in = in.Minus(s.leftMatches.sure)
		}
		if !in.Empty() {
			t.split(s.right, in, take)
		}
		return
	}
	for i := s.lo; i < s.hi && !in.Empty(); i++ {
		when := t.rules[i].when
		if hit := in.Intersect(when.may); !hit.Empty() {
			take(i, hit)
			if hit == in && when.exact() {
				return
			}
			in = in.Minus(when.sure)
		}
	}
}
