# A network with clients, a storage account with a private endpoint, and a zone for it.
variable "name" { type = string }
variable "n" { type = number }
variable "suffix" { default = "" }
variable "zone" { default = "privatelink.blob.core.windows.net" }
variable "linked" { default = true }
variable "grouped" { default = true }
variable "policy" { default = null }
variable "public" { default = false }
variable "manual" { default = false }
variable "address" { default = null }
variable "dns_servers" { default = null }
variable "location" { default = "uksouth" }

resource "azurerm_virtual_network" "this" {
  name                = var.name
  resource_group_name = var.name
  location            = "uksouth"
  address_space       = ["10.${var.n}.0.0/16"]
  dns_servers         = var.dns_servers
}

resource "azurerm_subnet" "this" {
  for_each             = { clients = 0, endpoints = 1 }
  name                 = each.key
  resource_group_name  = var.name
  virtual_network_name = azurerm_virtual_network.this.name
  address_prefixes     = ["10.${var.n}.${each.value}.0/24"]
}

resource "azurerm_storage_account" "this" {
  name                          = "st${var.n}x${var.suffix}"
  resource_group_name           = var.name
  location                      = var.location
  account_tier                  = "Standard"
  account_replication_type      = "LRS"
  public_network_access_enabled = var.public
}

resource "azurerm_private_dns_zone" "this" {
  name                = var.zone
  resource_group_name = var.name
}

resource "azurerm_private_dns_zone_virtual_network_link" "this" {
  count                 = var.linked ? 1 : 0
  name                  = var.name
  resource_group_name   = var.name
  private_dns_zone_name = azurerm_private_dns_zone.this.name
  virtual_network_id    = azurerm_virtual_network.this.id
  resolution_policy     = var.policy
}

resource "azurerm_private_endpoint" "this" {
  name                = var.name
  resource_group_name = var.name
  location            = "uksouth"
  subnet_id           = azurerm_subnet.this["endpoints"].id
  private_service_connection {
    name                           = "blob"
    private_connection_resource_id = azurerm_storage_account.this.id
    subresource_names              = ["blob"]
    is_manual_connection           = var.manual
    request_message                = var.manual ? "please" : null
  }
  dynamic "private_dns_zone_group" {
    for_each = var.grouped ? [1] : []
    content {
      name                 = "default"
      private_dns_zone_ids = [azurerm_private_dns_zone.this.id]
    }
  }
  dynamic "ip_configuration" {
    for_each = var.address[*]
    content {
      name               = "static"
      subresource_name   = "blob"
      private_ip_address = ip_configuration.value
    }
  }
}

output "network" { value = azurerm_virtual_network.this.id }
output "subnet" { value = { for name, s in azurerm_subnet.this : name => s.id } }
output "account" { value = azurerm_storage_account.this }
output "endpoint" { value = azurerm_private_endpoint.this }
