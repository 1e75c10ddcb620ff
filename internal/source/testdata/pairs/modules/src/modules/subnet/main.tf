variable "name" {
  type = string
}

variable "vnet" {
  type = object({ name = string, resource_group_name = string })
}

variable "cidr" {
  type = string
}

variable "nsg" {
  type    = object({ id = string })
  default = null
}

variable "routes" {
  type     = object({ table_id = optional(string), attach = optional(bool, false) })
  default  = {}
  nullable = false
}

resource "azurerm_subnet" "this" {
  name                 = var.name
  resource_group_name  = var.vnet.resource_group_name
  virtual_network_name = var.vnet.name
  address_prefixes     = [var.cidr]
}

resource "azurerm_subnet_network_security_group_association" "this" {
  count = var.nsg == null ? 0 : 1

  subnet_id                 = azurerm_subnet.this.id
  network_security_group_id = var.nsg.id
}

resource "azurerm_subnet_route_table_association" "this" {
  count = var.routes.attach ? 1 : 0

  subnet_id      = azurerm_subnet.this.id
  route_table_id = var.routes.table_id
}

output "subnet" {
  value = azurerm_subnet.this
}
