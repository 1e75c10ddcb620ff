package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
)

// liveObjects stand in for resources of azurerm: a rule of its own closes db.
const liveObjects = `
locals {
  ids   = "/subscriptions/s/resourceGroups/rg/providers/Microsoft.Network"
  named = { resource_group_name = "rg", location = "uaenorth" }
  vnet  = merge(local.named, { id = "${local.ids}/virtualNetworks/v", name = "v", address_space = ["10.0.0.0/16"], subnet = [], dns_servers = true ? null : tolist([""]) })
  nsg   = merge(local.named, { id = "${local.ids}/networkSecurityGroups/g", name = "g", security_rule = [] })
  subnets = { for i, name in ["web", "db"] : name => {
    id = "${local.vnet.id}/subnets/${name}", name = name, resource_group_name = "rg", virtual_network_name = "v", address_prefixes = ["10.0.${i}.0/24"]
  } }
  rule = {
    id = "${local.nsg.id}/securityRules/deny", name = "deny", resource_group_name = "rg", network_security_group_name = "g"
    priority = 100, direction = "Inbound", access = "Deny", protocol = "*"
    source_port_range = "*", destination_port_range = "*", source_address_prefix = "*", destination_address_prefix = "*"
  }
  applied = {
    azurerm_virtual_network        = { v = local.vnet }
    azurerm_subnet                 = { tier = local.subnets, none = null, counted = [null] }
    azurerm_network_security_group = { g = local.nsg }
    azurerm_network_security_rule  = { deny = local.rule }
    azurerm_subnet_network_security_group_association = {
      db = { id = local.subnets.db.id, subnet_id = local.subnets.db.id, network_security_group_id = local.nsg.id }
    }
  }
}
`

func TestTopologyOfLiveObjects(t *testing.T) {
	const isolated = `
expect = "unreachable"
from   = ["azurerm_subnet.tier[\"web\"]"]
to     = ["azurerm_subnet.tier[\"db\"]"]`
	run(t, resource.TestStep{
		Config: liveObjects + `
data "planproof_topology" "applied" { resources = local.applied }
data "planproof_topology" "refreshed" {
  resources = merge(local.applied, {
    azurerm_network_security_group = { g = merge(local.nsg, { security_rule = [local.rule] }) }
    azurerm_virtual_network = { v = merge(local.vnet, {
      dns_servers = [], subnet = [local.subnets.web, merge(local.subnets.db, { security_group = local.nsg.id })]
    }) }
  })
}
data "planproof_topology" "looked_up" {
  resources = merge(local.applied, {
    azurerm_network_security_group = { g = merge(local.nsg, { timeouts = { read = null } }) }
    azurerm_network_security_rule  = {}
  })
}
output "stable" { value = nonsensitive(data.planproof_topology.applied.model == data.planproof_topology.refreshed.model) }
` + claim("reachability", "applied", "applied", isolated) + claim("reachability", "looked_up", "looked_up", isolated),
		ConfigStateChecks: []statecheck.StateCheck{
			verdict("data.planproof_reachability.applied", "proved"),
			verdict("data.planproof_reachability.looked_up", "unknown"),
			statecheck.ExpectKnownOutputValue("stable", knownvalue.Bool(true)),
		},
	})
}

func TestMistakesInLiveObjects(t *testing.T) {
	run(t, resource.TestStep{
		Config: liveObjects + `
data "planproof_topology" "bad" {
  resources = {
    azurerm_virtual_network        = local.vnet
    azurerm_network_security_group = { g = { id = local.nsg.id } }
    azurerm_network_security_rules = { deny = local.rule }
    azurerm_subnet                 = { db = local.subnets.db, tier = local.subnets }
  }
}`,
		PlanOnly: true,
		ExpectError: saying(
			"Invalid resources.azurerm_virtual_network", "a map of them by name",
			"Invalid resources.azurerm_network_security_group.g", "not a whole resource",
			"Invalid resources.azurerm_network_security_rules.deny", "belongs under azurerm_network_security_rule.",
			"Invalid resources.azurerm_subnet.tier.db", "the same object as azurerm_subnet.db"),
	})
}
