# A hub with a firewall, and a spoke (10.N.16.0/20) that holds clients and the private endpoint of a vault.
variable "name" { type = string }
variable "site" {
  type = object({
    n          = number
    location   = optional(string, "uksouth")
    route      = optional(string, "0.0.0.0/0")
    literal    = optional(bool, false)
    policies   = optional(string, "Disabled")
    closed     = optional(bool, false)
    allow      = optional(string)
    keep       = optional(list(string))
    links      = optional(set(string), ["spoke"])
    endpoints  = optional(number, 1)
    proxy      = optional(bool, false)
    service_at = optional(string)
    listed     = optional(string)
  })
}

locals {
  net     = "10.${var.site.n}"
  subnets = { hub = ["hub", 0], clients = ["spoke", 16], endpoints = ["spoke", 17] }
}

resource "azurerm_virtual_network" "this" {
  for_each            = { hub = 0, spoke = 16 }
  name                = each.key
  resource_group_name = var.name
  location            = var.site.location
  address_space       = ["${local.net}.${each.value}.0/20"]
}

resource "azurerm_virtual_network_dns_servers" "proxy" {
  count              = var.site.proxy ? 1 : 0
  virtual_network_id = azurerm_virtual_network.this["spoke"].id
  dns_servers        = [azurerm_firewall.this.ip_configuration[0].private_ip_address]
}

resource "azurerm_subnet" "this" {
  for_each                          = local.subnets
  name                              = each.key == "hub" ? "AzureFirewallSubnet" : each.key
  resource_group_name               = var.name
  virtual_network_name              = azurerm_virtual_network.this[each.value[0]].name
  address_prefixes                  = ["${local.net}.${each.value[1]}.0/24"]
  private_endpoint_network_policies = each.key == "endpoints" ? var.site.policies : "Disabled"
  service_endpoints                 = each.key == var.site.service_at ? ["Microsoft.KeyVault"] : []
}

resource "azurerm_virtual_network_peering" "this" {
  for_each                  = { hub = "spoke", spoke = "hub" }
  name                      = each.value
  resource_group_name       = var.name
  virtual_network_name      = azurerm_virtual_network.this[each.key].name
  remote_virtual_network_id = azurerm_virtual_network.this[each.value].id
  allow_forwarded_traffic   = true
}

resource "azurerm_public_ip" "this" {
  name                = var.name
  resource_group_name = var.name
  location            = var.site.location
  allocation_method   = "Static"
}

resource "azurerm_firewall" "this" {
  name                = "firewall"
  resource_group_name = var.name
  location            = var.site.location
  sku_name            = "AZFW_VNet"
  sku_tier            = "Standard"
  private_ip_ranges   = var.site.keep
  dns_proxy_enabled   = var.site.proxy
  ip_configuration {
    name                 = "main"
    subnet_id            = azurerm_subnet.this["hub"].id
    public_ip_address_id = azurerm_public_ip.this.id
  }
}

resource "azurerm_firewall_network_rule_collection" "this" {
  count               = var.site.allow == "network" ? 1 : 0
  name                = "web"
  azure_firewall_name = azurerm_firewall.this.name
  resource_group_name = var.name
  priority            = 100
  action              = "Allow"
  rule {
    name                  = "web"
    source_addresses      = ["*"]
    destination_addresses = ["${local.net}.17.0/24", "AzureKeyVault"]
    destination_ports     = ["443"]
    protocols             = ["TCP"]
  }
}

resource "azurerm_firewall_application_rule_collection" "this" {
  count               = contains(["name", "tag"], coalesce(var.site.allow, "none")) ? 1 : 0
  name                = "web"
  azure_firewall_name = azurerm_firewall.this.name
  resource_group_name = var.name
  priority            = 100
  action              = "Allow"
  rule {
    name             = "web"
    source_addresses = ["*"]
    target_fqdns     = var.site.allow == "name" ? ["kv${var.site.n}.vault.azure.net"] : null
    fqdn_tags        = var.site.allow == "tag" ? ["WindowsUpdate"] : null
    dynamic "protocol" {
      for_each = var.site.allow == "name" ? [443] : []
      content {
        type = "Https"
        port = protocol.value
      }
    }
  }
}

resource "azurerm_route_table" "this" {
  name                = var.name
  resource_group_name = var.name
  location            = var.site.location
  route {
    name                   = "inspect"
    address_prefix         = replace(var.site.route, "N", var.site.n)
    next_hop_type          = "VirtualAppliance"
    next_hop_in_ip_address = var.site.literal ? "${local.net}.0.4" : azurerm_firewall.this.ip_configuration[0].private_ip_address
  }
}

resource "azurerm_subnet_route_table_association" "this" {
  subnet_id      = azurerm_subnet.this["clients"].id
  route_table_id = azurerm_route_table.this.id
}

resource "azurerm_network_security_group" "closed" {
  count               = var.site.closed ? 1 : 0
  name                = var.name
  resource_group_name = var.name
  location            = var.site.location
  security_rule {
    name                       = "closed"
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

resource "azurerm_subnet_network_security_group_association" "closed" {
  count                     = var.site.closed ? 1 : 0
  subnet_id                 = azurerm_subnet.this["endpoints"].id
  network_security_group_id = azurerm_network_security_group.closed[0].id
}

resource "azurerm_key_vault" "this" {
  name                          = "kv${var.site.n}"
  resource_group_name           = var.name
  location                      = var.site.location
  sku_name                      = "standard"
  tenant_id                     = "00000000-0000-0000-0000-000000000000"
  public_network_access_enabled = var.site.endpoints == 0
  network_acls {
    bypass                     = "None"
    default_action             = "Deny"
    ip_rules                   = var.site.listed == "address" ? [azurerm_public_ip.this.ip_address] : []
    virtual_network_subnet_ids = [for name, s in azurerm_subnet.this : s.id if name == var.site.listed]
  }
}

resource "azurerm_private_dns_zone" "this" {
  name                = "privatelink.vaultcore.azure.net"
  resource_group_name = var.name
}

resource "azurerm_private_dns_zone_virtual_network_link" "this" {
  for_each              = var.site.links
  name                  = each.key
  resource_group_name   = var.name
  private_dns_zone_name = azurerm_private_dns_zone.this.name
  virtual_network_id    = azurerm_virtual_network.this[each.key].id
}

resource "azurerm_private_endpoint" "this" {
  count               = var.site.endpoints
  name                = "vault${count.index}"
  resource_group_name = var.name
  location            = var.site.location
  subnet_id           = azurerm_subnet.this[count.index == 0 ? "endpoints" : "clients"].id
  private_service_connection {
    name                           = "vault"
    private_connection_resource_id = azurerm_key_vault.this.id
    subresource_names              = ["vault"]
    is_manual_connection           = false
  }
  private_dns_zone_group {
    name                 = "default"
    private_dns_zone_ids = [azurerm_private_dns_zone.this.id]
  }
}
