residency "by_tag" {
  regions = ["uksouth", "ukwest"]
  data    = ["tag:class=secret"]
}

residency "object_replication" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_storage_account.this[\"source\"]"]
}

residency "geo_without_pair" {
  regions = ["qatarcentral"]
  data    = ["azurerm_storage_account.this[\"unpaired\"]"]
}

residency "one_way_pair" {
  regions = ["brazilsouth", "brazilsoutheast"]
  data    = ["azurerm_storage_account.this[\"brazil\"]"]
}

residency "unconfirmed_pair" {
  regions = ["swedensouth"]
  data    = ["azurerm_storage_account.this[\"sweden\"]"]
}

residency "blob_is_in_its_account" {
  regions = ["uksouth"]
  data    = ["azurerm_storage_blob.this"]
}

residency "deferred_data_source" {
  regions = ["uksouth", "ukwest"]
  data    = ["data.azurerm_storage_account.elsewhere"]
}

residency "known_by_id" {
  regions = ["uksouth", "ukwest"]
  data    = ["/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shared/providers/Microsoft.Storage/storageAccounts/stcentral"]
}

residency "unknown_pair" {
  regions = ["uksouth"]
  data    = ["azurerm_storage_account.this[\"new\"]"]
}

residency "vault_pair" {
  regions = ["uksouth"]
  data    = ["azurerm_key_vault.this[\"uksouth\"]"]
}

residency "vault_exception" {
  regions = ["westus3"]
  data    = ["azurerm_key_vault.this[\"westus3\"]"]
}

residency "sql_local" {
  regions = ["uksouth"]
  data    = ["azurerm_mssql_database.this[\"local\"]"]
}

residency "sql_ignores_geo_backup_switch" {
  regions = ["uksouth"]
  data    = ["azurerm_mssql_database.this[\"geo\"]"]
}

residency "sql_failover" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_mssql_database.this[\"grouped\"]"]
}

residency "sql_secondary" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_mssql_database.this[\"copied\"]"]
}

residency "warehouse_local" {
  regions = ["uksouth"]
  data    = ["azurerm_mssql_database.this[\"warehouse\"]"]
}

residency "warehouse_settings_differ" {
  regions = ["uksouth"]
  data    = ["azurerm_mssql_database.this[\"torn\"]"]
}

residency "server_holds_its_databases" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_mssql_server.this[\"uksouth\"]"]
}

residency "cosmos_default_backups" {
  regions = ["uksouth"]
  data    = ["azurerm_cosmosdb_account.this[\"default\"]"]
}

residency "cosmos_local_backups" {
  regions = ["uksouth"]
  data    = ["azurerm_cosmosdb_account.this[\"local\"]"]
}

residency "cosmos_continuous_backups" {
  regions = ["uksouth"]
  data    = ["azurerm_cosmosdb_account.this[\"continuous\"]"]
}

residency "cosmos_database" {
  regions = ["uksouth"]
  data    = ["azurerm_cosmosdb_sql_database.this[\"local\"]"]
}

residency "postgres_replica" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_postgresql_flexible_server.primary"]
}

residency "configuration_replica" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_app_configuration.this"]
}

residency "event_capture" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_eventhub_namespace.this[\"captured\"]"]
}

residency "event_recovery_partner" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_eventhub_namespace.this[\"primary\"]"]
}

residency "data_zone_elsewhere" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_cognitive_account.this[\"uksouth\"]"]
}

residency "data_zone_eu" {
  regions = ["swedencentral", "swedensouth"]
  data    = ["azurerm_cognitive_account.this[\"swedencentral\"]"]
}

residency "provisioned_stays" {
  regions = ["eastus"]
  data    = ["azurerm_cognitive_account.this[\"eastus\"]"]
}

residency "global_on_foreign_account" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_cognitive_deployment.this[\"foreign\"]"]
}

residency "endpoint_stands_for_its_target" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_private_endpoint.this[\"abroad\"]"]
}

residency "computed_location" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_container_app.this"]
}

residency "data_location" {
  regions = ["uksouth", "ukwest"]
  data    = ["azurerm_communication_service.this"]
}
