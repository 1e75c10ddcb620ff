terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

provider "azurerm" {
  features {}
}

# Each case guards a subnet of its own with one of two groups, and a claim asks whether the client is kept
# out. A case's name starts with the group that it gets, or with "either" if only the apply decides.

locals {
  rg = { name = "rg-wiring", location = "uaenorth" }
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet"
  resource_group_name = local.rg.name
  location            = local.rg.location
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "client" {
  name                 = "client"
  resource_group_name  = local.rg.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.255.0/24"]
}

resource "azurerm_network_security_group" "open" {
  name                = "nsg-open"
  resource_group_name = local.rg.name
  location            = local.rg.location
}

resource "azurerm_network_security_group" "closed" {
  name                = "nsg-closed"
  resource_group_name = local.rg.name
  location            = local.rg.location

  security_rule {
    name                       = "deny-all"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_network_security_group" "absent" {
  count               = 0
  name                = "nsg-absent"
  resource_group_name = local.rg.name
  location            = local.rg.location
}

resource "random_integer" "coin" {
  min = 0
  max = 1
}

resource "random_shuffle" "groups" {
  input = [local.open, local.closed]
}

resource "terraform_data" "box" {
  input = { id = local.closed }
}

resource "null_resource" "box" {
  triggers = { id = local.open }
}

module "pick" {
  source = "./pick"
  for_each = {
    default  = { groups = [{ id = local.open }, { id = local.closed, preferred = true }], override = null }
    override = { groups = [{ id = local.closed, preferred = true }], override = local.open }
  }
  groups   = each.value.groups
  override = each.value.override
}

module "relay" {
  source = "./relay"
  count  = 11
  value  = count.index == 10 ? azurerm_network_security_group.closed : azurerm_network_security_group.open
}

resource "azurerm_subnet" "case" {
  for_each             = { for i, name in keys(local.cases) : name => i }
  name                 = each.key
  resource_group_name  = local.rg.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = [cidrsubnet("10.0.0.0/16", 8, each.value)]
}

resource "azurerm_subnet_network_security_group_association" "case" {
  for_each                  = local.cases
  subnet_id                 = azurerm_subnet.case[each.key].id
  network_security_group_id = each.value
}
