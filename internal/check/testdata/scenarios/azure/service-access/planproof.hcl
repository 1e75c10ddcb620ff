assert "storage_listed_subnet" {
  expect = "reachable"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "storage_unlisted_subnet" {
  expect = "unreachable"
  from   = "module.client[\"unlisted\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "storage_same_region_ip" {
  expect = "unreachable"
  from   = "module.client[\"nat\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "storage_other_region_ip" {
  expect = "reachable"
  from   = "module.client[\"far_nat\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "storage_endpoint_is_regional" {
  expect = "unreachable"
  from   = "module.client[\"far\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "storage_endpoint_covers_pair" {
  expect = "reachable"
  from   = "module.client[\"pair\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "storage_global_endpoint" {
  expect = "reachable"
  from   = "module.client[\"global\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "storage_switch_beats_rules" {
  expect = "unreachable"
  from   = ["module.client[\"listed\"].azurerm_subnet.this", "module.client[\"far_nat\"].azurerm_subnet.this"]
  to     = "azurerm_storage_account.this[\"off\"]"
}

assert "storage_allow_restricts_nothing" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_storage_account.this[\"open\"]"
}

assert "service_endpoint_is_not_private" {
  expect = "private"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "azurerm_storage_account.this[\"listing\"]"
}

assert "vault_any_region" {
  expect = "reachable"
  from   = "module.client[\"far\"].azurerm_subnet.this"
  to     = "azurerm_key_vault.this"
}

assert "vault_ip_rule" {
  expect = "reachable"
  from   = "module.client[\"nat\"].azurerm_subnet.this"
  to     = "azurerm_key_vault.this"
}

assert "vault_closed_to_internet" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_key_vault.this"
}

assert "model_by_subdomain" {
  expect = "reachable"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "fqdn:llm-sub.openai.azure.com"
  ports  = [443]
}

assert "model_unlisted" {
  expect = "unreachable"
  from   = ["module.client[\"unlisted\"].azurerm_subnet.this", "internet"]
  to     = "azurerm_cognitive_account.this"
}

assert "foundry_switch" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_ai_services.this"
}

assert "foreign_model_name" {
  expect = "unreachable"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "fqdn:other.openai.azure.com"
}

assert "search_listed" {
  expect = "reachable"
  from   = "203.0.113.5"
  to     = "azurerm_search_service.this"
}

assert "search_unlisted" {
  expect = "unreachable"
  from   = "198.51.100.5"
  to     = "azurerm_search_service.this"
}

assert "sql_closed_without_rules" {
  expect = "unreachable"
  from   = ["internet", "module.client[\"listed\"].azurerm_subnet.this"]
  to     = "azurerm_mssql_server.this[\"bare\"]"
}

assert "sql_all_of_azure" {
  expect = "unreachable"
  from   = "module.client[\"far_nat\"].azurerm_subnet.this"
  to     = "azurerm_mssql_server.this[\"azure\"]"
}

assert "sql_one_address" {
  expect = "reachable"
  from   = "203.0.113.7"
  to     = "azurerm_mssql_server.this[\"azure\"]"
}

assert "sql_subnet_rule" {
  expect = "reachable"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "azurerm_mssql_server.this[\"listing\"]"
}

assert "sql_endpoint_skips_pair" {
  expect = "unreachable"
  from   = "module.client[\"pair\"].azurerm_subnet.this"
  to     = "azurerm_mssql_server.this[\"listing\"]"
}

assert "sql_redirect_ports" {
  expect = "reachable"
  from   = "module.client[\"strict\"].azurerm_subnet.this"
  to     = "azurerm_mssql_server.this[\"listing\"]"
}

assert "sql_proxy" {
  expect = "reachable"
  from   = "module.client[\"strict\"].azurerm_subnet.this"
  to     = "azurerm_mssql_server.this[\"proxy\"]"
}

assert "postgres_own_address" {
  expect = "reachable"
  from   = "module.client[\"nat\"].azurerm_subnet.this"
  to     = "azurerm_postgresql_flexible_server.this"
}

assert "postgres_internet" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_postgresql_flexible_server.this"
}

assert "mysql_by_server_name" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_mysql_flexible_server.this"
}

assert "configuration_without_endpoint" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_app_configuration.this"
}

assert "cosmos_filter_off" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_cosmosdb_account.this[\"open\"]"
}

assert "cosmos_subnet_filter" {
  expect = "unreachable"
  from   = ["internet", "module.client[\"unlisted\"].azurerm_subnet.this"]
  to     = "azurerm_cosmosdb_account.this[\"subnets\"]"
}

assert "cosmos_listed" {
  expect = "reachable"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "azurerm_cosmosdb_account.this[\"subnets\"]"
}

assert "cosmos_all_of_azure" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_cosmosdb_account.this[\"azure\"]"
}

assert "registry_default_allow" {
  expect = "unreachable"
  from   = "198.51.100.5"
  to     = "azurerm_container_registry.this[\"Allow\"]"
}

assert "registry_default_deny" {
  expect = "unreachable"
  from   = "198.51.100.5"
  to     = "azurerm_container_registry.this[\"Deny\"]"
}

assert "bus_without_rules" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_servicebus_namespace.this[\"bare\"]"
}

assert "bus_with_rules" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_servicebus_namespace.this[\"listing\"]"
}

assert "bus_switches_differ" {
  expect = "unreachable"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "azurerm_servicebus_namespace.this[\"torn\"]"
}

assert "event_hubs_listed" {
  expect = "reachable"
  from   = "module.client[\"listed\"].azurerm_subnet.this"
  to     = "azurerm_eventhub_namespace.this"
}

assert "event_hubs_unlisted" {
  expect = "unreachable"
  from   = ["internet", "module.client[\"unlisted\"].azurerm_subnet.this"]
  to     = "azurerm_eventhub_namespace.this"
}

assume "no-kubernetes-load-balancers" {
  address = "azurerm_kubernetes_cluster.this"
  reason  = "leaves the API server as the only way in"
}

assert "api_server_listed" {
  expect   = "unreachable"
  from     = "203.0.113.5"
  to       = "azurerm_kubernetes_cluster.this"
  protocol = "tcp"
  ports    = [443]
}

assert "api_server_unlisted" {
  expect   = "unreachable"
  from     = "198.51.100.5"
  to       = "azurerm_kubernetes_cluster.this"
  protocol = "tcp"
  ports    = [443]
}

assert "allow_rules_close_nothing" {
  expect = "unreachable"
  from   = "192.0.2.1"
  to     = "azurerm_linux_web_app.inbound[\"allow_only\"]"
}

assert "scm_has_its_own_list" {
  expect = "unreachable"
  from   = "192.0.2.1"
  to     = "azurerm_linux_web_app.inbound[\"scm_open\"]"
}

assert "app_closed" {
  expect = "unreachable"
  from   = ["192.0.2.1", "203.0.113.9", "module.client[\"unlisted\"].azurerm_subnet.this"]
  to     = "azurerm_linux_web_app.inbound[\"closed\"]"
}

assert "app_listed" {
  expect = "reachable"
  from   = ["198.51.100.5", "module.client[\"listed\"].azurerm_subnet.this"]
  to     = "azurerm_linux_web_app.inbound[\"closed\"]"
}

assert "app_alone_has_egress" {
  expect = "reachable"
  from   = "azurerm_linux_web_app.outbound[\"alone\"]"
  to     = "internet"
  ports  = [443]
}

assert "app_alone_has_no_way_in" {
  expect = "unreachable"
  from   = "azurerm_linux_web_app.outbound[\"alone\"]"
  to     = "module.client[\"apps\"].azurerm_subnet.this"
}

assert "app_skips_the_subnet" {
  expect   = "unreachable"
  from     = "azurerm_linux_web_app.outbound[\"split\"]"
  to       = "internet"
  protocol = "tcp"
  ports    = [443]
}

assert "app_routes_all" {
  expect   = "unreachable"
  from     = ["azurerm_linux_web_app.outbound[\"all\"]", "azurerm_linux_web_app.outbound[\"setting\"]", "azurerm_linux_web_app.outbound[\"swift\"]"]
  to       = "internet"
  protocol = "tcp"
  ports    = [443]
}

assert "app_private_traffic" {
  expect = "reachable"
  from   = "azurerm_linux_web_app.outbound[\"split\"]"
  to     = "module.client[\"apps\"].azurerm_subnet.this"
  ports  = [80]
}
