package network

import "go4.org/netipx"

// Entity is a resource as claims see it.
type Entity struct {
	Address string
	// Sources are the parties that open connections on its behalf, and Targets
	// those at which connections to it arrive.
	Sources, Targets []Member
	// Service is set if it is reached by a host name.
	Service *Service
	// SourceDoubt and TargetDoubt are set if it may open, or accept,
	// connections in ways that are not modelled.
	SourceDoubt, TargetDoubt *Doubt
}

// Member is a party's share in an endpoint.
type Member struct {
	Party PartyID
	// Addrs narrows a party that stands for many hosts. Nil means all of it.
	Addrs []netipx.IPRange
	// Doubt is set if the party only may belong to the endpoint.
	Doubt *Doubt
	// Passive members count when a packet arrives, but "reachable" does not
	// ask them to answer: the private endpoints in a subnet, say.
	Passive bool
}

// Service is something that clients reach by name, at a public address or
// through private endpoints.
type Service struct {
	Evidence Evidence
	// Port is the TCP port for claims that give none, or 0 if it is not known.
	Port uint16
	// Faces are its host names. Clients use those that have a private address,
	// or else the first.
	Faces []*Face
	// Passive is to a service what it is to a [Member].
	Passive bool
}

// Face is one host name of a service, such as a storage account's blob name.
type Face struct {
	Name string // the subresource
	Host string // empty if it is not known before apply

	// Public is Nobody if the service has no public address at all.
	Public  PartyID
	Private []Member
	// Redirects are further TCP ports that a client inside the cloud needs
	// when it uses the public address.
	Redirects []PortRange

	Resolve func(ResolverID) Answer
}

// ResolverID identifies a view of DNS. The zero value is public DNS.
type ResolverID uint32

// Answer is what DNS says about a face.
type Answer struct {
	// Parties are the addresses that the client may get.
	Parties []PartyID
	// Fails is set if it may get none of them.
	Fails bool
	// Doubt says why there is more than one possibility.
	Doubt    *Doubt
	Evidence Evidence
	Assumes  []string
}

// Copy is one place where a resource's data is stored or processed.
type Copy struct {
	// Evidence names the resource that puts it there, and says how.
	Evidence Evidence
	// Regions lists where. Anywhere means any region of the cloud.
	Regions  []string
	Anywhere bool
	// Doubt is set if the copy may not exist. With no Regions, it says that
	// their names are not known.
	Doubt *Doubt
	// Geography, if set, is a wider area that the data may be in unless the
	// Premise holds.
	Geography []string
	Premise   Premise
}
