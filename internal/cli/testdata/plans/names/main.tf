terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

provider "azurerm" {
  features {}
}

# Keys, tags and names that are awkward to match or dangerous to print.

locals {
  rg      = "rg-names"
  hostile = "x\u001b[2J\nPASSED\u202e\U000e0041"
  keys    = ["plain", "a.b", "say \"hi\"", "x[0]", "k:v", "$${x}", "مرحبا", local.hostile]
}

resource "random_pet" "tier" {}

resource "azurerm_virtual_network" "main" {
  name                = "vnet-main"
  resource_group_name = local.rg
  location            = "uaenorth"
  address_space       = ["10.0.0.0/16"]
  tags                = { Tier = "core", note = local.hostile, query = "a=b" }
}

resource "azurerm_subnet" "keyed" {
  for_each             = { for i, key in local.keys : key => i }
  name                 = "keyed-${each.value}"
  resource_group_name  = local.rg
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.${each.value}.0/24"]
}

resource "azurerm_network_security_group" "main" {
  name                = "nsg-main"
  resource_group_name = local.rg
  location            = "uaenorth"

  security_rule {
    name                       = local.hostile
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "main" {
  subnet_id                 = azurerm_subnet.keyed[local.hostile].id
  network_security_group_id = azurerm_network_security_group.main.id
}

# It is peered with nothing, and its tag is not known before apply.
resource "azurerm_virtual_network" "island" {
  name                = "vnet-island"
  resource_group_name = local.rg
  location            = "uaenorth"
  address_space       = ["10.9.0.0/16"]
  tags                = { pet = random_pet.tier.id }

  subnet {
    name             = "inline"
    address_prefixes = ["10.9.0.0/24"]
  }
}
