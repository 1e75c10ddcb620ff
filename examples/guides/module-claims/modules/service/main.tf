terraform {
  required_providers {
    azurerm   = { source = "hashicorp/azurerm" }
    planproof = { source = "planproof/planproof" }
  }
}

variable "name" {
  type = string
}

variable "cidr" {
  type = string
}

variable "admin_ranges" {
  description = "The ranges that may connect to the database."
  type        = list(string)
}

locals {
  group    = "rg-${var.name}"
  location = "westeurope"
  rules = {
    admins = { priority = 100, access = "Allow", sources = var.admin_ranges }
    rest   = { priority = 4000, access = "Deny", sources = ["0.0.0.0/0"] }
  }
}

resource "azurerm_virtual_network" "this" {
  name                = "vnet-${var.name}"
  location            = local.location
  resource_group_name = local.group
  address_space       = [var.cidr]
}

resource "azurerm_subnet" "tier" {
  for_each = { web = 1, db = 2 }

  name                 = "snet-${each.key}"
  resource_group_name  = local.group
  virtual_network_name = azurerm_virtual_network.this.name
  address_prefixes     = [cidrsubnet(var.cidr, 8, each.value)]
}

resource "azurerm_network_security_group" "db" {
  name                = "nsg-db"
  location            = local.location
  resource_group_name = local.group

  dynamic "security_rule" {
    for_each = local.rules
    content {
      name                       = security_rule.key
      priority                   = security_rule.value.priority
      direction                  = "Inbound"
      access                     = security_rule.value.access
      protocol                   = "*"
      source_address_prefixes    = security_rule.value.sources
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "db" {
  subnet_id                 = azurerm_subnet.tier["db"].id
  network_security_group_id = azurerm_network_security_group.db.id
}
