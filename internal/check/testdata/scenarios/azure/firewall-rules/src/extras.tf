resource "azurerm_ip_group" "partners" {
  name                = "partners"
  resource_group_name = "rg"
  location            = "uksouth"
  cidrs               = ["198.51.100.10-198.51.100.20"]
}

resource "azurerm_ip_group_cidr" "partner" {
  ip_group_id = azurerm_ip_group.partners.id
  cidr        = "203.0.113.0/24"
}

resource "azurerm_firewall_network_rule_collection" "classic" {
  for_each            = { 100 = ["Deny", "5432"], 200 = ["Allow", "5000-6000"] }
  name                = "c${each.key}"
  azure_firewall_name = module.classic.firewall.name
  resource_group_name = "rg"
  priority            = each.key
  action              = each.value[0]
  rule {
    name                  = "r${each.key}"
    source_addresses      = ["10.6.1.0/24"]
    destination_addresses = ["10.6.2.0/24"]
    destination_ports     = [each.value[1]]
    protocols             = ["TCP"]
  }
}

resource "azurerm_firewall_application_rule_collection" "classic" {
  name                = "web"
  azure_firewall_name = module.classic.firewall.name
  resource_group_name = "rg"
  priority            = 100
  action              = "Allow"
  rule {
    name             = "registry"
    source_addresses = ["*"]
    target_fqdns     = ["MCR.microsoft.com"]
    protocol {
      type = "Https"
      port = 443
    }
  }
}

resource "random_string" "suffix" {
  length  = 6
  special = false
  upper   = false
}

resource "azurerm_storage_account" "this" {
  for_each                      = toset(["a", "b", "c", "urlonly"])
  name                          = each.key == "urlonly" ? each.key : "st${each.key}${random_string.suffix.result}"
  resource_group_name           = "rg"
  location                      = "uksouth"
  account_tier                  = "Standard"
  account_replication_type      = "LRS"
  public_network_access_enabled = each.key != "urlonly"
}

resource "azurerm_private_endpoint" "urlonly" {
  name                = "urlonly"
  resource_group_name = "rg"
  location            = "uksouth"
  subnet_id           = module.stores.subnet["b"].id
  private_service_connection {
    name                           = "blob"
    private_connection_resource_id = azurerm_storage_account.this["urlonly"].id
    subresource_names              = ["blob"]
    is_manual_connection           = false
  }
}

locals {
  hubs = { east = [module.east, module.west, "10.10.0.0/16"], west = [module.west, module.east, "10.9.0.0/16"] }
}

resource "azurerm_virtual_network_peering" "hubs" {
  for_each                  = local.hubs
  name                      = each.key
  resource_group_name       = "rg"
  virtual_network_name      = each.value[0].network["hub"].name
  remote_virtual_network_id = each.value[1].network["hub"].id
  allow_forwarded_traffic   = true
}

resource "azurerm_route_table" "hubs" {
  for_each            = local.hubs
  name                = each.key
  resource_group_name = "rg"
  location            = "uksouth"
  route {
    name                   = "other"
    address_prefix         = each.value[2]
    next_hop_type          = "VirtualAppliance"
    next_hop_in_ip_address = each.value[1].firewall.ip_configuration[0].private_ip_address
  }
}

resource "azurerm_subnet_route_table_association" "hubs" {
  for_each       = local.hubs
  subnet_id      = each.value[0].subnet["hub"].id
  route_table_id = azurerm_route_table.hubs[each.key].id
}
