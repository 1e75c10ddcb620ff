package azure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// service is something with a public endpoint, private endpoints, or both.
type service struct {
	object
	kind   *serviceKind
	region *network.Place
	label  name
	faces  []*face
	model  *network.Service

	// enabled is its public access switch (AZ-75).
	enabled flag
	// sideDoor is set if something without a reader may bring in public traffic
	// over a private link of its own.
	sideDoor  *network.Doubt
	endpoints []*privateEndpoint
	// nameless says that its host name is not known, once something has needed it.
	nameless *network.Doubt
	// injected is its host, if it lives in a subnet (AZ-83).
	injected *host
	zone     choice[*zone]
	// unreadEndpoint is set if it may have a private endpoint that has no reader.
	unreadEndpoint *network.Doubt
	// adopted is set once it has been given the endpoints whose target is not known.
	adopted bool
}

// face is one host name of a service.
type face struct {
	*network.Face
	kind    faceKind
	service *service
	access  access
	// endpoints are those that may lead to it.
	endpoints []variant[*privateEndpoint]
}

func (r *reader) readServices() {
	for _, typ := range slices.Sorted(maps.Keys(serviceKinds)) {
		for _, res := range r.estate.OfType(typ) {
			r.services.add(r.newService(managed(res, "name"), serviceKinds[typ]))
		}
	}
	r.readAccessLists()
}

// foreignService makes a service that is known only by its ID, or not even by that.
func (r *reader) foreignService(o object) *service {
	for _, typ := range slices.Sorted(maps.Keys(serviceKinds)) {
		if kind := serviceKinds[typ]; kind.arm == o.kind {
			return r.newService(o, kind)
		}
	}
	return r.newService(o, unknownService)
}

// unmodelledService returns the service for a resource that has no reader. Its
// public access switch is understood, and the rest is not.
func (r *reader) unmodelledService(res *estate.Resource) *service {
	if svc := r.services.byResource[res]; svc != nil {
		return svc
	}
	o := object{address: res.Address, origin: res, resource: res, tainted: r.gap(noReader(res))}
	return r.services.add(r.newService(o, unknownService))
}

func (r *reader) newService(o object, kind *serviceKind) *service {
	svc := &service{object: o, kind: kind, region: o.place(), label: name{key: "?"}, enabled: perhaps(o.foreign)}
	svc.object.kind = cmp.Or(kind.arm, o.kind)
	svc.model = &network.Service{Evidence: *o.evidence(network.HopService, "")}
	var own *estate.Resource
	if o.foreign == nil {
		own = o.resource
		svc.enabled = publicAccess(own)
		if label := own.Attr(cmp.Or(kind.label, "name")); !unset(label) && kind.arm != "" {
			svc.label = nameOf(label)
		}
	} else if len(o.path) == 2 && kind.label == "" {
		svc.label = o.path[1]
	}

	if own != nil {
		if id := either(own.Root(), "delegated_subnet_id", "subnet_id"); kind.arm != "" && !unset(id) {
			svc.injected = r.newHost(own, id)
		}
	}
	for _, k := range kind.faces(own) {
		r.addFace(svc, k, svc.injected == nil)
	}
	if first := svc.faces[0].kind; len(first.ports) > 0 {
		svc.model.Port = first.ports[0].Lo
	}
	if h := svc.injected; h != nil {
		h.accepts = svc.faces[0].accepts()
		svc.faces[0].Private = []network.Member{{Party: h.party.ID}}
	}
	return svc
}

func publicAccess(res *estate.Resource) flag {
	switch res.Type {
	case "azurerm_ai_services":
		return isOneOf(res.Attr("public_network_access"), true, "enabled")
	case "azurerm_mysql_flexible_server", "azurerm_app_configuration":
		if setting := res.Attr("public_network_access"); !unset(setting) {
			return isOneOf(setting, true, "enabled")
		}
		return perhaps(doubtAt(res.Attr("public_network_access"), "is left to Azure, whose choice depends on the private endpoints: set it"))
	case "azurerm_kubernetes_cluster":
		return boolean(res.Attr("private_cluster_enabled"), false).not() // AZ-94
	}
	return boolean(res.Attr("public_network_access_enabled"), true)
}

func (r *reader) addFace(svc *service, kind faceKind, public bool) *face {
	f := &face{Face: &network.Face{Name: kind.subresource, Passive: kind.passive}, kind: kind, service: svc}
	if svc.label.known() && kind.suffix != "" {
		if f.Host = svc.label.key + "." + kind.suffix; svc.kind.label == "fqdn" {
			f.Host = svc.label.key
		}
	}
	f.Resolve = func(id network.ResolverID) network.Answer { return r.resolve(f, id) }
	if public {
		party := r.publicParty(network.PublicEndpoint, *svc.evidence(network.HopService, "its public endpoint"), svc.region)
		f.Public = party.ID
		r.publish(party, nil, func() *network.Stage { return r.publicEndpoint(f) })
	}
	if slices.Contains(kind.ports, sqlRedirects) || svc.kind.tag == "sql" && len(kind.ports) > 1 {
		f.Redirects = []network.PortRange{sqlRedirects}
	}
	svc.faces, svc.model.Faces = append(svc.faces, f), append(svc.model.Faces, f.Face)
	return f
}

// accepts matches the packets that the face listens for.
func (f *face) accepts() *network.Match {
	if f.kind.ports == nil {
		return network.AllOf(withPorts, network.Maybe(f.service.object.doubt("listens on ports that are not known")))
	}
	return network.AllOf(protocolMatches["tcp"], network.Ports(network.Dst, f.kind.ports...))
}

// matchServices matches packets to the public endpoints of some services.
func (r *reader) matchServices(wanted func(*service) flag) *network.Match {
	return r.matchFaces(false, func(f *face) flag { return wanted(f.service) })
}

// matchFaces matches packets to the public and, if asked, private addresses of some faces.
func (r *reader) matchFaces(private bool, wanted func(*face) flag) *network.Match {
	var doubts []*network.Doubt
	parties := map[*network.Doubt][]network.PartyID{}
	for _, svc := range r.services.all {
		for _, f := range svc.faces {
			is := wanted(f)
			if !is.on {
				continue
			}
			if _, seen := parties[is.doubt]; !seen {
				doubts = append(doubts, is.doubt)
			}
			ids := parties[is.doubt]
			if f.Public != network.Nobody {
				ids = append(ids, f.Public)
			}
			for _, m := range f.Private {
				if private {
					ids = append(ids, m.Party)
				}
			}
			parties[is.doubt] = ids
		}
	}
	matches := make([]*network.Match, len(doubts))
	for i, doubt := range doubts {
		matches[i] = network.AllOf(network.Is(network.Dst, parties[doubt]...), network.Maybe(doubt))
	}
	return network.AnyOf(matches...)
}

// namedBy reports whether a pattern covers the face's host name.
func (f *face) namedBy(pattern network.NamePattern) flag {
	if f.Host != "" {
		return flag{on: pattern.Matches(f.Host)}
	}
	suffix, wild := pattern.Suffix()
	own := "." + f.kind.suffix
	switch label, within := strings.CutSuffix(suffix, own); {
	case f.kind.suffix == "":
		if !slices.ContainsFunc([]string{"azure", "windows.net", "azconfig", "azmk8s", "azdatabricks", "signalr"}, func(s string) bool { return strings.Contains(suffix, s) }) &&
			(!wild || strings.Count(suffix, ".") > 1) {
			return flag{}
		}
	case wild && strings.HasSuffix(own, suffix):
		return flag{on: true}
	case !within || !wild && !f.service.label.mayEqual(name{key: label}):
		return flag{}
	}
	if f.service.nameless == nil {
		f.service.nameless = f.service.object.doubt("has a host name that is not known before apply, and a firewall rule may cover it")
	}
	return perhaps(f.service.nameless)
}
