locals {
  shared = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shared/providers"
}

resource "azurerm_storage_account" "this" {
  for_each = {
    local  = ["UK South", "ZRS"], source = ["uksouth", "LRS"], abroad = ["westeurope", "LRS"], unpaired = ["qatarcentral", "GRS"]
    brazil = ["brazilsouth", "RAGZRS"], sweden = ["swedensouth", "GRS"], new = ["atlantisnorth", "GRS"]
  }
  name                     = "st${each.key}"
  resource_group_name      = "rg"
  location                 = each.value[0]
  account_tier             = "Standard"
  account_replication_type = each.value[1]
  tags                     = { Class = contains(["local", "abroad"], each.key) ? "secret" : "open" }
}

resource "azurerm_storage_object_replication" "this" {
  source_storage_account_id      = azurerm_storage_account.this["source"].id
  destination_storage_account_id = azurerm_storage_account.this["abroad"].id
  rules {
    source_container_name      = "files"
    destination_container_name = "files"
  }
}

resource "azurerm_storage_blob" "this" {
  name                   = "file"
  storage_account_name   = azurerm_storage_account.this["local"].name
  storage_container_name = "files"
  type                   = "Block"
}

data "azurerm_storage_account" "elsewhere" {
  name                = "stelsewhere"
  resource_group_name = "shared"
  depends_on          = [azurerm_storage_blob.this]
}

resource "azurerm_key_vault" "this" {
  for_each            = toset(["uksouth", "westus3"])
  name                = "kv-${each.key}"
  resource_group_name = "rg"
  location            = each.key
  sku_name            = "standard"
  tenant_id           = "00000000-0000-0000-0000-000000000000"
}

resource "azurerm_mssql_server" "this" {
  for_each                     = toset(["uksouth", "westeurope"])
  name                         = "sql-${each.key}"
  resource_group_name          = "rg"
  location                     = each.key
  version                      = "12.0"
  administrator_login          = "boss"
  administrator_login_password = "Not-a-real-1"
}

resource "azurerm_mssql_database" "this" {
  for_each = {
    local     = ["S0", "Local", true], geo = ["S0", "Geo", false], grouped = ["S0", "Zone", true], copied = ["S0", "Zone", true]
    warehouse = ["DW100c", "Local", false], torn = ["DW100c", "Geo", false]
  }
  name                 = each.key
  server_id            = azurerm_mssql_server.this["uksouth"].id
  sku_name             = each.value[0]
  storage_account_type = each.value[1]
  geo_backup_enabled   = each.value[2]
}

resource "azurerm_mssql_database" "secondary" {
  name                        = "copied"
  server_id                   = azurerm_mssql_server.this["westeurope"].id
  create_mode                 = "Secondary"
  creation_source_database_id = azurerm_mssql_database.this["copied"].id
  storage_account_type        = "Local"
}

resource "azurerm_mssql_failover_group" "this" {
  name      = "failover"
  server_id = azurerm_mssql_server.this["uksouth"].id
  databases = [azurerm_mssql_database.this["grouped"].id]
  partner_server { id = azurerm_mssql_server.this["westeurope"].id }
  read_write_endpoint_failover_policy { mode = "Manual" }
}

resource "azurerm_cosmosdb_account" "this" {
  for_each            = { default = [], local = [["Periodic", "Local"]], continuous = [["Continuous", null]] }
  name                = "cosmos-${each.key}"
  resource_group_name = "rg"
  location            = "uksouth"
  offer_type          = "Standard"
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = "UK South"
    failover_priority = 0
  }
  dynamic "backup" {
    for_each = each.value
    content {
      type               = backup.value[0]
      storage_redundancy = backup.value[1]
    }
  }
}

resource "azurerm_cosmosdb_sql_database" "this" {
  for_each            = azurerm_cosmosdb_account.this
  name                = "db"
  resource_group_name = "rg"
  account_name        = each.value.name
}

resource "azurerm_postgresql_flexible_server" "primary" {
  name                = "pg-primary"
  resource_group_name = "rg"
  location            = "uksouth"
}

resource "azurerm_postgresql_flexible_server" "replica" {
  name                = "pg-replica"
  resource_group_name = "rg"
  location            = "francecentral"
  create_mode         = "Replica"
  source_server_id    = azurerm_postgresql_flexible_server.primary.id
}

resource "azurerm_app_configuration" "this" {
  name                = "settings"
  resource_group_name = "rg"
  location            = "uksouth"
  sku                 = "standard"
  replica {
    name     = "us"
    location = "eastus"
  }
}

resource "azurerm_eventhub_namespace" "this" {
  for_each            = { captured = "uksouth", primary = "uksouth", partner = "westeurope" }
  name                = "events-${each.key}"
  resource_group_name = "rg"
  location            = each.value
  sku                 = "Standard"
}

resource "azurerm_eventhub_namespace_disaster_recovery_config" "this" {
  name                 = "recovery"
  resource_group_name  = "rg"
  namespace_name       = azurerm_eventhub_namespace.this["primary"].name
  partner_namespace_id = azurerm_eventhub_namespace.this["partner"].id
}

resource "azurerm_eventhub" "captured" {
  name              = "captured"
  namespace_id      = azurerm_eventhub_namespace.this["captured"].id
  partition_count   = 1
  message_retention = 1
  capture_description {
    enabled  = true
    encoding = "Avro"
    destination {
      name                = "EventHubArchive.AzureBlockBlob"
      archive_name_format = "{Namespace}/{EventHub}/{PartitionId}/{Year}/{Month}/{Day}/{Hour}/{Minute}/{Second}"
      blob_container_name = "files"
      storage_account_id  = azurerm_storage_account.this["abroad"].id
    }
  }
}

resource "azurerm_cognitive_account" "this" {
  for_each            = toset(["uksouth", "swedencentral", "eastus"])
  name                = each.key
  resource_group_name = "rg"
  location            = each.key
  kind                = "OpenAI"
  sku_name            = "S0"
}

resource "azurerm_cognitive_deployment" "this" {
  for_each = {
    uk      = [azurerm_cognitive_account.this["uksouth"].id, "DataZoneStandard"]
    eu      = [azurerm_cognitive_account.this["swedencentral"].id, "DataZoneBatch"]
    us      = [azurerm_cognitive_account.this["eastus"].id, "ProvisionedManaged"]
    foreign = ["${local.shared}/Microsoft.CognitiveServices/accounts/central", "GlobalStandard"]
  }
  name                 = each.key
  cognitive_account_id = each.value[0]
  sku { name = each.value[1] }
  model {
    format = "OpenAI"
    name   = "gpt-4o"
  }
}

resource "azurerm_private_endpoint" "this" {
  for_each            = { abroad = azurerm_storage_account.this["abroad"].id, foreign = "${local.shared}/Microsoft.Storage/storageAccounts/stcentral" }
  name                = each.key
  resource_group_name = "rg"
  location            = "uksouth"
  subnet_id           = "${local.shared}/Microsoft.Network/virtualNetworks/hub/subnets/endpoints"
  private_service_connection {
    name                           = "blob"
    private_connection_resource_id = each.value
    subresource_names              = ["blob"]
    is_manual_connection           = false
  }
}

resource "azurerm_container_app" "this" {
  name                         = "app"
  resource_group_name          = "rg"
  container_app_environment_id = "${local.shared}/Microsoft.App/managedEnvironments/central"
  revision_mode                = "Single"
  template {
    container {
      name   = "app"
      image  = "example.org/app"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}

resource "azurerm_communication_service" "this" {
  name                = "chat"
  resource_group_name = "rg"
  data_location       = "United States"
}
