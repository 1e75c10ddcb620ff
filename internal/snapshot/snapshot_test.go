package snapshot_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planproof/terraform-provider-planproof/internal/design"
	"github.com/planproof/terraform-provider-planproof/internal/snapshot"
)

// everything sets every field of the format.
var everything = &snapshot.Snapshot{
	Design: &design.Design{
		Networks: map[string]design.Network{"a": {Region: "uaenorth", CIDRs: []string{"10.0.0.0/16"}}},
		Subnets: map[string]design.Subnet{"s": {
			Network: "a", CIDR: "10.0.1.0/24", Egress: design.Egress{Internet: true, FQDNs: []string{"example.org"}},
			Routes: []design.Route{{Prefix: "0.0.0.0/0", NextHop: "none"}}, Filtered: true,
			Rules: []design.Rule{{
				Name: "r", Priority: 100, Direction: "inbound", Action: "deny", Protocol: "tcp",
				Sources: []string{"*"}, Destinations: []string{"subnet.s"}, Ports: []string{"22"},
			}},
		}},
		Peerings:         []design.Peering{{From: "a", To: "b", AllowForwardedTraffic: true}},
		Services:         map[string]design.Service{"llm": {Region: "uaenorth", PublicAccess: true, FQDN: "llm.example.org", Tags: map[string]string{"k": "v"}}},
		Workloads:        map[string]design.Workload{"w": {Subnet: "s", IP: "10.0.1.4", Forwards: true, Tags: map[string]string{"k": "v"}}},
		PrivateEndpoints: map[string]design.PrivateEndpoint{"llm": {Subnet: "s", Service: "llm", DNSNetworks: []string{"a"}}},
	},
	Plans: []string{"{}"}, Source: "infra",
	Assumptions: []snapshot.Assumption{{Name: "gateway-routes", Holds: true, Address: "x.y", Prefixes: []netip.Prefix{netip.MustParsePrefix("172.20.0.0/16")}}},
}

// version1 is how version 1 of the format wrote everything. States hold such
// strings, so it must never be changed to suit the code.
const version1 = "planproof:1:H4sIAAAAAAAA/3RTa6rbPBDdy/n5oc83CaUFbeVijGKNHVFFUkfjPAjee5Hk3KTQEghm5Dk6Lz9gKbs5QD8QSK6Rf+bybMof0+xigMZiKESWExRGZzlDf2K/6+rvY/8d/boq5OUYSOp2foODhtn2oNvWvtt9HL5BgWamXF92QYgDCbTwQgrTLxvqNXQz5+SpizyjXxU4LkLl5IHENLkbNJ5MdlAIdJPhFBM0QgyEtVeYnBdisk9wXvwGEcyZoMFQSOwiO7lD73c7BeuYRmnyXTjGJVgomOfIUrjXpShxjB4aMiYo5LjwWMHxH3pV3BUXTNmqw2ZSl8tZiix1eDigX6uHiYhdmBu5ieN5c08iNI6FgPfxOkyRr4Yt2UHYTJMbm7KiNRNfXGXwgPfnf8WYlqN342DGsQbwMh26rHXvtiuImStgCfOCtTAt0fpobJ1fa+hVGjQyFFx6hV2S3hh/XfUXxMTuYoQGCjZFF+Rdwh/Ym8TGFAo25OHV3U+Y0scC6E0z/bEWu1s0Nc6Ji6km5+WcntF8lWE2Qldz/39rmsIp+hdxY23rLG5da0ApYUt8/+PQHd4+in79HQAA//8I7gh4XwMAAA=="

func TestEveryVersionOpensWhole(t *testing.T) {
	current, err := everything.Encode()
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{current, version1} {
		got, err := snapshot.Decode(text)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(everything, got, cmpopts.EquateComparable(netip.Prefix{})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOtherTextIsRefusedWithoutBeingQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "not the model",
		"hunter2":                    "not the model",
		version1[:len(version1)/2]:   "not the model",
		version1[:len(version1)-8]:   "not the model",
		"planproof:2:" + "hunter2":   "newer version",
		"planproof:1:" + "hunter2==": "not the model",
	} {
		if _, err := snapshot.Decode(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Decode(%.20q): %v, want %q", text, err, want)
		}
	}
}
