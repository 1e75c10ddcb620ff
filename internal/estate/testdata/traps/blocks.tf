# network_acls is a real block that the provider computes, and private_dns_zone_group one that it does not.
resource "azurerm_key_vault" "omitted" {
  name                = "kv-omitted"
  location            = "uaenorth"
  resource_group_name = "rg"
  sku_name            = "standard"
  tenant_id           = var.subscription_id
}

resource "azurerm_key_vault" "open" {
  name                = "kv-open"
  location            = "uaenorth"
  resource_group_name = "rg"
  sku_name            = "standard"
  tenant_id           = var.subscription_id

  dynamic "network_acls" {
    for_each = local.unknown_list
    content {
      default_action             = "Deny"
      bypass                     = "None"
      ip_rules                   = [network_acls.value]
      virtual_network_subnet_ids = [azurerm_subnet.app.id]
    }
  }
}

resource "azurerm_key_vault" "one" {
  name                = "kv-one"
  location            = "uaenorth"
  resource_group_name = "rg"
  sku_name            = "standard"
  tenant_id           = var.subscription_id

  dynamic "network_acls" {
    for_each = local.one
    content {
      default_action             = "Deny"
      bypass                     = "None"
      ip_rules                   = [network_acls.value]
      virtual_network_subnet_ids = [azurerm_subnet.app.id]
    }
  }
}

resource "azurerm_key_vault" "none" {
  name                = "kv-none"
  location            = "uaenorth"
  resource_group_name = "rg"
  sku_name            = "standard"
  tenant_id           = var.subscription_id

  dynamic "network_acls" {
    for_each = local.none
    content {
      default_action             = "Deny"
      bypass                     = "None"
      ip_rules                   = [network_acls.value]
      virtual_network_subnet_ids = [azurerm_subnet.app.id]
    }
  }
}

resource "azurerm_private_endpoint" "plain" {
  name                = "plain"
  location            = "uaenorth"
  resource_group_name = "rg"
  subnet_id           = azurerm_subnet.app.id

  private_service_connection {
    name                           = "vault"
    is_manual_connection           = false
    private_connection_resource_id = azurerm_key_vault.one.id
  }
}

resource "azurerm_private_endpoint" "open" {
  name                = "open"
  location            = "uaenorth"
  resource_group_name = "rg"
  subnet_id           = azurerm_subnet.app.id

  private_service_connection {
    name                           = "vault"
    is_manual_connection           = false
    private_connection_resource_id = azurerm_key_vault.one.id
  }

  dynamic "private_dns_zone_group" {
    for_each = local.unknown_list
    content {
      name                 = "zones"
      private_dns_zone_ids = []
    }
  }
}
