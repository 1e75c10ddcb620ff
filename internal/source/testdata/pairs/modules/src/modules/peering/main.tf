variable "ends" {
  type = list(object({ id = string, name = string, resource_group_name = string }))
}

resource "azurerm_virtual_network_peering" "this" {
  count = 2

  name                      = "to-${var.ends[1 - count.index].name}"
  resource_group_name       = var.ends[count.index].resource_group_name
  virtual_network_name      = var.ends[count.index].name
  remote_virtual_network_id = var.ends[1 - count.index].id
}
