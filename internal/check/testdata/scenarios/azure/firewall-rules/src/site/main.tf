# A hub at 10.N.0.0/24 with a firewall, and spokes a (10.N.1.0/24) and b (10.N.2.0/24) that send it everything.
variable "n" { type = number }
variable "policy" { default = null }
variable "keep" { default = null }
variable "b_admits" { default = "10.0.0.0/8" }

locals {
  networks = { hub = 0, a = 1, b = 2 }
  spokes   = toset(["a", "b"])
  links    = { hub-a = ["hub", "a"], a-hub = ["a", "hub"], hub-b = ["hub", "b"], b-hub = ["b", "hub"] }
}

resource "azurerm_virtual_network" "this" {
  for_each            = local.networks
  name                = "${each.key}${var.n}"
  resource_group_name = "rg"
  location            = "uksouth"
  address_space       = ["10.${var.n}.${each.value}.0/24"]
}

resource "azurerm_subnet" "this" {
  for_each             = local.networks
  name                 = each.key == "hub" ? "AzureFirewallSubnet" : each.key
  resource_group_name  = "rg"
  virtual_network_name = azurerm_virtual_network.this[each.key].name
  address_prefixes     = ["10.${var.n}.${each.value}.0/26"]
}

resource "azurerm_virtual_network_peering" "this" {
  for_each                  = local.links
  name                      = each.key
  resource_group_name       = "rg"
  virtual_network_name      = azurerm_virtual_network.this[each.value[0]].name
  remote_virtual_network_id = azurerm_virtual_network.this[each.value[1]].id
  allow_forwarded_traffic   = true
}

resource "azurerm_public_ip" "this" {
  name                = "fw${var.n}"
  resource_group_name = "rg"
  location            = "uksouth"
  allocation_method   = "Static"
}

resource "azurerm_firewall" "this" {
  name                = "fw${var.n}"
  resource_group_name = "rg"
  location            = "uksouth"
  sku_name            = "AZFW_VNet"
  sku_tier            = "Premium"
  firewall_policy_id  = var.policy
  private_ip_ranges   = var.keep
  ip_configuration {
    name                 = "main"
    subnet_id            = azurerm_subnet.this["hub"].id
    public_ip_address_id = azurerm_public_ip.this.id
  }
}

resource "azurerm_route_table" "this" {
  name                = "spokes${var.n}"
  resource_group_name = "rg"
  location            = "uksouth"
  route {
    name                   = "default"
    address_prefix         = "0.0.0.0/0"
    next_hop_type          = "VirtualAppliance"
    next_hop_in_ip_address = azurerm_firewall.this.ip_configuration[0].private_ip_address
  }
}

resource "azurerm_subnet_route_table_association" "this" {
  for_each       = local.spokes
  subnet_id      = azurerm_subnet.this[each.key].id
  route_table_id = azurerm_route_table.this.id
}

resource "azurerm_network_security_group" "b" {
  name                = "b${var.n}"
  resource_group_name = "rg"
  location            = "uksouth"
  dynamic "security_rule" {
    for_each = { 100 = ["Allow", var.b_admits], 200 = ["Deny", "*"] }
    content {
      name                       = security_rule.value[0]
      priority                   = security_rule.key
      direction                  = "Inbound"
      access                     = security_rule.value[0]
      protocol                   = "*"
      source_address_prefix      = security_rule.value[1]
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "b" {
  subnet_id                 = azurerm_subnet.this["b"].id
  network_security_group_id = azurerm_network_security_group.b.id
}

output "public_ip" { value = azurerm_public_ip.this.ip_address }
output "firewall" { value = azurerm_firewall.this }
output "network" { value = azurerm_virtual_network.this }
output "subnet" { value = azurerm_subnet.this }
