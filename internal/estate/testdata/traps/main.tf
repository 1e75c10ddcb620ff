# Shapes that real providers give to blocks with unknowns. Record with tools/record.
terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
    random  = { source = "hashicorp/random" }
  }
}

variable "subscription_id" {
  default = "00000000-0000-0000-0000-000000000000"
}

provider "azurerm" {
  features {}
}

provider "azurerm" {
  alias           = "other"
  subscription_id = var.subscription_id
  features {}
}

resource "random_string" "suffix" {
  length = 4
}

locals {
  # Nothing can tell these before apply.
  unknown_list = split(",", random_string.suffix.result)
  coin         = random_string.suffix.result == "abcd"
  # Terraform cannot tell these, but an ID is never empty.
  one  = azurerm_resource_group.main.id != "" ? ["10.1.0.0/16"] : []
  none = azurerm_resource_group.main.id == "" ? ["10.1.0.0/16"] : []
}

resource "azurerm_resource_group" "main" {
  name     = "rg"
  location = "UAE North"
}

resource "azurerm_resource_group" "a" {
  provider = azurerm.other
  name     = "a-${random_string.suffix.result}"
  location = "uaenorth"
  tags     = { owner = "me", parent = azurerm_resource_group.main.id }
}

resource "azurerm_resource_group" "b" {
  name     = "b-${random_string.suffix.result}"
  location = "uaenorth"
}

resource "azurerm_application_security_group" "this" {
  count               = 2
  name                = "asg${count.index}"
  location            = "uaenorth"
  resource_group_name = azurerm_resource_group.a.name
}

resource "azurerm_virtual_network" "inline" {
  name                = "inline"
  location            = "uaenorth"
  resource_group_name = "rg"
  address_space       = ["10.0.0.0/16"]

  subnet {
    name             = "z"
    address_prefixes = ["10.0.1.0/24"]
    security_group   = azurerm_network_security_group.omitted.id
  }

  subnet {
    name             = "a"
    address_prefixes = ["10.0.0.0/24"]
    security_group   = azurerm_network_security_group.empty.id
  }
}

resource "azurerm_subnet" "app" {
  name                 = "app"
  resource_group_name  = "rg"
  virtual_network_name = "other"
  address_prefixes     = ["10.2.0.0/24"]
}

resource "azurerm_network_interface" "by_name" {
  name                = "by-name"
  location            = "uaenorth"
  resource_group_name = "rg"

  ip_configuration {
    name                          = "second"
    subnet_id                     = one([for s in azurerm_virtual_network.inline.subnet : s.id if s.name == "a"])
    private_ip_address_allocation = "Dynamic"
  }

  ip_configuration {
    name                          = "first"
    subnet_id                     = azurerm_subnet.app.id
    private_ip_address_allocation = "Static"
    private_ip_address            = azurerm_network_interface.by_position.private_ip_address
  }
}

resource "azurerm_network_interface" "by_position" {
  name                = "by-position"
  location            = "uaenorth"
  resource_group_name = "rg"

  ip_configuration {
    name                          = "only"
    subnet_id                     = tolist(azurerm_virtual_network.inline.subnet)[0].id
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = local.coin ? azurerm_subnet.app.id : null
  }
}

resource "azurerm_route" "chained" {
  name                   = "chained"
  resource_group_name    = "rg"
  route_table_name       = "rt"
  address_prefix         = "${azurerm_network_interface.by_name.ip_configuration[0].private_ip_address}/32"
  next_hop_type          = "VirtualAppliance"
  next_hop_in_ip_address = azurerm_network_interface.by_name.ip_configuration[1].private_ip_address
}

data "azurerm_subnet" "late" {
  name                 = azurerm_subnet.app.name
  resource_group_name  = "rg"
  virtual_network_name = "other"
}

resource "azurerm_subnet_network_security_group_association" "late" {
  subnet_id                 = data.azurerm_subnet.late.id
  network_security_group_id = coalesce(data.azurerm_subnet.late.network_security_group_id, azurerm_network_security_group.omitted.id)
}
