# Addresses that lead somewhere else: public IPs, a prefix, a firewall and a load balancer.

locals {
  group  = "addresses"
  region = "uaenorth"
}

resource "azurerm_virtual_network" "this" {
  name                = "this"
  resource_group_name = local.group
  location            = local.region
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "this" {
  for_each             = { AzureFirewallSubnet = 0, open = 1, client = 2, shut = 3 }
  name                 = each.key
  resource_group_name  = local.group
  virtual_network_name = azurerm_virtual_network.this.name
  address_prefixes     = [cidrsubnet("10.0.0.0/16", 8, each.value)]
}

resource "azurerm_network_security_group" "this" {
  for_each            = { open = "Allow", shut = "Deny" }
  name                = each.key
  resource_group_name = local.group
  location            = local.region

  security_rule {
    name                       = "all"
    priority                   = 100
    direction                  = "Inbound"
    access                     = each.value
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each                  = azurerm_network_security_group.this
  subnet_id                 = azurerm_subnet.this[each.key].id
  network_security_group_id = each.value.id
}

resource "azurerm_public_ip_prefix" "this" {
  name                = "this"
  resource_group_name = local.group
  location            = local.region
  prefix_length       = 28
}

resource "azurerm_public_ip" "this" {
  for_each            = toset(["open", "shut", "drawn", "firewall", "spare"])
  name                = each.key
  resource_group_name = local.group
  location            = local.region
  allocation_method   = "Static"
  public_ip_prefix_id = each.key == "drawn" ? azurerm_public_ip_prefix.this.id : null
}

variable "hide_an_id" {
  description = "Attaches the spare address by an ID that no plan can show."
  default     = false
}

resource "terraform_data" "hidden" {
  input = uuid() == "" ? "" : azurerm_public_ip.this["spare"].id
}

resource "azurerm_network_interface" "this" {
  for_each            = merge({ open = "open", shut = "shut", drawn = "open" }, var.hide_an_id ? { spare = "open" } : {})
  name                = each.key
  resource_group_name = local.group
  location            = local.region

  ip_configuration {
    name                          = "primary"
    subnet_id                     = azurerm_subnet.this[each.value].id
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = each.key == "spare" ? trimspace(terraform_data.hidden.output) : azurerm_public_ip.this[each.key].id
  }
}

resource "azurerm_lb" "internal" {
  name                = "internal"
  resource_group_name = local.group
  location            = local.region

  frontend_ip_configuration {
    name      = "front"
    subnet_id = azurerm_subnet.this["shut"].id
  }
}

resource "azurerm_lb_backend_address_pool" "this" {
  name            = "this"
  loadbalancer_id = azurerm_lb.internal.id
}

resource "azurerm_network_interface_backend_address_pool_association" "this" {
  network_interface_id    = azurerm_network_interface.this["open"].id
  ip_configuration_name   = "primary"
  backend_address_pool_id = azurerm_lb_backend_address_pool.this.id
}

resource "azurerm_firewall" "this" {
  name                = "this"
  resource_group_name = local.group
  location            = local.region
  sku_name            = "AZFW_VNet"
  sku_tier            = "Standard"

  ip_configuration {
    name                 = "primary"
    subnet_id            = azurerm_subnet.this["AzureFirewallSubnet"].id
    public_ip_address_id = azurerm_public_ip.this["firewall"].id
  }
}

resource "azurerm_firewall_nat_rule_collection" "this" {
  name                = "this"
  resource_group_name = local.group
  azure_firewall_name = azurerm_firewall.this.name
  priority            = 100
  action              = "Dnat"

  rule {
    name                  = "away"
    protocols             = ["TCP"]
    source_addresses      = ["*"]
    destination_addresses = [azurerm_public_ip.this["firewall"].ip_address]
    destination_ports     = ["8443"]
    translated_address    = "198.51.100.20"
    translated_port       = 8443
  }
}
