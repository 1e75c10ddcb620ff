locals {
  platform = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network"
}

module "spoke" {
  source = "./network"
  name   = "spoke"
  space  = ["10.1.0.0/16"]
  subnets = {
    web = { prefixes = ["10.1.1.0/24"], private = true }
    app = { prefixes = ["10.1.2.0/24"] }
    db = { prefixes = ["10.1.3.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", "10.1.2.0/24", "*", "5432"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    routed = { prefixes = ["10.1.4.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.0.0.4"]] }
  }
}

module "borrower" {
  source = "./network"
  name   = "borrower"
  space  = ["10.2.0.0/16"]
  subnets = {
    app = { prefixes = ["10.2.1.0/24"], private = true }
  }
}

module "stated" {
  source = "./network"
  name   = "stated"
  space  = ["10.3.0.0/16"]
  subnets = {
    app = { prefixes = ["10.3.1.0/24"], private = true }
  }
}

module "offered" {
  source = "./network"
  name   = "offered"
  space  = ["10.4.0.0/16"]
  subnets = {
    app = { prefixes = ["10.4.1.0/24"] }
  }
}

module "island" {
  source = "./network"
  name   = "island"
  space  = ["10.5.0.0/16"]
  subnets = {
    app   = { prefixes = ["10.5.1.0/24"] }
    other = { prefixes = ["10.5.2.0/24"] }
  }
}

resource "azurerm_virtual_network_peering" "to_hub" {
  for_each                  = { for m in [module.spoke, module.borrower, module.stated] : m.network.name => m.network.name != "spoke" }
  name                      = "hub"
  resource_group_name       = "rg"
  virtual_network_name      = each.key
  remote_virtual_network_id = "${local.platform}/virtualNetworks/hub-${each.key}"
  use_remote_gateways       = each.value
}

resource "azurerm_virtual_network_peering" "from_hub" {
  name                      = "offered"
  resource_group_name       = "platform"
  virtual_network_name      = "hub-offered"
  remote_virtual_network_id = module.offered.network.id
}

# Subnets of the plan in a network that is not.
resource "azurerm_subnet" "guest" {
  for_each             = { web = "10.9.1.0/24", app = "10.9.2.0/24", db = "10.9.3.0/24" }
  name                 = each.key
  resource_group_name  = "platform"
  virtual_network_name = "shared"
  address_prefixes     = [each.value]
}

resource "azurerm_subnet_network_security_group_association" "guest" {
  subnet_id                 = azurerm_subnet.guest["db"].id
  network_security_group_id = azurerm_network_security_group.this["guest"].id
}

resource "random_string" "suffix" {
  length = 6
}

resource "azurerm_network_security_group" "this" {
  name                = "nsg-${each.key}-${random_string.suffix.result}"
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = toset(["guest", "inline", "pooled"])
}

resource "azurerm_network_security_rule" "allow" {
  for_each                    = { guest = "10.9.2.0/24", inline = "10.6.2.0/24" }
  name                        = "allow"
  resource_group_name         = "rg"
  network_security_group_name = "nsg-${each.key}-${random_string.suffix.result}"
  priority                    = 100
  direction                   = "Inbound"
  access                      = "Allow"
  protocol                    = "*"
  source_port_range           = "*"
  destination_port_range      = "*"
  source_address_prefix       = each.value
  destination_address_prefix  = "*"
}

resource "azurerm_network_security_rule" "deny" {
  for_each                    = azurerm_network_security_group.this
  name                        = "deny"
  resource_group_name         = "rg"
  network_security_group_name = each.value.name
  priority                    = 200
  direction                   = "Inbound"
  access                      = "Deny"
  protocol                    = "*"
  source_port_range           = "*"
  destination_port_range      = "*"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}

resource "azurerm_virtual_network" "inline" {
  name                = "vnet-${random_string.suffix.result}"
  resource_group_name = "rg"
  location            = "uaenorth"
  address_space       = ["10.6.0.0/16"]

  dynamic "subnet" {
    for_each = { web = 1, app = 2, db = 3 }
    content {
      name             = subnet.key
      address_prefixes = [cidrsubnet("10.6.0.0/16", 8, subnet.value)]
      security_group   = subnet.key == "db" ? azurerm_network_security_group.this["inline"].id : null
    }
  }
}

resource "azurerm_network_interface" "inline" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each = {
    web = "${azurerm_virtual_network.inline.id}/subnets/web"
    app = one([for s in azurerm_virtual_network.inline.subnet : s.id if s.name == "app"])
    db  = { for s in azurerm_virtual_network.inline.subnet : s.name => s.id }["db"]
  }

  ip_configuration {
    name                          = "primary"
    subnet_id                     = each.value
    private_ip_address_allocation = "Dynamic"
  }
}

resource "azurerm_virtual_network" "pooled" {
  name                = "pooled"
  resource_group_name = "rg"
  location            = "uaenorth"
  ip_address_pool {
    id                     = "${local.platform}/networkManagers/main/ipamPools/main"
    number_of_ip_addresses = "1024"
  }
}

resource "azurerm_subnet" "pooled" {
  for_each             = toset(["web", "app", "db"])
  name                 = each.key
  resource_group_name  = "rg"
  virtual_network_name = azurerm_virtual_network.pooled.name

  ip_address_pool {
    id                     = "${local.platform}/networkManagers/main/ipamPools/main"
    number_of_ip_addresses = "64"
  }
}

resource "azurerm_subnet_network_security_group_association" "pooled" {
  subnet_id                 = azurerm_subnet.pooled["db"].id
  network_security_group_id = azurerm_network_security_group.this["pooled"].id
}

module "borrowed" {
  source = "./network"
  name   = "borrowed"
  space  = ["10.7.0.0/16"]
  subnets = {
    client = { prefixes = ["10.7.1.0/24"] }
    routed = { prefixes = ["10.7.2.0/24"], private = true }
    natted = { prefixes = ["10.7.3.0/24"], private = true }
  }
}

resource "azurerm_subnet_route_table_association" "borrowed" {
  subnet_id      = module.borrowed.subnets["routed"].id
  route_table_id = "${local.platform}/routeTables/shared"
}

resource "azurerm_subnet_nat_gateway_association" "borrowed" {
  subnet_id      = module.borrowed.subnets["natted"].id
  nat_gateway_id = "${local.platform}/natGateways/shared"
}

