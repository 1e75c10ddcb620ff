package azure

import (
	"cmp"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// asg is an application security group.
type asg struct {
	object
	members []asgMember
}

type asgMember struct {
	party *network.Party
	vnet  *vnet
	doubt *network.Doubt
}

func (r *reader) readASGs() {
	for _, res := range r.each("application_security_group") {
		r.asgs.add(&asg{object: managed(res, "name")})
	}
}

// joinASGs makes a party a member of the groups whose IDs are given.
func (r *reader) joinASGs(party *network.Party, v *vnet, doubt *network.Doubt, ids ...estate.Node) {
	for _, id := range ids {
		c := r.asgs.resolve(id)
		for _, group := range r.asgs.candidates(c) {
			group.members = append(group.members, asgMember{party, v, cmp.Or(doubt, c.doubt)})
		}
	}
}

// matchASG matches the members of a group, for an NSG in the network (AZ-15).
func (r *reader) matchASG(c choice[*asg], side network.Side, v *vnet) *network.Match {
	if c.wild {
		return network.AllOf(network.Not(r.world.public[side]), network.Maybe(c.doubt))
	}
	var each []*network.Match
	for _, group := range c.options {
		var local, remote []network.PartyID
		var matches []*network.Match
		for _, m := range group.members {
			switch {
			case m.doubt != nil:
				matches = append(matches, network.AllOf(network.Is(side, m.party.ID), network.Maybe(m.doubt)))
			case m.vnet == v:
				local = append(local, m.party.ID)
			default:
				remote = append(remote, m.party.ID)
			}
		}
		matches = append(matches, network.Is(side, local...))
		if remote != nil {
			doubt := group.doubt("has members in another network than the rule, where it may or may not match them")
			matches = append(matches, network.AllOf(network.Is(side, remote...), r.unconfirmed(asgsSpanPeerings, doubt, nil)))
		}
		if group.opaque() != nil {
			matches = append(matches, network.AllOf(network.Not(r.world.public[side]), network.Maybe(group.opaque())))
		}
		each = append(each, network.AnyOf(matches...))
	}
	return c.matchOne(each)
}
