package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

func noReader(res *estate.Resource) *network.Doubt {
	return doubtAbout(res, "is a "+res.Type+", which planproof does not model")
}

// readUnmodelled makes every resource without a reader cast its doubt on the
// claims that it could touch, and on no others.
func (r *reader) readUnmodelled() {
	for _, res := range r.estate.Resources() {
		typ := strings.TrimPrefix(res.Type, "azurerm_")
		switch {
		case res.Data:
		case res.ProviderName == "azapi":
			r.readAzAPI(res)
		case res.ProviderName != "azurerm":
		case typ == "kubernetes_cluster":
			r.readClusterAddOns(res)
		case hasReader(res.Type) || slices.Contains(withoutBearing, typ):
		case strings.HasSuffix(typ, "template_deployment"):
			if template, known := lower(res.Attr("template_content")); !known || template == "" ||
				strings.Contains(template, "microsoft.network/") || strings.Contains(template, "templatelink") || strings.Contains(template, "subnet") {
				r.taintEverything(r.gap(doubtAbout(res, "deploys a template that may hold network resources, and templates are not read")))
			}
		case typ == "virtual_hub_connection":
			doubt := r.gap(doubtAbout(res, "joins a Virtual WAN hub, which is not modelled"))
			for _, v := range r.vnets.candidates(r.vnets.resolve(res.Attr("remote_virtual_network_id"))) {
				v.rerouted, v.opening = doubt, doubt
			}
		case typ == "network_manager_deployment" || typ == "network_manager_static_member":
			r.readNetworkManager(res)
		case typ == "network_security_perimeter_association":
			doubt := r.gap(noReader(res))
			for _, svc := range r.servicesAt(res.Attr("resource_id")) {
				svc.tainted = doubt
			}
		case typ == "cdn_frontdoor_origin":
			for _, id := range fields(res.Attr("private_link"), "private_link_target_id") {
				for _, svc := range r.servicesAt(id) {
					svc.sideDoor = r.gap(doubtAbout(res, "publishes the service through Front Door over a private link, which is not modelled"))
				}
			}
		default:
			r.readOccupant(res)
		}
	}
	for _, v := range r.vnets.all {
		if v.tainted != nil {
			v.rerouted, v.refiltered, v.opening = v.tainted, v.tainted, v.tainted
		}
	}
}

// servicesAt returns the services that an ID may mean.
func (r *reader) servicesAt(id estate.Node) []*service {
	if res := r.resourceWithID(id); res != nil && !res.Data {
		return []*service{r.unmodelledService(res)}
	}
	return r.services.candidates(r.services.resolve(id))
}

// readNetworkManager doubts the networks that a Virtual Network Manager may govern (AZ-23, AZ-99).
func (r *reader) readNetworkManager(res *estate.Resource) {
	if res.Type == "azurerm_network_manager_static_member" {
		if group := r.resourceWithID(res.Attr("network_group_id")); group == nil || group.Data {
			doubt := r.gap(doubtAbout(res, "puts the network under a Virtual Network Manager outside the plans"))
			for _, v := range r.vnets.candidates(r.vnets.resolve(res.Attr("target_virtual_network_id"))) {
				v.tainted = doubt
			}
		}
		return
	}
	doubt := r.gap(doubtAbout(res, "deploys a Virtual Network Manager configuration, which is not modelled"))
	admin := isOneOf(res.Attr("scope_access"), false, "securityadmin")
	here := (&object{address: res.Address, origin: res, resource: res}).place()
	for _, v := range r.vnets.all {
		if !sameRegion(here, v.region).on {
			continue
		}
		if admin.on {
			v.refiltered = doubt
		}
		if !admin.surely() {
			v.rerouted, v.opening = doubt, doubt
		}
	}
}

func (r *reader) taintEverything(doubt *network.Doubt) {
	for _, v := range r.vnets.all {
		v.tainted = doubt
	}
	for _, s := range r.subnets.all {
		s.tainted = doubt
	}
	for _, svc := range r.services.all {
		svc.tainted = doubt
	}
}

// walk calls visit with every attribute and element under n, until it returns false for one.
func walk(n estate.Node, visit func(estate.Node) bool) {
	if !visit(n) || n.State() != estate.Known {
		return
	}
	if _, isText := n.Text(); isText {
		return
	}
	keys, _ := n.Fields()
	for _, key := range keys {
		walk(n.Attr(key), visit)
	}
	if len(keys) == 0 {
		elements, _ := n.Items()
		for _, element := range elements {
			walk(element, visit)
		}
	}
}

// readOccupant puts a host of unknown behaviour wherever a resource names a
// subnet, and makes it a service if it has a public access switch.
func (r *reader) readOccupant(res *estate.Resource) {
	typ := strings.TrimPrefix(res.Type, "azurerm_")
	if res.Attr("public_network_access_enabled").State() != estate.Null {
		r.unmodelledService(res)
	}
	if strings.HasSuffix(typ, "_rule") {
		return // it names a subnet to admit it, not to live in it
	}
	var subnets []*subnet
	var groups []estate.Node
	walk(res.Root(), func(n estate.Node) bool {
		switch attribute := n.Name(); {
		case strings.Contains(attribute, "rule") || strings.Contains(attribute, "restriction") || strings.Contains(attribute, "acl") || attribute == "tags":
			return false
		case attribute == "application_security_group_ids":
			groups = append(groups, values(n)...)
		case strings.HasSuffix(attribute, "subnet_id") || strings.HasSuffix(attribute, "subnet_ids") || attribute == "subnet_resource_id":
			for _, id := range values(n) {
				subnets = append(subnets, r.subnetFor(id))
			}
		case (attribute == "virtual_network_id" || attribute == "vnet_id") && slices.Contains(inWholeNetwork, typ):
			for _, v := range r.vnets.candidates(r.vnets.resolve(n)) {
				subnets = append(subnets, v.subnets...)
			}
		case n.State() == estate.Unknown && n.Parent().Resource() != nil && (strings.Contains(attribute, "network") || strings.Contains(attribute, "ip_configuration")) && !strings.HasSuffix(attribute, "_id"):
			if _, isRef := n.Ref(); !isRef && !strings.HasSuffix(attribute, "_enabled") && !strings.HasSuffix(attribute, "name") {
				subnets = append(subnets, r.subnetFor(n)) // a block that may name a subnet
			}
		default:
			return true
		}
		return false
	})
	for i, s := range subnets {
		if !slices.Contains(subnets[:i], s) {
			h := r.occupy(res, s, typ)
			r.joinASGs(h.party, s.vnet, h.opaque, groups...)
		}
	}
}

// readClusterAddOns adds the Application Gateway that AKS can create.
func (r *reader) readClusterAddOns(res *estate.Resource) {
	gateway, present := block(res.Attr("ingress_application_gateway"))
	if !present.on || !unset(gateway.Attr("gateway_id")) {
		return
	}
	s := r.clusters.byResource[res].nodes
	doubt := r.gap(doubtAt(gateway, "creates an Application Gateway, which is not modelled"))
	if id := gateway.Attr("subnet_id"); !unset(id) {
		s = r.subnetFor(id)
	} else {
		s = r.subnets.add(r.opaqueSubnet(object{address: res.Address + " (gateway subnet)", origin: gateway, foreign: doubt}, s.vnet))
	}
	h := r.hostIn(s, network.Evidence{Kind: network.HopHost, Address: res.Address + " (gateway)", Origin: gateway})
	r.obscure(h, doubt, true)
	r.relay(h)
}

func (r *reader) occupy(res *estate.Resource, s *subnet, typ string) *host {
	h := r.occupant(res, s, r.gap(noReader(res)))
	r.obscure(h, h.opaque, !slices.Contains(neverPublic, typ))
	if slices.Contains(relays, typ) || strings.HasPrefix(typ, "palo_alto_") {
		r.relay(h)
	}
	return h
}

func (r *reader) occupant(res *estate.Resource, s *subnet, doubt *network.Doubt) *host {
	h := r.hostIn(s, network.Evidence{Kind: network.HopHost, Address: res.Address, Origin: res})
	h.opaque = doubt
	r.own(res, h)
	return h
}

// obscure lets a host do what one of unknown make may: drop anything, have a way
// out of its own and, if public, a way in.
func (r *reader) obscure(h *host, doubt *network.Doubt, public bool) {
	h.opaque, h.guarded = doubt, true
	r.manageEgress(h, perhaps(doubt), h.party.Evidence)
	if public {
		ip := r.newPublicIP(object{address: h.party.Evidence.Address, origin: h.party.Evidence.Origin})
		ip.party.Place = h.party.Place
		r.givePublicIP(h, ip, doubt)
	}
}

// relay lets a host pass whatever reaches it on to any destination in the plans,
// on any port (AZ-100).
func (r *reader) relay(h *host) {
	h.party.LeadsAnywhere = true
	for _, ip := range h.publicIPs {
		ip.value.party.LeadsAnywhere = true
	}
	h.onward = func() network.Rule {
		inPlans := network.Fixed(network.To(network.Not(r.isOutsider(network.Dst)), h.party.Start, nil))
		rule := network.To(network.Maybe(h.opaque), inPlans, nil)
		rule.Rewrite = &network.Rewrite{Src: network.As(h.party), Dst: toAnyone, Ports: toAnyPorts, SetVia: true}
		return rule
	}
}

// readAzAPI doubts whatever a resource of the azapi provider refers to, if it is
// a network resource or changes another resource (AZ-101).
func (r *reader) readAzAPI(res *estate.Resource) {
	typ, known := lower(res.Attr("type"))
	isNetwork := !known || strings.HasPrefix(typ, "microsoft.network/") && !strings.HasPrefix(typ, "microsoft.network/networkwatchers")
	doubt := r.gap(doubtAbout(res, "is written with the azapi provider, which planproof does not read"))

	visit := func(n estate.Node) bool {
		attribute := strings.ToLower(n.Name())
		subject := n.Path() == "resource_id" || n.Path() == "parent_id" && (isNetwork || res.Type != "azapi_resource")
		targets, certain := r.mentioned(n)
		for _, target := range targets {
			if s := r.subnets.byResource[target]; s != nil && !isNetwork && !subject {
				r.occupy(res, s, "")
			} else if isNetwork || subject {
				r.taint(target, doubt)
			}
		}
		switch {
		case certain || n.Path() != "body" && !strings.HasSuffix(attribute, "id") && attribute != "properties":
		case isNetwork || subject:
			r.taintEverything(doubt)
		case n.Path() == "body" || attribute == "properties" || strings.Contains(strings.ToLower(n.Path()), "subnet"):
			r.occupy(res, r.subnetFor(n), "")
		}
		return true
	}
	for _, attribute := range []string{"parent_id", "resource_id", "body"} {
		walk(res.Attr(attribute), visit)
	}
}

// mentioned returns the resources whose IDs occur in a value, and whether there
// can be no others.
func (r *reader) mentioned(n estate.Node) (targets []*estate.Resource, certain bool) {
	if text, ok := lower(n); ok {
		for piece := range strings.SplitSeq(text, "\"") {
			for strings.HasPrefix(piece, "/subscriptions/") && strings.Count(piece, "/") >= 8 {
				if res := r.byID()[piece]; res != nil {
					targets = append(targets, res)
					break
				}
				if id, ok := parseID(piece); ok && r.createsLike(id) {
					return targets, false
				}
				piece = piece[:strings.LastIndexByte(piece, '/')]
			}
		}
		return targets, true
	}
	if n.State() != estate.Unknown {
		return nil, true
	}
	parts, certain := n.Parts()
	for _, part := range parts {
		if part.IsRef {
			targets = append(targets, part.Ref.Resource())
		}
		// The value of another provider's resource may be anything.
		certain = certain && !part.Opaque && (!part.IsRef || strings.HasPrefix(part.Ref.Resource().ProviderName, "az") && !part.Ref.Resource().Data)
	}
	return targets, certain
}

// createsLike reports whether the plans create a network that an ID may mean.
func (r *reader) createsLike(id resourceID) bool {
	return slices.ContainsFunc(r.estate.Resources(), func(res *estate.Resource) bool {
		return !res.Data && res.ProviderName == "azurerm" && res.Attr("id").State() != estate.Known &&
			pathOf(res, "name").mayEqual(id.path[:2])
	})
}

// taint marks whatever the resource is modelled as.
func (r *reader) taint(res *estate.Resource, doubt *network.Doubt) {
	for _, o := range []*object{
		objectOf(r.vnets, res), objectOf(r.subnets, res), objectOf(r.nsgs, res), objectOf(r.asgs, res), objectOf(r.tables, res),
		objectOf(r.nats, res), objectOf(r.firewalls, res), objectOf(r.policies, res), objectOf(r.ipGroups, res),
		objectOf(r.services, res), objectOf(r.zones, res),
	} {
		if o != nil {
			o.tainted = cmp.Or(o.tainted, doubt)
		}
	}
	for _, h := range r.machines[res] {
		h.subnet.tainted = cmp.Or(h.subnet.tainted, doubt)
		r.obscure(h, doubt, true)
	}
	if pe := r.endpoints.byResource[res]; pe != nil {
		pe.subnet.vnet.tainted = cmp.Or(pe.subnet.vnet.tainted, doubt)
	}
	// An endpoint that is not read may lead to the service from any network.
	if svc := r.services.byResource[res]; svc != nil {
		svc.unreadEndpoint = doubt
	}
}

func objectOf[T thing](g *registry[T], res *estate.Resource) *object {
	if t, ok := g.byResource[res]; ok {
		return t.base()
	}
	return nil
}
