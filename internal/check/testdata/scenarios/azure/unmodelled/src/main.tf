module "front" {
  source = "./network"
  name   = "front"
  space  = ["10.1.0.0/16"]
  subnets = {
    gateway = { prefixes = ["10.1.1.0/24"] }
    web     = { prefixes = ["10.1.2.0/24"] }
    app     = { prefixes = ["10.1.3.0/24"] }
    db = { prefixes = ["10.1.4.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", "10.1.3.0/24", "*", "5432"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
  }
}

module "inner" {
  source = "./network"
  name   = "inner"
  space  = ["10.2.0.0/16"]
  subnets = {
    gateway = { prefixes = ["10.2.1.0/24"] }
    web     = { prefixes = ["10.2.2.0/24"] }
  }
}

module "wan" {
  source = "./network"
  name   = "wan"
  space  = ["10.3.0.0/16"]
  subnets = {
    app = { prefixes = ["10.3.1.0/24"], private = true }
    db  = { prefixes = ["10.3.2.0/24"], rules = [["Inbound", "Deny", "*", "*", "*", "*"]] }
  }
}

module "member" {
  source = "./network"
  name   = "member"
  space  = ["10.4.0.0/16"]
  subnets = {
    app = { prefixes = ["10.4.1.0/24"] }
    db  = { prefixes = ["10.4.2.0/24"], rules = [["Inbound", "Deny", "*", "*", "*", "*"]] }
  }
}

module "plain" {
  source = "./network"
  name   = "plain"
  space  = ["10.5.0.0/16"]
  subnets = {
    app  = { prefixes = ["10.5.1.0/24"], private = true }
    open = { prefixes = ["10.5.2.0/24"] }
    db   = { prefixes = ["10.5.3.0/24"], rules = [["Inbound", "Deny", "*", "*", "*", "*"]] }
  }
}

resource "azurerm_public_ip" "front" {
  name                = "front"
  resource_group_name = "rg"
  location            = "uaenorth"
  allocation_method   = "Static"
}

resource "azurerm_application_gateway" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = { front = module.front.subnets["gateway"].id, inner = module.inner.subnets["gateway"].id }

  sku {
    name     = "Standard_v2"
    tier     = "Standard_v2"
    capacity = 1
  }

  gateway_ip_configuration {
    name      = "main"
    subnet_id = each.value
  }

  frontend_ip_configuration {
    name                 = "main"
    public_ip_address_id = each.key == "front" ? azurerm_public_ip.front.id : null
    subnet_id            = each.key == "front" ? null : each.value
  }

  frontend_port {
    name = "main"
    port = 80
  }

  backend_address_pool { name = "main" }

  backend_http_settings {
    name                  = "main"
    cookie_based_affinity = "Disabled"
    port                  = 8080
    protocol              = "Http"
  }

  http_listener {
    name                           = "main"
    frontend_ip_configuration_name = "main"
    frontend_port_name             = "main"
    protocol                       = "Http"
  }

  request_routing_rule {
    name                       = "main"
    priority                   = 1
    rule_type                  = "Basic"
    http_listener_name         = "main"
    backend_address_pool_name  = "main"
    backend_http_settings_name = "main"
  }
}

resource "azurerm_virtual_hub_connection" "wan" {
  name                      = "wan"
  virtual_hub_id            = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network/virtualHubs/main"
  remote_virtual_network_id = module.wan.network.id
}

resource "azurerm_network_manager" "this" {
  name                = "this"
  resource_group_name = "rg"
  location            = "uaenorth"
  scope_accesses      = ["SecurityAdmin"]

  scope { subscription_ids = ["/subscriptions/00000000-0000-0000-0000-000000000000"] }
}

resource "azurerm_network_manager_network_group" "this" {
  name               = "members"
  network_manager_id = azurerm_network_manager.this.id
}

resource "azurerm_network_manager_static_member" "this" {
  name                      = "member"
  network_group_id          = azurerm_network_manager_network_group.this.id
  target_virtual_network_id = module.member.network.id
}

resource "azurerm_network_manager_security_admin_configuration" "this" {
  name               = "admin"
  network_manager_id = azurerm_network_manager.this.id
}

resource "azurerm_network_manager_admin_rule_collection" "this" {
  name                            = "admin"
  security_admin_configuration_id = azurerm_network_manager_security_admin_configuration.this.id
  network_group_ids               = [azurerm_network_manager_network_group.this.id]
}

resource "azurerm_network_manager_deployment" "this" {
  network_manager_id = azurerm_network_manager.this.id
  location           = "uaenorth"
  scope_access       = "SecurityAdmin"
  configuration_ids  = [azurerm_network_manager_security_admin_configuration.this.id]
}

