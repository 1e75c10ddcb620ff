resource "azurerm_cognitive_account" "model" {
  name                          = "oai-assistant"
  location                      = azurerm_resource_group.platform.location
  resource_group_name           = azurerm_resource_group.platform.name
  kind                          = "OpenAI"
  sku_name                      = "S0"
  custom_subdomain_name         = "oai-assistant"
  public_network_access_enabled = false
  tags                          = local.tags
}

resource "azurerm_cognitive_deployment" "chat" {
  name                 = "chat"
  cognitive_account_id = azurerm_cognitive_account.model.id

  model {
    format  = "OpenAI"
    name    = "gpt-4o"
    version = "2024-11-20"
  }

  sku {
    name     = "ProvisionedManaged"
    capacity = 50
  }
}

resource "azurerm_storage_account" "documents" {
  name                     = "stassistantdocs"
  location                 = azurerm_resource_group.platform.location
  resource_group_name      = azurerm_resource_group.platform.name
  account_tier             = "Standard"
  account_replication_type = "ZRS"
  tags                     = local.tags
}
