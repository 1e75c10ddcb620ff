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

  # Without this, traffic to private endpoints bypasses the security group.
  private_endpoint_network_policies = "Enabled"
}

resource "azurerm_network_security_group" "this" {
  name                = "nsg-${var.name}"
  location            = var.resource_group.location
  resource_group_name = var.resource_group.name
  tags                = var.resource_group.tags
}

resource "azurerm_network_security_rule" "deny_internet" {
  count = var.allow_internet ? 0 : 1

  name                        = "deny-internet"
  resource_group_name         = var.resource_group.name
  network_security_group_name = azurerm_network_security_group.this.name
  priority                    = 4000
  direction                   = "Outbound"
  access                      = "Deny"
  protocol                    = "*"
  source_address_prefix       = "*"
  source_port_range           = "*"
  destination_address_prefix  = "Internet"
  destination_port_range      = "*"
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each = azurerm_subnet.this

  subnet_id                 = each.value.id
  network_security_group_id = azurerm_network_security_group.this.id
}
