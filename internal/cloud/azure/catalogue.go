package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// catalogueIndex holds the look-up tables that are built on first use.
type catalogueIndex struct {
	byAddress    map[string]*estate.Resource
	byID         map[string]*estate.Resource
	byHost       map[string]*face
	inline       map[string]*subnet
	referrers    map[string]map[*estate.Resource][]variantOf
	unboundZones []*zone
}

func (r *reader) resourceAt(address string) *estate.Resource {
	if r.index.byAddress == nil {
		r.index.byAddress = make(map[string]*estate.Resource, len(r.estate.Resources()))
		for _, res := range r.estate.Resources() {
			r.index.byAddress[res.Address] = res
		}
	}
	return r.index.byAddress[address]
}

// byID returns the azurerm resources by ID in lower case. Several can share one,
// such as a subnet and its associations, and then the resource proper has it.
func (r *reader) byID() map[string]*estate.Resource {
	if r.index.byID == nil {
		r.index.byID = map[string]*estate.Resource{}
		secondary := func(res *estate.Resource) bool {
			return res.Data || unset(res.Attr("name"))
		}
		for _, res := range r.estate.Resources() {
			if res.ProviderName != "azurerm" || res.Action.Creates() {
				continue
			}
			if id, ok := lower(res.Attr("id")); ok && (r.index.byID[id] == nil || secondary(r.index.byID[id]) && !secondary(res)) {
				r.index.byID[id] = res
			}
		}
	}
	return r.index.byID
}

// resourceWithID returns the resource whose ID an attribute surely is, or nil.
func (r *reader) resourceWithID(n estate.Node) *estate.Resource {
	if id, ok := lower(n); ok {
		return r.byID()[id]
	}
	if ref, ok := n.Ref(); ok && ref.Path() == "id" {
		return ref.Resource()
	}
	return nil
}

// ByID implements [network.Catalogue].
func (r *reader) ByID(text string) (string, bool) {
	text = strings.ToLower(strings.TrimSuffix(text, "/"))
	if s := r.subnets.byID[text]; s != nil {
		return s.address, true
	}
	if res := r.byID()[text]; res != nil {
		return res.Address, true
	}
	id, ok := parseID(text)
	if !ok {
		return "", false
	}
	// What the plans create has no ID yet, and what they refer to has only that.
	for _, o := range slices.Concat(
		objectsAt(r.vnets, id), objectsAt(r.subnets, id), objectsAt(r.nics, id), objectsAt(r.endpoints, id), objectsAt(r.services, id), objectsAt(r.publicIPs, id),
	) {
		if (o.kind == id.kind || o.kind == id.provider+"/"+id.kind) && (o.subscription == "" || o.subscription == id.subscription) {
			return o.address, true
		}
	}
	for _, res := range r.each("linux_virtual_machine", "windows_virtual_machine", "virtual_machine") {
		if own := subscriptionOf(res); id.kind == "virtualmachines" && pathOf(res, "name").key() == id.path.key() && (own == "" || own == id.subscription) {
			return res.Address, true
		}
	}
	return "", false
}

func objectsAt[T thing](g *registry[T], id resourceID) []*object {
	var out []*object
	for _, t := range g.byPath[id.path.key()] {
		out = append(out, t.base())
	}
	return out
}

// Parts implements [network.Catalogue].
func (r *reader) Parts() []string {
	var out []string
	for _, s := range r.subnets.all {
		if s.inline {
			out = append(out, s.address)
		}
	}
	return out
}

// Entity implements [network.Catalogue].
func (r *reader) Entity(address string) *network.Entity {
	res := r.resourceAt(address)
	if res == nil {
		return r.entityWithoutResource(address)
	}
	if res.Data {
		return r.describedEntity(res)
	}

	e := &network.Entity{Address: address}
	if v := r.vnets.byResource[res]; v != nil {
		r.addNetwork(e, v)
		return e
	}
	if s := r.subnets.byResource[res]; s != nil {
		r.addSubnet(e, s)
		return e
	}
	if pe := r.endpoints.byResource[res]; pe != nil {
		e.Targets = []network.Member{{Party: pe.party.ID}}
		return e
	}
	if ip := r.publicIPs.byResource[res]; ip != nil {
		if e.Targets, e.TargetDoubt = ip.hosts, ip.leadsElsewhere; e.Targets == nil && e.TargetDoubt == nil {
			return nil
		}
		e.Targets = slices.Clone(e.Targets)
		for i := range e.Targets {
			// A claim by address must hold at the address, which only a literal can say.
			e.Targets[i].Doubt = cmp.Or(e.Targets[i].Doubt, ip.doubt("is one way to its host: name the host to have every way tried"))
		}
		return e
	}
	if lb := r.balancers.byResource[res]; lb != nil {
		e.TargetDoubt = lb.doubt
		return e
	}
	if svc, doubt := r.serviceHolding(res); svc != nil || doubt != nil {
		e.Service, e.TargetDoubt = r.modelOf(svc), doubt
		if svc != nil {
			e.TargetDoubt = svc.unreadEndpoint
		}
	}
	addHosts(e, r.machines[res], false)
	if svc := r.services.byResource[res]; svc != nil && svc.injected != nil {
		e.Targets = nil // it is reached by its name
	}
	if source := r.apps[res]; source != nil {
		e.Sources = append(e.Sources, network.Member{Party: source.ID})
	}
	if r.isUnmodelled(res) {
		e.SourceDoubt = noReader(res)
		if e.Service == nil || len(e.Targets) > 0 {
			e.TargetDoubt = e.SourceDoubt
		}
	}
	if e.Sources == nil && e.Targets == nil && e.Service == nil && e.SourceDoubt == nil && e.TargetDoubt == nil {
		return nil
	}
	return e
}

func (r *reader) modelOf(svc *service) *network.Service {
	if svc == nil {
		return nil
	}
	r.adoptStrays(svc)
	return svc.model
}

// isUnmodelled reports whether the resource may be something with an address that has no reader.
func (r *reader) isUnmodelled(res *estate.Resource) bool {
	typ := strings.TrimPrefix(res.Type, "azurerm_")
	if res.ProviderName != "azurerm" {
		return !slices.Contains(utilityProviders, res.ProviderName)
	}
	if hasReader(res.Type) || slices.Contains(withoutBearing, typ) || parents[typ] != "" {
		return false
	}
	return len(r.machines[res]) > 0 || r.services.byResource[res] != nil || res.Attr("location").State() != estate.Null ||
		strings.HasSuffix(typ, "_slot") || strings.HasPrefix(typ, "cdn_") || strings.HasPrefix(typ, "container_app") || typ == "frontdoor"
}

// serviceHolding returns the service that the resource is, or lives in.
func (r *reader) serviceHolding(res *estate.Resource) (*service, *network.Doubt) {
	if svc := r.services.byResource[res]; svc != nil {
		return svc, nil
	}
	attribute := parents[strings.TrimPrefix(res.Type, "azurerm_")]
	if attribute == "" {
		return nil, nil
	}
	id := res.Attr(attribute)
	if parent := r.resourceWithID(id); parent != nil && r.services.byResource[parent] != nil {
		return r.services.byResource[parent], nil
	}
	if account := res.Attr("storage_account_name"); !unset(account) {
		for _, svc := range r.services.own() {
			if svc.kind.tag == "storage" && svc.label.key == nameOf(account).key && svc.label.key != "?" {
				return svc, nil
			}
		}
		id = account
	}
	return nil, doubtAt(id, cmp.Or(id.Why(), "refers to a service outside the given plans"))
}

// describedEntity returns the entity for what a data source describes.
func (r *reader) describedEntity(res *estate.Resource) *network.Entity {
	if id, ok := lower(res.Attr("id")); ok {
		if own := r.byID()[id]; own != nil && !own.Data {
			return r.Entity(own.Address)
		}
		if s := r.subnets.byID[id]; s != nil {
			return r.entityWithoutResource(s.address)
		}
	}
	if e := r.entityWithoutResource(res.Address); e != nil {
		return e
	}
	if res.ProviderName == "azurerm" && !hasReader(res.Type) && !r.isUnmodelled(res) || slices.Contains(utilityProviders, res.ProviderName) {
		return nil
	}
	doubt := doubtAbout(res, "describes something outside the given plans: pass the plan or state of the stack that holds it as well")
	return &network.Entity{Address: res.Address, SourceDoubt: doubt, TargetDoubt: doubt}
}

// entityWithoutResource returns an inline subnet, or something outside the plans.
func (r *reader) entityWithoutResource(address string) *network.Entity {
	e := &network.Entity{Address: address}
	if r.index.inline == nil {
		r.index.inline = map[string]*subnet{}
		for _, s := range r.subnets.all {
			r.index.inline[s.address] = s
		}
	}
	if s := r.index.inline[address]; s != nil {
		r.addSubnet(e, s)
		return e
	}
	if i := slices.IndexFunc(r.vnets.all, func(v *vnet) bool { return v.address == address }); i >= 0 {
		r.addNetwork(e, r.vnets.all[i])
		return e
	}
	if i := slices.IndexFunc(r.services.all, func(svc *service) bool { return svc.address == address }); i >= 0 {
		e.Service, e.TargetDoubt = r.modelOf(r.services.all[i]), r.services.all[i].foreign
		return e
	}
	return nil
}

func (r *reader) addNetwork(e *network.Entity, v *vnet) {
	ordinary := slices.ContainsFunc(v.subnets, func(s *subnet) bool { return !s.reserved() })
	for _, s := range v.subnets {
		if !ordinary || !s.reserved() {
			r.addSubnet(e, s)
		}
	}
	e.SourceDoubt, e.TargetDoubt = v.opaque(), v.opaque()
}

func (r *reader) addSubnet(e *network.Entity, s *subnet) {
	addHosts(e, append([]*host{s.anyHost}, s.hosts...), true)
	for _, pe := range s.endpoints {
		e.Targets = append(e.Targets, network.Member{Party: pe.party.ID, Passive: true})
	}
	for _, roaming := range r.world.roamingSubnets {
		if roaming == s || roaming.mayBe != nil && !slices.Contains(roaming.mayBe, s) {
			continue
		}
		var stray network.Entity
		addHosts(&stray, roaming.hosts, true)
		for _, pe := range roaming.endpoints {
			stray.Targets = append(stray.Targets, network.Member{Party: pe.party.ID, Passive: true})
		}
		for _, members := range [][]network.Member{stray.Sources, stray.Targets} {
			for i := range members {
				members[i].Doubt = roaming.foreign
			}
		}
		e.Sources, e.Targets = append(e.Sources, stray.Sources...), append(e.Targets, stray.Targets...)
	}
}

// addHosts adds hosts to an entity. If they are in it only as neighbours, those
// that are not ordinary machines are not asked to connect or to answer.
func addHosts(e *network.Entity, hosts []*host, asNeighbours bool) {
	for _, h := range hosts {
		m := network.Member{Party: h.party.ID, Doubt: h.doubt, Passive: asNeighbours && (h.opaque != nil || h.accepts != nil)}
		e.Sources = append(e.Sources, m)
		if h.party.Kind == network.Host {
			m.Passive = m.Passive || h.ipv6 && slices.ContainsFunc(h.machine, func(other *host) bool { return !other.ipv6 })
			e.Targets = append(e.Targets, m)
		}
	}
}

// ByName implements [network.Catalogue].
func (r *reader) ByName(host string) (*network.Entity, *network.Face) {
	if r.index.byHost == nil {
		r.index.byHost = map[string]*face{}
		for _, svc := range r.services.all {
			for _, f := range svc.faces {
				if f.Host != "" {
					r.index.byHost[f.Host] = f
				}
			}
		}
	}
	if f := r.index.byHost[host]; f != nil {
		return &network.Entity{Address: f.service.address, Service: r.modelOf(f.service), TargetDoubt: cmp.Or(f.service.unreadEndpoint, f.service.foreign)}, f.Face
	}
	for _, svc := range r.services.own() {
		for _, f := range svc.faces {
			if f.Host == "" && f.kind.suffix != "" && f.namedBy(network.NamePattern(host)).on {
				return &network.Entity{Address: svc.address, TargetDoubt: svc.object.doubt("has a host name that is not known before apply, and may be this one")}, nil
			}
		}
	}
	return r.privateName(host)
}

// privateName returns the hosts that the records of private zones give for a name.
func (r *reader) privateName(host string) (*network.Entity, *network.Face) {
	var zones []*zone
	f := &network.Face{Name: host, Host: host}
	e := &network.Entity{Address: "fqdn:" + host}
	given := map[*zone]network.Answer{}
	for _, z := range r.zones.all {
		label, ok := labelIn(host, z.name().key)
		if !ok {
			continue
		}
		zones = append(zones, z)
		answer := network.Answer{Evidence: *z.evidence(network.HopDNS, "holds "+host)}
		for _, rec := range z.recordsNamed(label) {
			members, doubt := r.targets(rec)
			if answer.Addresses, answer.Doubt = append(answer.Addresses, members...), cmp.Or(answer.Doubt, doubt); members == nil {
				e.TargetDoubt = doubt
			}
			for _, m := range members {
				m.Doubt = doubt
				f.Private = append(f.Private, m)
			}
		}
		if answer.Fails = answer.Addresses == nil; answer.Fails {
			e.TargetDoubt = cmp.Or(e.TargetDoubt, z.doubt("covers "+host+", and the plans hold no record for that name"))
		}
		given[z] = answer
	}
	if zones == nil {
		return nil, nil
	}
	if f.Private == nil {
		return e, nil
	}
	f.Resolve = func(id network.ResolverID) network.Answer {
		view := r.resolvers.all[id]
		doubt := view.doubt
		for _, z := range zones {
			if view.vnet != nil && doubt == nil {
				linked, _ := view.vnet.linked(z)
				if linked.surely() {
					return given[z]
				}
				doubt = cmp.Or(linked.doubt, view.vnet.forwardsDNS)
			}
		}
		answer := network.Answer{Fails: true, Doubt: doubt, Evidence: *fixable(
			zones[0].evidence(network.HopDNS, "holds "+host+", and is not linked to the source's network"), network.Decisive, "link "+zones[0].address+" to the source's network")}
		if doubt != nil {
			answer.Addresses = f.Private
		}
		return answer
	}
	e.Service = &network.Service{Evidence: network.Evidence{Kind: network.HopHost, Address: e.Address}, Faces: []*network.Face{f}}
	return e, f
}
