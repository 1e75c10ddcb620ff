// Package design is a network that is declared by hand, to be proved before any
// resource is written.
package design

// Design is a declared network. Everything in it refers to the rest by name.
type Design struct {
	Networks         map[string]Network         `json:"networks,omitempty"`
	Subnets          map[string]Subnet          `json:"subnets,omitempty"`
	Peerings         []Peering                  `json:"peerings,omitempty"`
	Services         map[string]Service         `json:"services,omitempty"`
	Workloads        map[string]Workload        `json:"workloads,omitempty"`
	PrivateEndpoints map[string]PrivateEndpoint `json:"private_endpoints,omitempty"`
}

// Network is a virtual network.
type Network struct {
	Region string   `json:"region"`
	CIDRs  []string `json:"cidrs"`
}

// Subnet is a subnet.
type Subnet struct {
	Network string  `json:"network"`
	CIDR    string  `json:"cidr"`
	Egress  Egress  `json:"egress,omitzero"`
	Routes  []Route `json:"routes,omitempty"`
	// Filtered is set if it has an NSG, which it may have with no Rules.
	Filtered bool   `json:"filtered,omitzero"`
	Rules    []Rule `json:"rules,omitempty"`
}

// Egress is a subnet's way out. The zero value is none.
type Egress struct {
	Internet bool `json:"internet,omitzero"`
	// FQDNs may be reached on tcp 443.
	FQDNs []string `json:"fqdns,omitempty"`
}

// Route sends a prefix to a workload, or with the next hop [NoHop], nowhere.
type Route struct {
	Prefix  string `json:"prefix"`
	NextHop string `json:"next_hop"`
}

// NoHop is the next hop that drops.
const NoHop = "none"

// Rule is a rule of a subnet's NSG. What is left empty means any.
type Rule struct {
	Name         string   `json:"name"`
	Priority     int      `json:"priority"`
	Direction    string   `json:"direction"`
	Action       string   `json:"action"`
	Protocol     string   `json:"protocol,omitempty"`
	Sources      []string `json:"sources,omitempty"`
	Destinations []string `json:"destinations,omitempty"`
	Ports        []string `json:"ports,omitempty"`
}

// Peering is one direction of a peering.
type Peering struct {
	From                  string `json:"from"`
	To                    string `json:"to"`
	AllowForwardedTraffic bool   `json:"allow_forwarded_traffic,omitzero"`
}

// Service listens on tcp 443, and keeps its data in its region.
type Service struct {
	Region       string            `json:"region"`
	PublicAccess bool              `json:"public_access"`
	FQDN         string            `json:"fqdn,omitempty"`
	Tags         map[string]string `json:"tags,omitempty"`
}

// Workload is a host in a subnet.
type Workload struct {
	Subnet   string            `json:"subnet"`
	IP       string            `json:"ip,omitempty"`
	Forwards bool              `json:"forwards,omitzero"`
	Tags     map[string]string `json:"tags,omitempty"`
}

// PrivateEndpoint is an address in a subnet that leads to a service.
type PrivateEndpoint struct {
	Subnet  string `json:"subnet"`
	Service string `json:"service"`
	// DNSNetworks resolve the service's name to it.
	DNSNetworks []string `json:"dns_networks,omitempty"`
}
