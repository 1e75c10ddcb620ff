# A network whose subnets all sit behind one security group.

resource "azurerm_virtual_network" "this" {
  name                = "vnet-${var.name}"
  location            = var.resource_group.location
  resource_group_name = var.resource_group.name
  address_space       = [var.address_space]
  tags                = var.resource_group.tags
}

resource "azurerm_subnet" "this" {
  for_each = var.subnets

  name                 = "snet-${each.key}"
  resource_group_name  = var.resource_group.name
  virtual_network_name = azurerm_virtual_network.this.name
  address_prefixes     = [each.value]

  # A host gets no way to the internet unless a NAT gateway gives it one.
  default_outbound_access_enabled = false

  # Without this, traffic to private endpoints bypasses the security group.
  private_endpoint_network_policies = "Enabled"
}

resource "azurerm_network_security_group" "this" {
  name                = "nsg-${var.name}"
  location            = var.resource_group.location
  resource_group_name = var.resource_group.name
  tags                = var.resource_group.tags
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each = azurerm_subnet.this

  subnet_id                 = each.value.id
  network_security_group_id = azurerm_network_security_group.this.id
}
