locals {
  location = azurerm_resource_group.main.location
  group    = azurerm_resource_group.main.name

  # Written out of alphabetical order, so that a set's order differs from the source's.
  rules = {
    front = [
      { name = "web-to-app", priority = 200, port = "8443", from = ["web"], to = ["app"] },
      { name = "admin-to-all", priority = 100, port = "22", from = ["admin"], to = ["web", "app"] },
      { name = "anyone-to-web", priority = 300, port = "443", from = [], to = ["web"] },
    ]
    back = [
      { name = "app-to-db", priority = 100, port = "5432", from = ["app", "admin"], to = ["db"] },
    ]
  }

  subnets = {
    web  = { cidr = "10.0.3.0/24", nsg = "front", routes = null }
    app  = { cidr = "10.0.1.0/24", nsg = "front", routes = azurerm_route_table.inspected.id }
    db   = { cidr = "10.0.2.0/24", nsg = "back", routes = azurerm_route_table.sealed.id }
    open = { cidr = "10.0.0.0/24", nsg = null, routes = null }
  }

  asg = { for name, group in azurerm_application_security_group.tier : name => group.id }
}

resource "azurerm_resource_group" "main" {
  name     = "rg-dynamic"
  location = "uaenorth"
}

resource "azurerm_application_security_group" "tier" {
  for_each = toset(["web", "app", "db", "admin"])

  name                = "asg-${each.key}"
  location            = local.location
  resource_group_name = local.group
}

# Dynamic blocks beside a written one.
resource "azurerm_network_security_group" "zone" {
  for_each = local.rules

  name                = "nsg-${each.key}"
  location            = local.location
  resource_group_name = local.group

  dynamic "security_rule" {
    for_each = each.value
    iterator = rule

    content {
      name                                       = rule.value.name
      priority                                   = rule.value.priority
      direction                                  = "Inbound"
      access                                     = "Allow"
      protocol                                   = "Tcp"
      source_port_range                          = "*"
      destination_port_range                     = rule.value.port
      source_address_prefix                      = length(rule.value.from) == 0 ? "*" : null
      source_application_security_group_ids      = [for name in rule.value.from : local.asg[name]]
      destination_application_security_group_ids = [for name in rule.value.to : local.asg[name]]
    }
  }

  security_rule {
    name                                  = "db-stays-quiet"
    priority                              = 100
    direction                             = "Outbound"
    access                                = "Deny"
    protocol                              = "*"
    source_port_range                     = "*"
    destination_port_range                = "*"
    source_application_security_group_ids = [local.asg.db]
    destination_address_prefix            = "*"
  }
}

# The same blocks as an attribute, where every field must be given.
resource "azurerm_network_security_group" "listed" {
  name                = "nsg-listed"
  location            = local.location
  resource_group_name = local.group

  security_rule = [
    for i, tier in ["web", "db"] : {
      name                                       = "deny-${tier}"
      description                                = ""
      priority                                   = 100 + i
      direction                                  = "Inbound"
      access                                     = "Deny"
      protocol                                   = "*"
      source_port_range                          = "*"
      source_port_ranges                         = []
      destination_port_range                     = "*"
      destination_port_ranges                    = []
      source_address_prefix                      = ""
      source_address_prefixes                    = []
      source_application_security_group_ids      = [local.asg[tier]]
      destination_address_prefix                 = "*"
      destination_address_prefixes               = []
      destination_application_security_group_ids = []
    }
  ]
}

resource "azurerm_route_table" "inspected" {
  name                = "rt-inspected"
  location            = local.location
  resource_group_name = local.group

  dynamic "route" {
    for_each = { default = "0.0.0.0/0", private = "172.16.0.0/12" }

    content {
      name                   = route.key
      address_prefix         = route.value
      next_hop_type          = "VirtualAppliance"
      next_hop_in_ip_address = "10.0.0.4"
    }
  }
}

resource "azurerm_route_table" "sealed" {
  name                = "rt-sealed"
  location            = local.location
  resource_group_name = local.group

  route = [{ name = "drop", address_prefix = "0.0.0.0/0", next_hop_type = "None", next_hop_in_ip_address = null }]
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet-main"
  location            = local.location
  resource_group_name = local.group
  address_space       = ["10.0.0.0/16"]

  dynamic "subnet" {
    for_each = local.subnets

    content {
      name             = subnet.key
      address_prefixes = [subnet.value.cidr]
      security_group   = subnet.value.nsg == null ? null : azurerm_network_security_group.zone[subnet.value.nsg].id
      route_table_id   = subnet.value.routes
    }
  }
}

resource "azurerm_virtual_network" "written" {
  name                = "vnet-written"
  location            = local.location
  resource_group_name = local.group
  address_space       = ["10.1.0.0/16"]

  subnet {
    name             = "second"
    address_prefixes = ["10.1.2.0/24"]
    security_group   = azurerm_network_security_group.listed.id
  }

  subnet {
    name             = "first"
    address_prefixes = ["10.1.1.0/24"]
    security_group   = azurerm_network_security_group.zone["back"].id
  }
}

resource "azurerm_virtual_network" "hosts" {
  name                = "vnet-hosts"
  location            = local.location
  resource_group_name = local.group
  address_space       = ["10.2.0.0/16"]
}

resource "azurerm_subnet" "hosts" {
  for_each = { inner = "10.2.0.0/24", outer = "10.2.1.0/24" }

  name                 = each.key
  resource_group_name  = local.group
  virtual_network_name = azurerm_virtual_network.hosts.name
  address_prefixes     = [each.value]
}

resource "azurerm_public_ip" "edge" {
  for_each = toset(["a", "b"])

  name                = "pip-${each.key}"
  location            = local.location
  resource_group_name = local.group
  allocation_method   = "Static"
}

resource "azurerm_network_interface" "edge" {
  name                = "nic-edge"
  location            = local.location
  resource_group_name = local.group

  dynamic "ip_configuration" {
    for_each = [azurerm_public_ip.edge["b"], null, azurerm_public_ip.edge["a"]]

    content {
      name                          = "ip-${ip_configuration.key}"
      primary                       = ip_configuration.key == 0
      subnet_id                     = azurerm_subnet.hosts["outer"].id
      private_ip_address_allocation = "Dynamic"
      public_ip_address_id          = try(ip_configuration.value.id, null)
    }
  }
}

# An inline subnet has no resource of its own, so it is picked out of its network by name.
resource "azurerm_network_interface" "inline" {
  for_each = toset(["app", "db"])

  name                = "nic-${each.key}"
  location            = local.location
  resource_group_name = local.group

  ip_configuration {
    name                          = "primary"
    subnet_id                     = one([for s in azurerm_virtual_network.main.subnet : s.id if s.name == each.key])
    private_ip_address_allocation = "Dynamic"
  }
}
