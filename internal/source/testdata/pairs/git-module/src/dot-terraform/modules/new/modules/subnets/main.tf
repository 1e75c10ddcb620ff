variable "vnet" {
  type = object({ name = string, resource_group_name = string })
}

variable "names" {
  type = list(string)
}

variable "prefixes" {
  type = list(string)
}

variable "nsg_ids" {
  type = list(string)
}

resource "azurerm_subnet" "this" {
  count = length(var.names)

  name                 = var.names[count.index]
  resource_group_name  = var.vnet.resource_group_name
  virtual_network_name = var.vnet.name
  address_prefixes     = [var.prefixes[count.index]]
}

resource "azurerm_subnet_network_security_group_association" "this" {
  count = length(var.names)

  subnet_id                 = azurerm_subnet.this[count.index].id
  network_security_group_id = var.nsg_ids[count.index]
}

output "ids" {
  value = zipmap(var.names, azurerm_subnet.this[*].id)
}
