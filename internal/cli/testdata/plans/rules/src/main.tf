terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

provider "azurerm" {
  features {}
}

# Each case guards a subnet of its own with a group whose rules depend on an unknown, and a claim asks whether
# the client is kept out. A case's name starts with the answer, or with "either" if only the apply decides.

locals {
  heads = random_integer.coin.result == 1
  blank_rule = {
    description                                = ""
    direction                                  = "Inbound"
    protocol                                   = "*"
    source_address_prefix                      = "*"
    source_address_prefixes                    = []
    source_application_security_group_ids      = []
    source_port_range                          = "*"
    source_port_ranges                         = []
    destination_address_prefix                 = "*"
    destination_address_prefixes               = []
    destination_application_security_group_ids = []
    destination_port_range                     = "*"
    destination_port_ranges                    = []
  }
  cases = [
    "either_dynamic_allow",
    "either_dynamic_deny",
    "either_dynamic_range",
    "closed_dynamic_behind_deny",
    "open_dynamic_on_id",
    "closed_dynamic_on_id",
    "open_iterator",
    "either_access",
    "either_priority",
    "either_source",
    "either_source_in_set",
    "closed_source_either_way",
    "either_attribute_syntax",
    "closed_attribute_syntax",
  ]
}

resource "random_integer" "coin" {
  min = 0
  max = 1
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet"
  resource_group_name = "rg"
  location            = "uaenorth"
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "client" {
  name                 = "client"
  resource_group_name  = "rg"
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.255.0/24"]
}

resource "azurerm_subnet" "case" {
  for_each             = { for i, name in local.cases : name => i }
  name                 = each.key
  resource_group_name  = "rg"
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = [cidrsubnet("10.0.0.0/16", 8, each.value)]
}
