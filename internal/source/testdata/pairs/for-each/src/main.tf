variable "networks" {
  default = {
    hub = {
      cidr    = "10.0.0.0/16"
      subnets = { mgmt = { number = 0, nsg = "strict" } }
    }
    "prod.eu" = {
      cidr    = "10.1.0.0/16"
      subnets = { web = { number = 0, nsg = "open", routes = "direct" }, db = { number = 1, routes = "inspected" } }
    }
    dev = {
      cidr    = "10.2.0.0/16"
      subnets = { web = { number = 3, nsg = "retired" } }
    }
  }
}

locals {
  where = { location = azurerm_resource_group.main.location, group = azurerm_resource_group.main.name }

  subnets = {
    for s in flatten([
      for network, n in var.networks : [
        for name, settings in n.subnets : merge(settings, {
          network = network
          name    = name
          cidr    = cidrsubnet(n.cidr, 8, settings.number)
        })
      ]
    ]) : "${s.network}/${s.name}" => s
  }

  nsg_ids = merge(
    { default = azurerm_network_security_group.fallback.id },
    { for name, nsg in azurerm_network_security_group.named : name => nsg.id },
  )
  vnet_ids = zipmap(keys(azurerm_virtual_network.this), values(azurerm_virtual_network.this)[*].id)

  # Subnet IDs, grouped by the name that they share across networks.
  subnet_ids_by_name = { for s in azurerm_subnet.this : s.name => s.id... }
}

resource "azurerm_resource_group" "main" {
  name     = "rg-for-each"
  location = "uaenorth"
}

resource "azurerm_virtual_network" "this" {
  for_each = var.networks

  name                = "vnet-${replace(each.key, ".", "-")}"
  location            = local.where.location
  resource_group_name = local.where.group
  address_space       = [each.value.cidr]
}

resource "azurerm_virtual_network_peering" "hub" {
  for_each = {
    for pair in setproduct(keys(var.networks), keys(var.networks)) : join(">", pair) => pair
    if pair[0] != pair[1] && contains(pair, "hub")
  }

  name                      = "to-${each.value[1]}"
  resource_group_name       = local.where.group
  virtual_network_name      = azurerm_virtual_network.this[each.value[0]].name
  remote_virtual_network_id = lookup(local.vnet_ids, each.value[1])
}

resource "azurerm_subnet" "this" {
  for_each = local.subnets

  name                 = each.value.name
  resource_group_name  = local.where.group
  virtual_network_name = azurerm_virtual_network.this[each.value.network].name
  address_prefixes     = [each.value.cidr]
}

resource "azurerm_network_security_group" "fallback" {
  name                = "nsg-fallback"
  location            = local.where.location
  resource_group_name = local.where.group
}

resource "azurerm_network_security_group" "named" {
  for_each = toset(["strict", "open"])

  name                = "nsg-${each.value}"
  location            = local.where.location
  resource_group_name = local.where.group
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each = azurerm_subnet.this

  subnet_id                 = each.value.id
  network_security_group_id = lookup(local.nsg_ids, try(local.subnets[each.key].nsg, "default"), local.nsg_ids.default)
}

resource "azurerm_route_table" "this" {
  for_each = toset(compact([for s in local.subnets : lookup(s, "routes", "")]))

  name                = "rt-${each.key}"
  location            = local.where.location
  resource_group_name = local.where.group
}

resource "azurerm_subnet_route_table_association" "this" {
  for_each = {
    for key, s in local.subnets : key => {
      subnet = azurerm_subnet.this[key].id
      table  = try(azurerm_route_table.this[s.routes].id, azurerm_route_table.this["inspected"].id)
    } if s.network != "hub"
  }

  subnet_id      = each.value.subnet
  route_table_id = each.value.table
}

resource "azurerm_network_interface" "this" {
  for_each = {
    jump    = one([for s in azurerm_subnet.this : s.id if s.name == "mgmt"])
    db      = one(local.subnet_ids_by_name["db"])
    web     = local.subnet_ids_by_name.web[1]
    sandbox = coalesce(try(azurerm_subnet.this["dev/sandbox"].id, null), azurerm_subnet.this["dev/web"].id)
  }

  name                = "nic-${each.key}"
  location            = local.where.location
  resource_group_name = local.where.group

  ip_configuration {
    name                          = "primary"
    subnet_id                     = each.value
    private_ip_address_allocation = "Dynamic"
  }
}

resource "azurerm_application_security_group" "role" {
  for_each = toset(["backup", "monitored"])

  name                = "asg-${each.key}"
  location            = local.where.location
  resource_group_name = local.where.group
}

resource "azurerm_network_interface_application_security_group_association" "role" {
  for_each = merge([
    for nic, roles in transpose({ backup = ["db"], monitored = ["db", "web"] }) : {
      for role in roles : "${nic}:${role}" => [azurerm_network_interface.this[nic], azurerm_application_security_group.role[role]]
    }
  ]...)

  network_interface_id          = each.value[0].id
  application_security_group_id = each.value[1].id
}
