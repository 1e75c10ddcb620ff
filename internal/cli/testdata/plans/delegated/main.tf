terraform {
  required_providers {
    azurerm   = { source = "hashicorp/azurerm", version = "~> 4.74" }
    planproof = { source = "planproof/planproof" }
  }
}

provider "azurerm" {
  features {}
}

# Each zone's subnet is sealed or not, and its claims name it by a relative address.
module "zone" {
  source   = "./zone"
  for_each = { closed = false, open = true }

  name     = each.key
  outbound = each.value
}

resource "azurerm_virtual_network" "inline" {
  name                = "inline"
  location            = "westeurope"
  resource_group_name = "rg"
  address_space       = ["10.9.0.0/16"]

  subnet {
    name             = "a"
    address_prefixes = ["10.9.1.0/24"]
  }
  subnet {
    name                            = "b"
    address_prefixes                = ["10.9.2.0/24"]
    default_outbound_access_enabled = false
  }
}

resource "planproof_assertion" "inline" {
  name   = "inline_subnet_is_sealed"
  expect = "unreachable"
  from   = [one([for s in azurerm_virtual_network.inline.subnet : s.id if s.name == "b"])]
  to     = ["internet"]
}

resource "planproof_assertion" "by_path" {
  name   = "subnet_by_path_is_sealed"
  expect = "unreachable"
  from   = ["${azurerm_virtual_network.inline.id}/subnets/b"]
  to     = ["internet"]
}

resource "azurerm_route_table" "empty" {
  name                = "empty"
  location            = "westeurope"
  resource_group_name = "rg"
}

resource "azurerm_subnet_route_table_association" "open" {
  subnet_id      = module.zone["open"].subnet_id
  route_table_id = azurerm_route_table.empty.id
}

resource "planproof_assertion" "by_association" {
  name  = "associated_subnet_gets_out"
  from  = [azurerm_subnet_route_table_association.open.id]
  to    = ["internet"]
  ports = [443]
}

resource "planproof_assertion" "abroad" {
  name    = "zones_stay_in_the_uae"
  level   = "warning"
  expect  = "resident"
  regions = ["uaenorth"]
  data    = [for zone in module.zone : zone.network_id]
}

resource "terraform_data" "late" {}

resource "planproof_assertion" "opaque" {
  name   = "endpoint_is_drawn_at_apply"
  expect = "unreachable"
  from   = [lower(terraform_data.late.id)]
  to     = ["internet"]
}

resource "planproof_assertion" "either" {
  name     = "topology_may_be_null"
  topology = startswith(terraform_data.late.id, "a") ? null : data.planproof_topology.design.model
  expect   = "unreachable"
  from     = ["subnet.s"]
  to       = ["internet"]
}

data "planproof_topology" "design" {
  networks = { n = { region = "uaenorth", cidrs = ["10.0.0.0/16"] } }
  subnets  = { s = { network = "n", cidr = "10.0.1.0/24" } }
}

resource "planproof_assertion" "own" {
  name     = "has_its_own_topology"
  topology = data.planproof_topology.design.model
  expect   = "unreachable"
  from     = ["subnet.s"]
  to       = ["internet"]
}

# A plan lists no references for a block inside a block that is really an attribute.
resource "azurerm_eventhub_namespace" "nested" {
  name                = "nested"
  location            = "westeurope"
  resource_group_name = "rg"
  sku                 = "Standard"

  network_rulesets {
    default_action = "Deny"
    virtual_network_rule { subnet_id = module.zone["open"].subnet_id }
  }
}
