variable "from" {}
variable "to_id" {}

resource "azurerm_virtual_network_peering" "this" {
  name                      = "peering"
  resource_group_name       = var.from.resource_group_name
  virtual_network_name      = var.from.name
  remote_virtual_network_id = var.to_id
}
