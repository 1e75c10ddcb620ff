variable "name" {
  type = string
}

variable "group" {
  type = any
}

resource "azurerm_network_security_group" "this" {
  name                = "nsg-${var.name}"
  location            = var.group.location
  resource_group_name = var.group.name
}

resource "azurerm_route_table" "this" {
  name                = "rt-${var.name}"
  location            = var.group.location
  resource_group_name = var.group.name
}

output "nsg" {
  value = azurerm_network_security_group.this
}

output "route_table_id" {
  value = azurerm_route_table.this.id
}
