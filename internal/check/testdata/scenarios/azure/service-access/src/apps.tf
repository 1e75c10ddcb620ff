resource "azurerm_service_plan" "this" {
  name                = "plan"
  resource_group_name = "rg"
  location            = "uksouth"
  os_type             = "Linux"
  sku_name            = "P1v3"
}

resource "azurerm_linux_web_app" "inbound" {
  for_each            = { allow_only = ["Allow", true], scm_open = ["Deny", false], closed = ["Deny", true] }
  name                = replace(each.key, "_", "-")
  resource_group_name = "rg"
  location            = "uksouth"
  service_plan_id     = azurerm_service_plan.this.id
  site_config {
    ip_restriction_default_action = each.value[0]
    scm_use_main_ip_restriction   = each.value[1]
    ip_restriction {
      name       = "guest"
      priority   = 100
      action     = "Deny"
      ip_address = "203.0.113.9/32"
    }
    ip_restriction {
      name       = "offices"
      priority   = 200
      ip_address = "203.0.113.0/24,198.51.100.0/24"
    }
    ip_restriction {
      name                      = "subnet"
      priority                  = 300
      virtual_network_subnet_id = module.client["listed"].subnet
    }
  }
}

resource "azurerm_linux_web_app" "outbound" {
  for_each                  = toset(["alone", "split", "all", "setting", "swift"])
  name                      = "out-${each.key}"
  resource_group_name       = "rg"
  location                  = "uksouth"
  service_plan_id           = azurerm_service_plan.this.id
  virtual_network_subnet_id = contains(["alone", "swift"], each.key) ? null : module.client["apps"].subnet
  app_settings              = each.key == "setting" ? { WEBSITE_VNET_ROUTE_ALL = "1", VAULT = azurerm_key_vault.this.vault_uri } : {}
  site_config { vnet_route_all_enabled = contains(["all", "swift"], each.key) }
}

resource "azurerm_app_service" "legacy" {
  name                = "legacy"
  resource_group_name = "rg"
  location            = "uksouth"
  app_service_plan_id = azurerm_service_plan.this.id
}

resource "azurerm_app_service_virtual_network_swift_connection" "this" {
  for_each       = { swift = azurerm_linux_web_app.outbound["swift"].id, legacy = azurerm_app_service.legacy.id }
  app_service_id = each.value
  subnet_id      = module.client["apps"].subnet
}
