// Package prove decides claims about a network.
//
// It floods sets of packets forwards from the sources until nothing new
// arrives anywhere, and then works backwards over the stages that the flood met
// to find two sets: the packets that surely get through, and those that may.
// A claim is proved or violated only if that holds for every value of every
// unknown, and each counter-example is replayed by package trace.
package prove

import (
	"github.com/planproof/terraform-provider-planproof/internal/network"
	"github.com/planproof/terraform-provider-planproof/internal/trace"
)

// Side is one end of a claim: the union of everything in it.
type Side struct {
	Members  []network.Member
	Services []ServiceMember
	// Internet stands for every public address but the estate's own.
	Internet bool
	// Names are hosts on the internet, dialled by these names.
	Names []string
	// Doubts are parts of the side that are not modelled. A claim with any can
	// be violated by the other parts, but not proved.
	Doubts []*network.Doubt
	// MayRefuse says why a packet that gets to one of its addresses may not be accepted.
	MayRefuse []*network.Doubt
}

// ServiceMember is a service's share in a side.
type ServiceMember struct {
	Service *network.Service
	// Face narrows it to one host name. Nil means the whole service.
	Face *network.Face
	// Doubt is set if the service only may belong to the side.
	Doubt *network.Doubt
}

// Traffic is what the sources send.
type Traffic struct {
	// Protocol is 0 for any.
	Protocol network.Protocol
	// Ports is nil for every port or, where a service must be reached, its own.
	Ports []network.PortRange
}

// Claim is a statement about connections.
type Claim struct {
	From, To Side
	Traffic  Traffic
	// Pivot lets every host that is reached open connections of its own.
	Pivot bool
}

// Residency is a statement that traffic and data stay in some regions.
type Residency struct {
	Regions []string
	// From is whose traffic must stay, and To narrows that to one destination.
	// Either may be nil.
	From, To   *Side
	AllowNames []network.NamePattern
	Pivot      bool
	// Data lists the copies of everything whose storage must stay.
	Data []network.Copy
}

// Verdict is the answer to a claim. A forgotten one is not a proof.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Proved
	Violated
)

func (v Verdict) String() string { return [...]string{"unknown", "proved", "violated"}[v] }

// Result is a verdict with its evidence.
type Result struct {
	Verdict Verdict
	// Paths are counter-examples, or for a proof of reachability, examples.
	Paths     []Path
	BlockedBy []network.Evidence
	Doubts    []network.Doubt
	// Assumptions names what the verdict rests on.
	Assumptions []string
	// Notes say what the verdict leaves out.
	Notes []network.Evidence
}

// Path is the way of one packet, or the way that data leaves its regions.
type Path struct {
	// Packet is as the first source sends it. It is nil for data.
	Packet *trace.Packet
	Hops   []Hop
	// Summary says in a sentence what the path shows.
	Summary string
	// Fix is the hop at which a change would reverse the outcome, if any.
	Fix *network.Evidence
}

// Hop is a step of a path.
type Hop struct {
	network.Evidence
	// Blocks is set where the packet is stopped, or leaves the regions.
	Blocks bool
}
