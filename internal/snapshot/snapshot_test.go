package snapshot_test

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planproof/terraform-provider-planproof/internal/design"
	"github.com/planproof/terraform-provider-planproof/internal/input"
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
	Modules:     []input.Module{{Key: "net", Dir: "net", Files: map[string][]byte{"main.tf": []byte("# empty")}}},
	Assumptions: []snapshot.Assumption{{Name: "gateway-routes", Holds: true, Address: "x.y", Prefixes: []netip.Prefix{netip.MustParsePrefix("172.20.0.0/16")}}},
}

// version1 is how version 1 of the format wrote everything. States hold such
// strings, so it must never be changed to suit the code.
const version1 = "planproof:1:H4sIAAAAAAAA/3RTS4vbPBT9L2f5oc/jhNKCYDaz67K7wmCMYl17xMiSeiXnQfB/L5KcR6ElEMRV7tF55QpN0UwO8gpH6eT5M+azyl9Mk/EOEosi5zl9QGAwmiPkO3ZtUz4vu6/o1lUgLgdHqWzHJzhIqG0Psm7tmvZl/wUCNDHF8mPjErGjBJl4IYHxl3blGTqrOVhqPE/oVgH2S6J8c0VgGs0ZEjcmLQQcnVP/4QMknHeEtRMYjU3EpG/gvNgNwqmZIMEQCGw8m3SB3LWtgDZMQ6ryjTv4xWkIqNtIk7uUJZ/84C0k0hAgEP3CQwHHf+hEdjcZp/JWGVaTmpjvgudUhvs9urV4GIjYuKmSG9nPm3vJQ+KQCVjrT/3o+aRYk+4Tq3E0Q1WWtUbioykMrrB2/leMYTlYM/RqGEoAD9Mh81rzbLtAUlMBzGEesWamOVrrlS7zUwm9SINEhIAJj7Bz0hvj+1N/QQxsjipRT04Hb1x6lvAH9iaxMoWAdrF/dPcdKvcxA1pVTb+u2e4aTYlz5Gzq7PW9CJ90yY2hhBL9/TwaW72clXFNGiHx/fJmDz/fWvrx+oo1e65iXOZwy/jeqkklOqnL/1tlBT68fTigtK7lx7mpVcptrtXZfds3+6d/V7f+DgAA///tWQTEqAMAAA=="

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

func TestAModelOutlivesItsSourceFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "root")
	if err := os.CopyFS(dir, os.DirFS("../../examples/guides/module-claims")); err != nil {
		t.Fatal(err)
	}
	plan, err := os.ReadFile(filepath.Join(dir, "plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	s := &snapshot.Snapshot{Plans: []string{string(plan)}, Source: dir}
	if s.Modules, err = input.ReadModules(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	m, err := s.Open()
	if err != nil {
		t.Fatal(err)
	}
	if gaps := m.Topology().NotUnderstood; len(gaps) > 0 {
		t.Errorf("without the folder, not everything is understood: %v", gaps)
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
