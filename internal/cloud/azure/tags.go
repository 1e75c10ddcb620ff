package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// tagIndex holds the service tags that rules name.
//
// What a tag contains is not in any plan (AZ-20), so each gets a party: some
// address of the internet that is in the tag, and in no narrower one.
type tagIndex struct {
	names   []string
	parties map[string]network.PartyID
	matches map[tagMatch]*network.Match
}

type tagMatch struct {
	name string
	side network.Side
	// possible picks the parties that only may be in the tag.
	possible bool
}

const azureCloud = "azurecloud"

// platformTags hold only the platform's own addresses, which no claim names (AZ-19, AZ-21).
var platformTags = []string{"azureloadbalancer", "azureplatformdns", "azureplatformimds", "azureplatformlkm"}

// distinctTags each hold one service and are part of AzureCloud. A service
// whose own tag is known is in none of the others.
var distinctTags = []string{
	"storage", "sql", "azurekeyvault", "azurecosmosdb", "azurecontainerregistry", "servicebus", "eventhub",
	"cognitiveservicesmanagement", "appservice",
}

// unrelatedTags hold none of the services that a plan can create.
var unrelatedTags = []string{
	"azureactivedirectory", "azuremonitor", "azureresourcemanager", "gatewaymanager", "microsoftcontainerregistry",
	"azurefrontdoor", "azuretrafficmanager", "apimanagement", "appservicemanagement", "azurebackup", "azuresiterecovery",
	"azureupdatedelivery", "azuredevops", "azuredatabricks", "batchnodemanagement", "guestandhybridmanagement",
	"azuremachinelearning", "sqlmanagement", "actiongroup", "applicationinsightsavailability",
}

// declareTag makes sure that the tag has its party, and returns its usual name.
func (r *reader) declareTag(text string) string {
	tag := NormalRegion(text)
	if _, ok := r.tags.parties[tag]; ok || tag == "virtualnetwork" || tag == "internet" || slices.Contains(platformTags, tag) {
		return tag
	}
	party := r.outsider("an address in the service tag "+tag+", which any customer may hold", network.PublicIPv4)
	r.net.Internet = append(r.net.Internet, party.ID)
	r.tags.names, r.tags.parties[tag] = append(r.tags.names, tag), party.ID
	return tag
}

// splitTag separates a tag's region, if it has one, from its service.
func splitTag(tag string) (service, region string) {
	service, region, _ = strings.Cut(tag, ".")
	if service == "azurefrontdoor" {
		return service, "" // its suffixes are not regions
	}
	return service, region
}

// matchTag matches the addresses in a service tag other than VirtualNetwork.
func (r *reader) matchTag(tag tagEntry, side network.Side) *network.Match {
	switch {
	case tag.name == "internet":
		return r.world.public[side] // AZ-18
	case slices.Contains(platformTags, tag.name):
		return network.Never
	}
	doubt := doubtAt(tag.node, "is a service tag, whose addresses no plan shows")
	unlisted := r.unconfirmed(outsideServiceTags, doubt, network.Never)
	sure, possible := r.tagMembers(tag.name, side)
	return network.AnyOf(sure, network.AllOf(possible, unlisted))
}

// tagMembers matches the parties that are in the tag, and those that may be.
func (r *reader) tagMembers(tag string, side network.Side) (sure, possible *network.Match) {
	if m, ok := r.tags.matches[tagMatch{tag, side, false}]; ok {
		return m, r.tags.matches[tagMatch{tag, side, true}]
	}
	want, wantRegion := splitTag(tag)
	var in []network.PartyID
	perhapsIn := slices.Clone(r.world.unlisted)
	sort := func(party network.PartyID, isService flag, region string, regionKnown bool) {
		switch {
		case !isService.on || wantRegion != "" && regionKnown && region != wantRegion:
		case isService.surely() && (wantRegion == "" || regionKnown):
			in = append(in, party)
		default:
			perhapsIn = append(perhapsIn, party)
		}
	}
	yes, unknown := flag{on: true}, perhaps(network.Beyond)

	for _, name := range r.tags.names {
		service, region := splitTag(name)
		is := flag{on: name == tag || service == want && (region != "" || tag == want)}
		if want == azureCloud && service != azureCloud {
			if is = unknown; slices.Contains(distinctTags, service) {
				is = yes
			}
		}
		sort(r.tags.parties[name], is, region, true)
	}
	for _, svc := range r.services.all {
		is := unknown
		switch {
		case want == azureCloud || want == svc.kind.tag:
			is = yes
		case slices.Contains(unrelatedTags, want) && svc.kind.arm != "" || slices.Contains(distinctTags, want) && svc.kind.arm != "":
			is = flag{}
		}
		for _, f := range svc.faces {
			if f.Public != network.Nobody {
				sort(f.Public, is, svc.region.Region, svc.region.Doubt == nil)
			}
		}
	}
	for _, party := range r.world.ownPublic {
		is := flag{on: want == azureCloud}
		if want == "appservice" && party.Kind == network.SourceOnly {
			is = unknown
		}
		sort(party.ID, is, party.Place.Region, party.Place.Doubt == nil)
	}

	sure, possible = network.Is(side, in...), network.Is(side, perhapsIn...)
	r.tags.matches[tagMatch{tag, side, false}], r.tags.matches[tagMatch{tag, side, true}] = sure, possible
	return sure, possible
}

// tagUse is one reading of the VirtualNetwork tag.
type tagUse struct {
	side network.Side
	deny bool
}

// virtualNetworkTag matches the VirtualNetwork tag as one subnet has it (AZ-16).
func (r *reader) virtualNetworkTag(s *subnet, use tagUse) *network.Match {
	if m, ok := s.tag[use]; ok {
		return m
	}
	var each []*network.Match
	variants := s.table.variants()
	for _, v := range variants {
		each = append(each, r.routedPrefixes(s, v.value, use))
	}
	routed := each[0]
	if len(each) > 1 {
		routed = oneOf(each, variants[0].doubt)
	}
	m := network.AnyOf(s.vnet.joined(use.side), routed)
	if s.tag == nil {
		s.tag = map[tagUse]*network.Match{}
	}
	s.tag[use] = m
	return m
}

// joined matches the network and the peers that it has access to (AZ-35).
func (v *vnet) joined(side network.Side) *network.Match {
	if v.withPeers[side] == nil {
		matches := []*network.Match{v.holds(side)}
		for _, p := range v.peerings {
			matches = append(matches, network.AllOf(p.remote.holds(side), p.connected.and(p.access).match()))
		}
		if v.strayPeering != nil {
			matches = append(matches, network.AllOf(network.Not(network.Addr(side, network.PublicIPv4...)), network.Maybe(v.strayPeering)))
		}
		if v.rerouted != nil {
			matches = append(matches, network.Maybe(v.rerouted))
		}
		v.withPeers[side] = network.AnyOf(matches...)
	}
	return v.withPeers[side]
}

// routedPrefixes matches what a route table and the gateways add to the tag (AZ-17, AZ-98).
func (r *reader) routedPrefixes(s *subnet, t *routeTable, use tagUse) *network.Match {
	var matches []*network.Match
	propagates := flag{on: true}
	if t != nil {
		propagates = t.propagates
		if t.more != nil || t.opaque() != nil {
			matches = append(matches, network.Maybe(cmp.Or(t.more, t.opaque())))
		}
		for _, rt := range t.routes {
			m := network.AllOf(r.matchAddresses(rt.prefix, use.side, nil), network.Maybe(rt.doubt))
			if rt.leadsOut().on || len(rt.prefix.tags) > 0 || use.deny && rt.length == 0 {
				doubt := doubtAt(rt.node, "is a route whose prefix may or may not be part of the VirtualNetwork tag")
				m = network.AllOf(m, r.unconfirmed(routesWidenTag, doubt, nil, t.address))
			}
			matches = append(matches, m)
		}
	}
	for _, g := range r.gatewaysOf(s.vnet) {
		matches = append(matches, network.AllOf(propagates.match(), g.learned(use.side)))
	}
	return network.AnyOf(matches...)
}
