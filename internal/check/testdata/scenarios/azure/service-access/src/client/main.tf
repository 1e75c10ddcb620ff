variable "name" { type = string }
variable "n" { type = number }
variable "location" { default = "uksouth" }
variable "endpoints" { default = [] }
variable "nat" { default = false }
variable "denied_ports" { default = [] }

resource "azurerm_virtual_network" "this" {
  name                = var.name
  resource_group_name = "rg"
  location            = var.location
  address_space       = ["10.${var.n}.0.0/16"]
}

resource "azurerm_subnet" "this" {
  name                            = var.name
  resource_group_name             = "rg"
  virtual_network_name            = azurerm_virtual_network.this.name
  address_prefixes                = ["10.${var.n}.0.0/24"]
  service_endpoints               = var.endpoints
  default_outbound_access_enabled = false
}

resource "azurerm_network_security_group" "this" {
  name                = var.name
  resource_group_name = "rg"
  location            = var.location
  dynamic "security_rule" {
    for_each = var.denied_ports
    content {
      name                       = "deny${security_rule.key}"
      priority                   = 100 + security_rule.key
      direction                  = "Outbound"
      access                     = "Deny"
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = security_rule.value
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "this" {
  subnet_id                 = azurerm_subnet.this.id
  network_security_group_id = azurerm_network_security_group.this.id
}

resource "azurerm_public_ip" "this" {
  count               = var.nat ? 1 : 0
  name                = var.name
  resource_group_name = "rg"
  location            = var.location
  allocation_method   = "Static"
}

resource "azurerm_nat_gateway" "this" {
  count               = var.nat ? 1 : 0
  name                = var.name
  resource_group_name = "rg"
  location            = var.location
}

resource "azurerm_nat_gateway_public_ip_association" "this" {
  count                = var.nat ? 1 : 0
  nat_gateway_id       = azurerm_nat_gateway.this[0].id
  public_ip_address_id = azurerm_public_ip.this[0].id
}

resource "azurerm_subnet_nat_gateway_association" "this" {
  count          = var.nat ? 1 : 0
  subnet_id      = azurerm_subnet.this.id
  nat_gateway_id = azurerm_nat_gateway.this[0].id
}

output "subnet" { value = azurerm_subnet.this.id }
output "ip" { value = one(azurerm_public_ip.this[*].ip_address) }
