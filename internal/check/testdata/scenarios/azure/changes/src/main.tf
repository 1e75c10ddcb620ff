variable "changed" {
  type    = bool
  default = false
}

locals {
  subnets = { for i, name in ["client", "detached", "swapped", "rerouted", "renamed", "rebuilt", "closing", "vacant", "old", "new", "shop"] : name => cidrsubnet("10.1.0.0/16", 8, i) }
  filters = merge(var.changed ? {} : { detached = "closed" }, { swapped = var.changed ? "open" : "closed", renamed = "renamed", rebuilt = "rebuilt", old = "closed" })
}

resource "azurerm_virtual_network" "this" {
  name                = "this"
  resource_group_name = "rg"
  location            = "uaenorth"
  address_space       = ["10.1.0.0/16"]
}

resource "azurerm_subnet" "this" {
  for_each                        = local.subnets
  name                            = each.key
  resource_group_name             = "rg"
  virtual_network_name            = azurerm_virtual_network.this.name
  address_prefixes                = [each.value]
  default_outbound_access_enabled = !(var.changed && contains(["closing", "vacant"], each.key))
}

resource "azurerm_network_security_group" "this" {
  for_each            = toset(["open", "closed", "renamed", "rebuilt"])
  name                = each.key
  resource_group_name = "rg"
  location            = var.changed && each.key == "rebuilt" ? "uaecentral" : "uaenorth"
}

resource "azurerm_network_security_rule" "all" {
  for_each                    = toset(["closed", "renamed", "rebuilt"])
  name                        = var.changed && each.key == "renamed" ? "after" : "before"
  resource_group_name         = "rg"
  network_security_group_name = azurerm_network_security_group.this[each.key].name
  priority                    = var.changed && each.key == "renamed" ? 200 : 100
  direction                   = "Inbound"
  access                      = var.changed && each.key == "renamed" ? "Allow" : "Deny"
  protocol                    = "*"
  source_port_range           = "*"
  destination_port_range      = "*"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each                  = local.filters
  subnet_id                 = azurerm_subnet.this[each.key].id
  network_security_group_id = azurerm_network_security_group.this[each.value].id
}

resource "azurerm_route_table" "this" {
  name                = "this"
  resource_group_name = "rg"
  location            = "uaenorth"
}

resource "azurerm_route" "closed" {
  count               = var.changed ? 0 : 1
  name                = "closed"
  resource_group_name = "rg"
  route_table_name    = azurerm_route_table.this.name
  address_prefix      = "0.0.0.0/0"
  next_hop_type       = "None"
}

resource "azurerm_subnet_route_table_association" "this" {
  subnet_id      = azurerm_subnet.this["rerouted"].id
  route_table_id = azurerm_route_table.this.id
}

resource "azurerm_public_ip" "shop" {
  name                = "shop"
  resource_group_name = "rg"
  location            = "uaenorth"
  allocation_method   = "Static"
}

resource "azurerm_network_interface" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = { running = "closing", moving = var.changed ? "new" : "old", shop = "shop" }

  ip_configuration {
    name                          = "primary"
    subnet_id                     = azurerm_subnet.this[each.value].id
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = each.key == "shop" ? azurerm_public_ip.shop.id : null
  }
}

resource "azurerm_network_security_group" "shop" {
  name                = "shop"
  resource_group_name = "rg"
  location            = "uaenorth"
  security_rule {
    name                       = "itself"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "Tcp"
    source_port_range          = "*"
    destination_port_range     = "443"
    source_address_prefix      = azurerm_public_ip.shop.ip_address
    destination_address_prefix = "*"
  }
}

resource "azurerm_network_interface_security_group_association" "shop" {
  network_interface_id      = azurerm_network_interface.this["shop"].id
  network_security_group_id = azurerm_network_security_group.shop.id
}

# The network and the first subnet below belong to another configuration.
data "azurerm_virtual_network" "shared" {
  name                = "shared"
  resource_group_name = "platform"
}

data "azurerm_subnet" "shared" {
  name                 = "services"
  virtual_network_name = "shared"
  resource_group_name  = "platform"
}

resource "azurerm_subnet" "guest" {
  for_each             = { app = "10.9.2.0/24", db = "10.9.3.0/24" }
  name                 = each.key
  resource_group_name  = data.azurerm_virtual_network.shared.resource_group_name
  virtual_network_name = data.azurerm_virtual_network.shared.name
  address_prefixes     = [each.value]
}

resource "azurerm_subnet_network_security_group_association" "shared" {
  subnet_id                 = data.azurerm_subnet.shared.id
  network_security_group_id = azurerm_network_security_group.this[var.changed ? "closed" : "open"].id
}

resource "azurerm_route_table" "guest" {
  name                = "guest"
  resource_group_name = "rg"
  location            = "uaenorth"
  route {
    name           = "private"
    address_prefix = "10.0.0.0/8"
    next_hop_type  = "None"
  }
}

resource "azurerm_subnet_route_table_association" "guest" {
  subnet_id      = azurerm_subnet.guest["app"].id
  route_table_id = azurerm_route_table.guest.id
}

