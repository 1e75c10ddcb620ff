terraform {
  required_providers {
    azurerm   = { source = "hashicorp/azurerm", version = "~> 4.74" }
    planproof = { source = "planproof/planproof" }
  }
}

provider "azurerm" {
  features {}
}

variable "denied_range" {
  description = "The range that the database's subnet refuses."
  type        = string
  default     = "10.0.1.0/24"
}

locals {
  group    = "rg-shop"
  location = "westeurope"
}

resource "azurerm_virtual_network" "shop" {
  name                = "vnet-shop"
  location            = local.location
  resource_group_name = local.group
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "tier" {
  for_each = { web = "10.0.1.0/24", db = "10.0.2.0/24" }

  name                 = "snet-${each.key}"
  resource_group_name  = local.group
  virtual_network_name = azurerm_virtual_network.shop.name
  address_prefixes     = [each.value]
}

resource "azurerm_network_security_group" "db" {
  name                = "nsg-db"
  location            = local.location
  resource_group_name = local.group

  security_rule {
    name                       = "no-web"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = var.denied_range
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "db" {
  subnet_id                 = azurerm_subnet.tier["db"].id
  network_security_group_id = azurerm_network_security_group.db.id
}
