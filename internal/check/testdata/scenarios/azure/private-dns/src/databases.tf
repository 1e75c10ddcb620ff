locals {
  zones = {
    sql      = ["privatelink.database.windows.net", "databases"]
    postgres = ["privatelink.postgres.database.azure.com", "databases"]
    injected = ["pg${random_string.suffix.result}.private.postgres.database.azure.com", "good"]
    corp     = ["corp.example", "good"]
    vault    = ["privatelink.vaultcore.azure.net", "foreign"]
  }
  vault = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shared/providers/Microsoft.KeyVault/vaults/central"
}

resource "azurerm_private_dns_zone" "this" {
  for_each            = local.zones
  name                = each.value[0]
  resource_group_name = "dns"
}

resource "azurerm_private_dns_zone_virtual_network_link" "this" {
  for_each              = local.zones
  name                  = each.key
  resource_group_name   = "dns"
  private_dns_zone_name = azurerm_private_dns_zone.this[each.key].name
  virtual_network_id    = module.site[each.value[1]].network
}

resource "azurerm_private_dns_a_record" "intranet" {
  name                = "intranet"
  resource_group_name = "dns"
  zone_name           = azurerm_private_dns_zone.this["corp"].name
  ttl                 = 60
  records             = ["10.1.0.20"]
}

resource "azurerm_mssql_server" "this" {
  name                          = "sql-private"
  resource_group_name           = "rg"
  location                      = "uksouth"
  version                       = "12.0"
  public_network_access_enabled = false
  administrator_login           = "boss"
  administrator_login_password  = "Not-a-real-1"
}

resource "azurerm_postgresql_flexible_server" "this" {
  for_each                      = toset(["plain", "pooled"])
  name                          = "pg-${each.key}"
  resource_group_name           = "rg"
  location                      = "uksouth"
  public_network_access_enabled = false
}

resource "azurerm_postgresql_flexible_server_configuration" "pooled" {
  name      = "pgbouncer.enabled"
  server_id = azurerm_postgresql_flexible_server.this["pooled"].id
  value     = "true"
}

resource "azurerm_postgresql_flexible_server" "injected" {
  name                          = "pg-injected"
  resource_group_name           = "rg"
  location                      = "uksouth"
  public_network_access_enabled = false
  delegated_subnet_id           = module.site["good"].subnet["endpoints"]
  private_dns_zone_id           = azurerm_private_dns_zone.this["injected"].id
}

resource "azurerm_private_endpoint" "this" {
  for_each = {
    sql    = [azurerm_mssql_server.this.id, "sqlServer", "sql"]
    plain  = [azurerm_postgresql_flexible_server.this["plain"].id, "postgresqlServer", "postgres"]
    pooled = [azurerm_postgresql_flexible_server.this["pooled"].id, "postgresqlServer", "postgres"]
    vault  = [local.vault, "vault", "vault"]
  }
  name                = each.key
  resource_group_name = "rg"
  location            = "uksouth"
  subnet_id           = module.site[local.zones[each.value[2]][1]].subnet["endpoints"]
  private_service_connection {
    name                           = each.key
    private_connection_resource_id = each.value[0]
    subresource_names              = [each.value[1]]
    is_manual_connection           = false
  }
  private_dns_zone_group {
    name                 = "default"
    private_dns_zone_ids = [azurerm_private_dns_zone.this[each.value[2]].id]
  }
}
