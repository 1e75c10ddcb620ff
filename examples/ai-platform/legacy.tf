# The old batch jobs in West Europe call partners on the internet from a fixed address.

resource "azurerm_nat_gateway" "legacy" {
  name                = "ng-legacy"
  location            = azurerm_resource_group.legacy.location
  resource_group_name = azurerm_resource_group.legacy.name
  tags                = local.tags
}

resource "azurerm_public_ip" "legacy" {
  name                = "pip-legacy"
  location            = azurerm_resource_group.legacy.location
  resource_group_name = azurerm_resource_group.legacy.name
  allocation_method   = "Static"
  sku                 = "Standard"
  tags                = local.tags
}

resource "azurerm_nat_gateway_public_ip_association" "legacy" {
  nat_gateway_id       = azurerm_nat_gateway.legacy.id
  public_ip_address_id = azurerm_public_ip.legacy.id
}

resource "azurerm_subnet_nat_gateway_association" "batch" {
  subnet_id      = module.legacy.subnet_ids["batch"]
  nat_gateway_id = azurerm_nat_gateway.legacy.id
}
