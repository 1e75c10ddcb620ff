locals {
  endpoints = [for s in ["Storage", "KeyVault", "CognitiveServices", "Sql", "AzureCosmosDB", "ServiceBus", "EventHub", "Web"] : "Microsoft.${s}"]
  clients = {
    listed   = { n = 1, endpoints = local.endpoints }
    unlisted = { n = 2, endpoints = local.endpoints }
    nat      = { n = 3, nat = true }
    far_nat  = { n = 4, nat = true, location = "westeurope" }
    far      = { n = 5, endpoints = local.endpoints, location = "westeurope" }
    global   = { n = 6, endpoints = ["Microsoft.Storage.Global"], location = "westeurope" }
    pair     = { n = 7, endpoints = local.endpoints, location = "ukwest" }
    strict   = { n = 8, endpoints = local.endpoints, denied_ports = ["11000-11999"] }
    apps     = { n = 9, denied_ports = ["443"], nat = true }
  }
  subnets = [for name in ["listed", "nat", "far", "global", "pair", "strict"] : module.client[name].subnet]
  ips     = [module.client["nat"].ip, module.client["far_nat"].ip]
}

module "client" {
  source       = "./client"
  for_each     = local.clients
  name         = each.key
  n            = each.value.n
  location     = try(each.value.location, "uksouth")
  endpoints    = try(each.value.endpoints, [])
  nat          = try(each.value.nat, false)
  denied_ports = try(each.value.denied_ports, [])
}

resource "azurerm_storage_account" "this" {
  for_each                      = toset(["listing", "off", "open"])
  name                          = "st${each.key}"
  resource_group_name           = "rg"
  location                      = "uksouth"
  account_tier                  = "Standard"
  account_replication_type      = "LRS"
  public_network_access_enabled = each.key != "off"
}

resource "azurerm_storage_account_network_rules" "this" {
  for_each                   = azurerm_storage_account.this
  storage_account_id         = each.value.id
  default_action             = each.key == "open" ? "Allow" : "Deny"
  ip_rules                   = local.ips
  virtual_network_subnet_ids = local.subnets
}

resource "azurerm_key_vault" "this" {
  name                = "kvlisting"
  resource_group_name = "rg"
  location            = "uksouth"
  sku_name            = "standard"
  tenant_id           = "00000000-0000-0000-0000-000000000000"
  network_acls {
    bypass                     = "None"
    default_action             = "Deny"
    ip_rules                   = ["${module.client["nat"].ip}/32"]
    virtual_network_subnet_ids = local.subnets
  }
}

resource "azurerm_cognitive_account" "this" {
  name                  = "llm"
  resource_group_name   = "rg"
  location              = "uksouth"
  kind                  = "OpenAI"
  sku_name              = "S0"
  custom_subdomain_name = "llm-sub"
  network_acls {
    default_action = "Deny"
    virtual_network_rules { subnet_id = module.client["listed"].subnet }
  }
}

resource "azurerm_ai_services" "this" {
  name                  = "foundry"
  resource_group_name   = "rg"
  location              = "uksouth"
  sku_name              = "S0"
  public_network_access = "Disabled"
}

resource "azurerm_search_service" "this" {
  name                = "search"
  resource_group_name = "rg"
  location            = "uksouth"
  sku                 = "basic"
  allowed_ips         = ["203.0.113.0/24"]
}

resource "azurerm_mssql_server" "this" {
  for_each                     = { bare = "Default", azure = "Default", listing = "Default", proxy = "Proxy" }
  name                         = "sql-${each.key}"
  resource_group_name          = "rg"
  location                     = "uksouth"
  version                      = "12.0"
  connection_policy            = each.value
  administrator_login          = "boss"
  administrator_login_password = "Not-a-real-1"
}

resource "azurerm_mssql_firewall_rule" "this" {
  for_each         = { azure = "0.0.0.0", office = "203.0.113.7" }
  name             = each.key
  server_id        = azurerm_mssql_server.this["azure"].id
  start_ip_address = each.value
  end_ip_address   = each.value
}

resource "azurerm_mssql_virtual_network_rule" "this" {
  for_each  = { for p in setproduct(["listing", "proxy"], ["listed", "strict", "pair"]) : join("-", p) => p }
  name      = each.key
  server_id = azurerm_mssql_server.this[each.value[0]].id
  subnet_id = module.client[each.value[1]].subnet
}

resource "azurerm_postgresql_flexible_server" "this" {
  name                = "pg-public"
  resource_group_name = "rg"
  location            = "uksouth"
}

resource "azurerm_postgresql_flexible_server_firewall_rule" "nat" {
  name             = "nat"
  server_id        = azurerm_postgresql_flexible_server.this.id
  start_ip_address = module.client["nat"].ip
  end_ip_address   = module.client["nat"].ip
}

resource "azurerm_mysql_flexible_server" "this" {
  name                = "my-public"
  resource_group_name = "rg"
  location            = "uksouth"
}

resource "azurerm_mysql_flexible_server_firewall_rule" "office" {
  name                = "office"
  resource_group_name = "rg"
  server_name         = azurerm_mysql_flexible_server.this.name
  start_ip_address    = "203.0.113.0"
  end_ip_address      = "203.0.113.9"
}

resource "azurerm_app_configuration" "this" {
  name                = "settings"
  resource_group_name = "rg"
  location            = "uksouth"
}

resource "azurerm_cosmosdb_account" "this" {
  for_each                          = toset(["open", "subnets", "azure"])
  name                              = "cosmos-${each.key}"
  resource_group_name               = "rg"
  location                          = "uksouth"
  offer_type                        = "Standard"
  ip_range_filter                   = each.key == "azure" ? ["0.0.0.0"] : null
  is_virtual_network_filter_enabled = each.key == "subnets"
  virtual_network_rule { id = module.client["listed"].subnet }
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = "uksouth"
    failover_priority = 0
  }
}

resource "azurerm_container_registry" "this" {
  for_each            = toset(["Allow", "Deny"])
  name                = "registry${each.key}"
  resource_group_name = "rg"
  location            = "uksouth"
  sku                 = "Premium"
  network_rule_set {
    default_action = each.key
    ip_rule {
      action   = "Allow"
      ip_range = "203.0.113.0/24"
    }
  }
}

resource "azurerm_servicebus_namespace" "this" {
  for_each                      = { bare = true, listing = true, torn = false }
  name                          = "bus-${each.key}"
  resource_group_name           = "rg"
  location                      = "uksouth"
  sku                           = "Standard"
  public_network_access_enabled = each.value
  dynamic "network_rule_set" {
    for_each = each.key == "bare" ? [] : [1]
    content {
      default_action = "Deny"
      network_rules { subnet_id = module.client["listed"].subnet }
    }
  }
}

resource "azurerm_eventhub_namespace" "this" {
  name                = "events"
  resource_group_name = "rg"
  location            = "uksouth"
  sku                 = "Standard"
  network_rulesets = [{
    default_action                 = "Deny"
    public_network_access_enabled  = true
    trusted_service_access_enabled = false
    ip_rule                        = []
    virtual_network_rule           = [{ subnet_id = module.client["listed"].subnet, ignore_missing_virtual_network_service_endpoint = false }]
  }]
}

resource "azurerm_kubernetes_cluster" "this" {
  name                = "aks"
  resource_group_name = "rg"
  location            = "uksouth"
  dns_prefix          = "aks"
  identity { type = "SystemAssigned" }
  api_server_access_profile { authorized_ip_ranges = ["203.0.113.0/24"] }
  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D2s_v5"
    node_count     = 1
    vnet_subnet_id = module.client["unlisted"].subnet
  }
}
