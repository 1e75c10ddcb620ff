resource "random_integer" "coin" {
  min = 0
  max = 1
}

locals {
  heads = random_integer.coin.result == 1
}

module "site" {
  source = "./network"
  name   = "site"
  space  = ["10.1.0.0/16"]
  subnets = {
    client   = { prefixes = ["10.1.1.0/24"] }
    either   = { prefixes = ["10.1.2.0/24"] }
    both     = { prefixes = ["10.1.3.0/24"] }
    optional = { prefixes = ["10.1.4.0/24"] }
    ranked   = { prefixes = ["10.1.5.0/24"] }
    first    = { prefixes = ["10.1.6.0/24"] }
    shared   = { prefixes = ["10.1.7.0/24"] }
    db = { prefixes = ["10.1.8.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", "10.1.10.0/24", "*", "5432"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    front = { prefixes = ["10.1.9.0/24"] }
    back  = { prefixes = ["10.1.10.0/24"] }
    port = { prefixes = ["10.1.11.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", "*", "*", (local.heads ? "80" : "8080")],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    hop = { prefixes = ["10.1.12.0/24"], routes = [["0.0.0.0/0", (local.heads ? "None" : "Internet")]] }
  }
  nics = {
    front    = { subnet = "front", public_ip = "Standard" }
    back     = { subnet = "back" }
    optional = { subnet = "optional" }
  }
}

resource "azurerm_network_security_group" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = toset(["open", "closed", "sealed", "ranked", "front"])
}

resource "azurerm_network_security_rule" "deny" {
  for_each                    = toset(["closed", "sealed", "ranked"])
  resource_group_name         = "rg"
  network_security_group_name = azurerm_network_security_group.this[each.key].name
  name                        = "deny"
  priority                    = 200
  direction                   = "Inbound"
  access                      = "Deny"
  protocol                    = "Tcp"
  source_port_range           = "*"
  destination_port_range      = "*"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}

resource "azurerm_network_security_rule" "allow" {
  for_each                    = { ranked = local.heads ? 150 : 250, front = 100 }
  resource_group_name         = "rg"
  network_security_group_name = azurerm_network_security_group.this[each.key].name
  name                        = "allow"
  priority                    = each.value
  direction                   = "Inbound"
  access                      = "Allow"
  protocol                    = "Tcp"
  source_port_range           = "*"
  destination_port_range      = "443"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}

resource "azurerm_network_security_rule" "shared" {
  resource_group_name         = "platform"
  network_security_group_name = "shared"
  name                        = "ssh"
  priority                    = 100
  direction                   = "Inbound"
  access                      = "Deny"
  protocol                    = "Tcp"
  source_port_range           = "*"
  destination_port_range      = "22"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}

resource "azurerm_network_security_group" "growing" {
  name                = "growing"
  resource_group_name = "rg"
  location            = "uaenorth"
  security_rule {
    name                       = "ssh"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "Tcp"
    source_port_range          = "*"
    destination_port_range     = "22"
    source_address_prefix      = "*"
    destination_address_prefix = "*"
  }

  dynamic "security_rule" {
    for_each = range(random_integer.coin.result)
    content {
      name                       = "extra"
      priority                   = 150
      direction                  = "Inbound"
      access                     = "Deny"
      protocol                   = "Tcp"
      source_port_range          = "*"
      destination_port_range     = "80"
      source_address_prefix      = "*"
      destination_address_prefix = "*"
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each = {
    either = local.heads ? azurerm_network_security_group.this["open"].id : azurerm_network_security_group.this["closed"].id
    both   = local.heads ? azurerm_network_security_group.this["sealed"].id : azurerm_network_security_group.this["closed"].id
    ranked = azurerm_network_security_group.this["ranked"].id
    first  = azurerm_network_security_group.growing.id
    shared = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network/networkSecurityGroups/shared"
  }
  subnet_id                 = module.site.subnets[each.key].id
  network_security_group_id = each.value
}

resource "azurerm_network_interface_security_group_association" "front" {
  network_interface_id      = module.site.nics["front"].id
  network_security_group_id = azurerm_network_security_group.this["front"].id
}

resource "azurerm_windows_virtual_machine" "gateway" {
  name                  = "gateway"
  resource_group_name   = "rg"
  location              = "uaenorth"
  size                  = "Standard_B2s"
  admin_username        = "ops"
  admin_password        = "Not-a-real-1"
  network_interface_ids = [for name in ["front", "back"] : module.site.nics[name].id]

  source_image_reference {
    publisher = "MicrosoftWindowsServer"
    offer     = "WindowsServer"
    sku       = "2022-datacenter"
    version   = "latest"
  }

  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }
}

module "left" {
  source = "./network"
  name   = "left"
  space  = ["10.2.0.0/16"]
  subnets = {
    app = { prefixes = ["10.2.1.0/24"] }
  }
}

module "right" {
  source = "./network"
  name   = "right"
  space  = ["10.2.0.0/16"]
  subnets = {
    app = { prefixes = ["10.2.1.0/24"] }
  }
}

resource "azurerm_subnet" "adrift" {
  name                 = "adrift"
  resource_group_name  = "rg"
  virtual_network_name = local.heads ? module.left.network.name : module.right.network.name
  address_prefixes     = ["10.2.9.0/24"]
}

