# Every name ends in a suffix that is known only after apply, so a subnet's network and a rule's group
# are as unknown as any ID.

resource "random_string" "suffix" {
  length  = 5
  special = false
  upper   = false
}

locals {
  suffix   = random_string.suffix.result
  networks = yamldecode(file("${path.module}/config/networks.yaml"))
  routes   = yamldecode(templatefile("${path.module}/templates/routes.yaml.tftpl", { networks = keys(local.networks) }))

  rules = {
    for name in fileset("${path.module}/config/rules", "*.csv") :
    trimsuffix(name, ".csv") => csvdecode(file("${path.module}/config/rules/${name}"))
  }

  subnets = merge([
    for network, n in local.networks : {
      for name, subnet in n.subnets : "${network}/${name}" => merge(subnet, { network = network, name = name })
    }
  ]...)
}

resource "azurerm_resource_group" "main" {
  name     = "rg-${local.suffix}"
  location = "uaenorth"
}

resource "azurerm_virtual_network" "this" {
  for_each = local.networks

  name                = "vnet-${each.key}-${local.suffix}"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  address_space       = [each.value.cidr]
}

resource "azurerm_virtual_network_peering" "this" {
  for_each = { for network, n in local.networks : network => one(n.peers) }

  name                      = "to-${each.value}-${local.suffix}"
  resource_group_name       = azurerm_virtual_network.this[each.key].resource_group_name
  virtual_network_name      = azurerm_virtual_network.this[each.key].name
  remote_virtual_network_id = azurerm_virtual_network.this[each.value].id
}

resource "azurerm_subnet" "this" {
  for_each = local.subnets

  name                 = "snet-${each.value.name}-${local.suffix}"
  resource_group_name  = azurerm_resource_group.main.name
  virtual_network_name = azurerm_virtual_network.this[each.value.network].name
  address_prefixes     = [each.value.cidr]
}

resource "azurerm_network_security_group" "this" {
  for_each = local.rules

  name                = format("nsg-%s-%s", each.key, local.suffix)
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
}

resource "azurerm_network_security_rule" "this" {
  for_each = {
    for rule in flatten([for nsg, rows in local.rules : [for row in rows : merge(row, { nsg = nsg })]]) :
    "${rule.nsg}/${rule.name}" => rule
  }

  name                        = "${each.value.name}-${local.suffix}"
  resource_group_name         = azurerm_resource_group.main.name
  network_security_group_name = azurerm_network_security_group.this[each.value.nsg].name
  priority                    = each.value.priority
  direction                   = "Inbound"
  access                      = each.value.access
  protocol                    = "Tcp"
  source_address_prefix       = each.value.source
  source_port_range           = "*"
  destination_address_prefix  = "*"
  destination_port_range      = each.value.port
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each = local.subnets

  subnet_id                 = azurerm_subnet.this[each.key].id
  network_security_group_id = azurerm_network_security_group.this[each.value.nsg].id
}

resource "azurerm_route_table" "this" {
  for_each = local.routes

  name                = "rt-${each.key}-${local.suffix}"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
}

# The table's name is spelt out again here, not referred to.
resource "azurerm_route" "default" {
  for_each   = local.routes
  depends_on = [azurerm_route_table.this]

  name                = "default-${local.suffix}"
  resource_group_name = "rg-${local.suffix}"
  route_table_name    = "rt-${each.key}-${local.suffix}"
  address_prefix      = each.value.prefix
  next_hop_type       = each.value.next_hop
}

resource "azurerm_subnet_route_table_association" "this" {
  for_each = local.routes

  subnet_id      = azurerm_subnet.this[each.value.subnet].id
  route_table_id = azurerm_route_table.this[each.key].id
}
