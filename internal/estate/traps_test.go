package estate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
)

const (
	trapsDir = "testdata/traps"
	nsg      = "azurerm_network_security_group."
	nic      = "azurerm_network_interface."
)

func traps(t *testing.T, dir string) *estate.Estate {
	t.Helper()
	return load(t, readPlan(t, trapsDir+"/plan.json"), dir)
}

func TestTrapsWithSource(t *testing.T) {
	expect(t, traps(t, trapsDir), map[string]string{
		"azurerm_resource_group.main location": "uaenorth",
		"azurerm_resource_group.main tags":     "null",
		"azurerm_resource_group.main nothing":  "null",
		"azurerm_resource_group.main id":       "omitted",
		"azurerm_resource_group.a tags":        "{owner=me parent=@resource_group.main.id}",
		"azurerm_resource_group.a tags other":  "null",

		nsg + "omitted security_rule":                                                       "omitted",
		nsg + "empty security_rule":                                                         "[]",
		nsg + "open security_rule":                                                          "[static ...]",
		nsg + "only_open security_rule":                                                     "[...]",
		nsg + "none security_rule":                                                          "[static]",
		nsg + "one security_rule":                                                           "[dynamic]",
		nsg + "one security_rule dynamic source_address_prefixes":                           "[10.1.0.0/16]",
		nsg + "one security_rule dynamic description":                                       "",
		nsg + "reordered security_rule z source_application_security_group_ids":             "[@application_security_group.this[0].id]",
		nsg + "reordered security_rule a source_application_security_group_ids":             "[@application_security_group.this[1].id]",
		nsg + "alike security_rule b-(suffix.result) source_application_security_group_ids": "[@application_security_group.this[1].id]",
		nsg + "from_file security_rule dynamic destination_application_security_group_ids":  "[@application_security_group.this[1].id]",
		"azurerm_virtual_network.inline subnet z security_group":                            "@network_security_group.omitted.id",
		"azurerm_subnet_network_security_group_association.late subnet_id":                  "@data.subnet.late.id",
		"azurerm_subnet_network_security_group_association.late network_security_group_id":  "<@data.subnet.late.network_security_group_id|@network_security_group.omitted.id>",

		"azurerm_key_vault.omitted network_acls":                             "omitted",
		"azurerm_key_vault.omitted network_acls default_action":              "omitted",
		"azurerm_key_vault.none network_acls":                                "omitted",
		"azurerm_key_vault.open network_acls":                                "?",
		"azurerm_key_vault.open network_acls default_action":                 "?",
		"azurerm_key_vault.one network_acls only virtual_network_subnet_ids": "[@subnet.app.id]",
		"azurerm_key_vault.one network_acls only unwritten":                  "omitted",

		nic + "by_position ip_configuration only subnet_id":            "<@virtual_network.inline.subnet[0].id|@virtual_network.inline.subnet[1].id>",
		nic + "by_position ip_configuration only public_ip_address_id": "<@subnet.app.id|null>",
		"azurerm_route.chained next_hop_in_ip_address":                 "@network_interface.by_position.private_ip_address",
		"azurerm_route.chained address_prefix":                         "(by_name.ip_configuration[0].private_ip_address)/32",
	})
}

func TestTrapsWithoutSource(t *testing.T) {
	e := traps(t, "")
	expect(t, e, map[string]string{
		nsg + "omitted security_rule":   "omitted",
		nsg + "known security_rule":     "[dynamic z]",
		nsg + "open security_rule":      "[static ...]",
		nsg + "none security_rule":      "[static ...]",
		nsg + "only_open security_rule": "[...]",
		nsg + "reordered security_rule z source_application_security_group_ids": "?",

		nic + "by_name ip_configuration first subnet_id":                   "@subnet.app.id",
		nic + "by_name ip_configuration second subnet_id":                  "?",
		nic + "by_position ip_configuration only public_ip_address_id":     "?",
		"azurerm_route.chained next_hop_in_ip_address":                     "@network_interface.by_position.private_ip_address",
		"azurerm_route.chained address_prefix":                             "?",
		"azurerm_resource_group.a name":                                    "?",
		"azurerm_resource_group.a tags":                                    "?",
		"azurerm_private_endpoint.open private_dns_zone_group":             "?",
		"azurerm_subnet_network_security_group_association.late subnet_id": "@data.subnet.late.id",
	})
	const hidden = "azurerm_key_vault.open network_acls"
	if !at(t, e, hidden).Presumed() || at(t, e, "azurerm_key_vault.open id").Presumed() || at(t, traps(t, trapsDir), "azurerm_key_vault.omitted network_acls").Presumed() {
		t.Error("only a list without source or expression is presumed to be omitted")
	}
}

func TestRefLeadsIntoInlineBlock(t *testing.T) {
	ref, ok := at(t, traps(t, trapsDir), nic+"by_name ip_configuration second subnet_id").Ref()
	if !ok || ref.State() != estate.Omitted || ref.Name() != "id" || show(ref.Parent().Attr("name")) != "a" {
		t.Errorf("got %s in %s", ref.Path(), show(ref.Parent()))
	}
}

func TestIdentity(t *testing.T) {
	for _, dir := range []string{trapsDir, ""} {
		e := traps(t, dir)
		name := at(t, e, "azurerm_resource_group.a name").Identity()
		for _, user := range []string{"0", "1"} {
			if got := at(t, e, "azurerm_application_security_group.this["+user+"] resource_group_name").Identity(); got == "" || got != name {
				t.Errorf("source %q: a reference to a name has another identity than the name", dir)
			}
		}
		if at(t, e, "azurerm_resource_group.b name").Identity() == name {
			t.Errorf("source %q: two names with one suffix have one identity", dir)
		}
	}
}

func TestConfigured(t *testing.T) {
	with, without := traps(t, trapsDir), traps(t, "")
	for place, want := range map[string][2]string{
		nsg + "omitted security_rule":                        {"false true", "false true"},
		nsg + "empty security_rule":                          {"true true", "true true"},
		nsg + "known security_rule":                          {"true true", "true true"},
		nsg + "from_file security_rule":                      {"true true", "true true"},
		"azurerm_key_vault.none network_acls":                {"false true", "false true"},
		"azurerm_key_vault.open network_acls":                {"true false", "false true"},
		"azurerm_subnet.app name":                            {"true true", "true true"},
		"azurerm_subnet.app default_outbound_access_enabled": {"false true", "false true"},
	} {
		if got := [2]string{fmt.Sprint(at(t, with, place).Configured()), fmt.Sprint(at(t, without, place).Configured())}; got != want {
			t.Errorf("%s: got %q with and without source, want %q", place, got, want)
		}
	}
}

// On an existing group the inline list repeats the rules of standalone resources.
func TestRefreshedListIsNotConfigured(t *testing.T) {
	const dir = "../check/testdata/scenarios/azure/brownfield/"
	for _, src := range []string{dir + "src", ""} {
		refreshed := 0
		for _, r := range load(t, readPlan(t, dir+"delete-deny.plan.json.gz"), src).OfType("azurerm_virtual_network") {
			items, _ := r.Attr("subnet").Items()
			refreshed += len(items)
			if configured, sure := r.Attr("subnet").Configured(); configured || !sure {
				t.Errorf("source %q: the subnets of %s count as configured", src, r.Address)
			}
		}
		if refreshed == 0 {
			t.Error("the plan has no refreshed list to test")
		}
	}
}

func TestPosition(t *testing.T) {
	e := traps(t, trapsDir)
	for place, want := range map[string]string{
		nsg + "omitted":                                  `resource "azurerm_network_security_group" "omitted"`,
		nsg + "omitted security_rule":                    `resource "azurerm_network_security_group" "omitted"`,
		nsg + "known security_rule z priority":           `priority  = 300`,
		nsg + "known security_rule z description":        `security_rule {`,
		nsg + "known security_rule dynamic":              `dynamic "security_rule" {`,
		nsg + "reordered security_rule a priority":       `= 200`,
		"azurerm_resource_group.a tags owner":            `tags `,
		"azurerm_key_vault.one network_acls only":        `dynamic "network_acls" {`,
		nic + "by_name ip_configuration first subnet_id": `azurerm_subnet.app.id`,
	} {
		file, line := at(t, e, place).Position()
		text, err := os.ReadFile(filepath.Join(trapsDir, file))
		check(t, err)
		if got := strings.Split(string(text), "\n")[line-1]; !strings.Contains(got, want) {
			t.Errorf("%s is placed at %s:%d, which reads %s", place, file, line, got)
		}
	}
	if file, line := at(t, traps(t, ""), nsg+"known name").Position(); file != "" || line != 0 {
		t.Errorf("without source the position is %s:%d", file, line)
	}
}

func TestProviderAttr(t *testing.T) {
	for _, dir := range []string{trapsDir, ""} {
		e := traps(t, dir)
		aliased, plain := resource(t, e, "azurerm_resource_group.a"), resource(t, e, "azurerm_resource_group.b")
		got := fmt.Sprintln(aliased.ProviderName, aliased.ProviderKey, show(aliased.ProviderAttr("subscription_id")), show(plain.ProviderAttr("subscription_id")))
		if got != "azurerm azurerm.other 00000000-0000-0000-0000-000000000000 null\n" {
			t.Errorf("source %q: got %s", dir, got)
		}
	}
}

func TestWhy(t *testing.T) {
	const random = "depends on random_string.suffix.result, which is known only after apply"
	with, without := traps(t, trapsDir), traps(t, "")
	for got, want := range map[estate.Node]string{
		at(t, with, nsg+"open security_rule"):                                        random,
		at(t, with, "azurerm_key_vault.open network_acls"):                           random,
		at(t, with, nic+"by_position ip_configuration only public_ip_address_id"):    random,
		at(t, with, nsg+"known security_rule"):                                       "",
		at(t, without, nic+"by_position ip_configuration only public_ip_address_id"): "pass --source DIR to resolve local.coin",
	} {
		if got.Why() != want {
			t.Errorf("%s: got %q, want %q", got.Path(), got.Why(), want)
		}
	}
}

// The plan knows the blocks, and their content does not depend on the file.
func TestMissingDataFileSparesWhatDoesNotDependOnIt(t *testing.T) {
	dir := copySource(t, trapsDir)
	check(t, os.Remove(filepath.Join(dir, "sources.json")))
	expect(t, traps(t, dir), map[string]string{
		nsg + "from_file security_rule":                                                    "[dynamic]",
		nsg + "from_file security_rule dynamic source_address_prefixes":                    "[10.8.0.0/16]",
		nsg + "from_file security_rule dynamic destination_application_security_group_ids": "[@application_security_group.this[1].id]",
	})
}

func TestOpaqueWiringStaysUnknown(t *testing.T) {
	const dir = "../check/testdata/scenarios/azure/opaque-wiring/"
	for _, src := range []string{dir + "src", ""} {
		associations := load(t, readPlan(t, dir+"default.plan.json.gz"), src).OfType("azurerm_subnet_network_security_group_association")
		for _, r := range associations {
			if _, isRef := r.Attr("subnet_id").Ref(); isRef || r.Attr("subnet_id").State() != estate.Unknown {
				t.Errorf("source %q: %s is resolved to %s", src, r.Address, show(r.Attr("subnet_id")))
			}
		}
		if len(associations) != 4 {
			t.Errorf("found %d associations", len(associations))
		}
	}
}

func TestZeroNode(t *testing.T) {
	var n estate.Node
	items, complete := n.Attr("a").Parent().Items()
	if n.State() != estate.Unknown || items != nil || complete || n.Identity() != "" || show(n) != "?" || n.Resource() != nil {
		t.Error("the zero Node must be unknown")
	}
}
