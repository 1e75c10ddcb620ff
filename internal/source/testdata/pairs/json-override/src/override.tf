# A local is replaced whole.
locals {
  nsg_of = {
    web = azurerm_network_security_group.generated[2].id
    app = azurerm_network_security_group.generated[0].id
  }
}

# This is overridden again by team_override.tf.json, which sorts later.
resource "azurerm_subnet_route_table_association" "app" {
  route_table_id = azurerm_route_table.table["team"].id
}

# A nested block is replaced whole, so the public address goes too.
resource "azurerm_network_interface" "moved" {
  ip_configuration {
    name                          = "primary"
    subnet_id                     = azurerm_subnet.tier["app"].id
    private_ip_address_allocation = "Dynamic"
  }
}

module "peering" {
  to_id = azurerm_virtual_network.other.id
}
