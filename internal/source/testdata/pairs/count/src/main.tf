variable "subnet_names" {
  default = ["web", "app", "db"]
}

variable "nat" {
  default = true
}

variable "forced_tunnel" {
  default = false
}

resource "azurerm_resource_group" "rg" {
  name     = "rg-count"
  location = "uaenorth"
}

resource "azurerm_virtual_network" "vnet" {
  count               = 2
  name                = "vnet-${count.index}"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
  address_space       = ["10.${count.index}.0.0/16"]
}

resource "azurerm_virtual_network_peering" "peer" {
  count                     = length(azurerm_virtual_network.vnet)
  name                      = "to-${element(azurerm_virtual_network.vnet.*.name, 1 - count.index)}"
  resource_group_name       = azurerm_resource_group.rg.name
  virtual_network_name      = element(azurerm_virtual_network.vnet.*.name, count.index)
  remote_virtual_network_id = element(azurerm_virtual_network.vnet.*.id, count.index + 1)
}

resource "azurerm_subnet" "subnet" {
  count                = length(var.subnet_names)
  name                 = var.subnet_names[count.index]
  resource_group_name  = azurerm_resource_group.rg.name
  virtual_network_name = azurerm_virtual_network.vnet[0].name
  address_prefixes     = [cidrsubnet("10.0.0.0/16", 8, count.index)]
}

resource "azurerm_network_security_group" "nsg" {
  count               = 3
  name                = "nsg-${count.index}"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
}

resource "azurerm_subnet_network_security_group_association" "nsg" {
  count                     = length(var.subnet_names)
  subnet_id                 = azurerm_subnet.subnet[count.index].id
  network_security_group_id = reverse(azurerm_network_security_group.nsg[*].id)[count.index]
}

resource "azurerm_route_table" "tunnel" {
  count               = var.forced_tunnel ? 1 : 0
  name                = "rt-tunnel"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
}

resource "azurerm_route_table" "plain" {
  count               = var.forced_tunnel ? 0 : 2
  name                = "rt-plain-${count.index}"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
}

locals {
  private_subnet_ids = slice(azurerm_subnet.subnet[*].id, 1, length(var.subnet_names))
  route_table_ids    = coalescelist(azurerm_route_table.tunnel[*].id, azurerm_route_table.plain[*].id)
}

resource "azurerm_subnet_route_table_association" "private" {
  count          = length(local.private_subnet_ids)
  subnet_id      = local.private_subnet_ids[count.index]
  route_table_id = element(local.route_table_ids, count.index + 1)
}

resource "azurerm_public_ip" "pip" {
  count               = 2
  name                = "pip-${count.index}"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
  allocation_method   = "Static"
}

resource "azurerm_nat_gateway" "nat" {
  count               = var.nat ? 1 : 0
  name                = "nat"
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name
}

resource "azurerm_nat_gateway_public_ip_association" "nat" {
  count                = var.nat ? 1 : 0
  nat_gateway_id       = join("", azurerm_nat_gateway.nat.*.id)
  public_ip_address_id = azurerm_public_ip.pip.1.id
}

resource "azurerm_subnet_nat_gateway_association" "app" {
  count          = var.nat ? 1 : 0
  subnet_id      = azurerm_subnet.subnet[index(var.subnet_names, "app")].id
  nat_gateway_id = element(concat(azurerm_nat_gateway.nat.*.id, [""]), 0)
}

resource "azurerm_network_interface" "nic" {
  count               = 4
  name                = format("nic-%02d", count.index + 1)
  location            = azurerm_resource_group.rg.location
  resource_group_name = azurerm_resource_group.rg.name

  ip_configuration {
    name                          = "primary"
    subnet_id                     = element(azurerm_subnet.subnet[*].id, count.index)
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = count.index == 3 ? azurerm_public_ip.pip[0].id : null
  }
}

resource "azurerm_network_interface_security_group_association" "nic" {
  count                     = 2
  network_interface_id      = azurerm_network_interface.nic[count.index * 2 + 1].id
  network_security_group_id = element(azurerm_network_security_group.nsg, (count.index + 2) % 3).id
}
