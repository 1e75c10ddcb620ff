terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

provider "azurerm" {
  features {}
}

# A sensitive value flows into each kind of argument that a report can quote.

variable "secret" {
  sensitive = true
  default = {
    space    = "10.177.0.0/16"
    subnet   = "10.177.93.0/24"
    partner  = "52.94.201.64/26"
    port     = "47113"
    ports    = "38210-38219"
    rule     = "Zebra-Rule"
    region   = "Norway East"
    account  = "stwalrus"
    tag      = "say \"Narwhal\""
    next_hop = "10.66.41.77"
    dns      = "10.66.41.53"
    group    = "/subscriptions/5ec2e700-0000-0000-0000-000000000000/resourceGroups/rg-ocelot/providers/Microsoft.Network/networkSecurityGroups/nsg-ocelot"
    inline   = "ibis"
    address  = "10.177.93.201"
  }
}

locals {
  rg = "rg-secrets"
}

resource "random_integer" "late" {
  min = 1000
  max = 2000
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet-main"
  resource_group_name = local.rg
  location            = var.secret.region
  address_space       = [var.secret.space, "10.1.0.0/16"]
  dns_servers         = [var.secret.dns]
  tags                = { project = var.secret.tag, tier = "core" }
}

resource "azurerm_virtual_network" "inline" {
  name                = "vnet-inline"
  resource_group_name = local.rg
  location            = "uaenorth"
  address_space       = ["10.2.0.0/16"]

  subnet {
    name             = var.secret.inline
    address_prefixes = [sensitive("10.2.211.0/24")]
    security_group   = azurerm_network_security_group.inline.id
  }
}

resource "azurerm_subnet" "this" {
  for_each             = toset(["app", "db", "foreign", "routed"])
  name                 = each.key
  resource_group_name  = local.rg
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes = [{
    app     = "10.1.1.0/24"
    db      = var.secret.subnet
    foreign = "10.1.3.0/24"
    routed  = "10.1.4.0/24"
  }[each.key]]
}

resource "azurerm_network_security_group" "db" {
  name                = "nsg-db"
  resource_group_name = local.rg
  location            = var.secret.region
}

resource "azurerm_network_security_rule" "partner" {
  name                        = var.secret.rule
  resource_group_name         = local.rg
  network_security_group_name = azurerm_network_security_group.db.name
  priority                    = 100
  direction                   = "Inbound"
  access                      = "Allow"
  protocol                    = "Tcp"
  source_address_prefix       = var.secret.partner
  source_port_range           = "*"
  destination_address_prefix  = "*"
  destination_port_range      = var.secret.port
}

# The unknown port hides the whole set of rules in the plan, so that only the source reveals the secrets.
resource "azurerm_network_security_group" "inline" {
  name                = "nsg-inline"
  resource_group_name = local.rg
  location            = "uaenorth"

  dynamic "security_rule" {
    for_each = [
      { name = sensitive("Quokka-Rule"), access = "Allow", ports = sensitive("29871") },
      { name = "range", access = "Allow", ports = var.secret.ports },
      { name = "late", access = "Deny", ports = random_integer.late.result },
      { name = "rest", access = "Deny", ports = "*" },
    ]
    content {
      name                       = security_rule.value.name
      priority                   = 100 + security_rule.key
      direction                  = "Inbound"
      access                     = security_rule.value.access
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = security_rule.value.ports
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "db" {
  subnet_id                 = azurerm_subnet.this["db"].id
  network_security_group_id = azurerm_network_security_group.db.id
}

resource "azurerm_subnet_network_security_group_association" "foreign" {
  subnet_id                 = azurerm_subnet.this["foreign"].id
  network_security_group_id = var.secret.group
}

resource "azurerm_route_table" "routed" {
  name                = "rt"
  resource_group_name = local.rg
  location            = var.secret.region

  route {
    name                   = "out"
    address_prefix         = "0.0.0.0/0"
    next_hop_type          = "VirtualAppliance"
    next_hop_in_ip_address = var.secret.next_hop
  }
}

resource "azurerm_subnet_route_table_association" "routed" {
  subnet_id      = azurerm_subnet.this["routed"].id
  route_table_id = azurerm_route_table.routed.id
}

resource "azurerm_public_ip" "db" {
  name                = "pip-db"
  resource_group_name = local.rg
  location            = var.secret.region
  allocation_method   = "Static"
}

resource "azurerm_network_interface" "db" {
  name                = "nic-db"
  resource_group_name = local.rg
  location            = var.secret.region

  ip_configuration {
    name                          = "main"
    subnet_id                     = azurerm_subnet.this["db"].id
    private_ip_address_allocation = "Static"
    private_ip_address            = var.secret.address
    public_ip_address_id          = azurerm_public_ip.db.id
  }
}

resource "azurerm_linux_virtual_machine" "db" {
  name                            = "vm-db"
  resource_group_name             = local.rg
  location                        = var.secret.region
  size                            = "Standard_B2s"
  admin_username                  = "operator"
  admin_password                  = "Tapir-Passw0rd"
  disable_password_authentication = false
  network_interface_ids           = [azurerm_network_interface.db.id]

  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }

  source_image_reference {
    publisher = "Canonical"
    offer     = "ubuntu-24_04-lts"
    sku       = "server"
    version   = "latest"
  }
}

resource "azurerm_storage_account" "data" {
  name                     = var.secret.account
  resource_group_name      = local.rg
  location                 = var.secret.region
  account_tier             = "Standard"
  account_replication_type = "GRS"

  network_rules {
    default_action = "Deny"
    ip_rules       = [var.secret.partner]
  }
}
