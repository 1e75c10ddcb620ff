# Two releases of one module, which lay their subnets out differently.

resource "azurerm_resource_group" "main" {
  name     = "rg-git"
  location = "uaenorth"
}

resource "azurerm_network_security_group" "this" {
  for_each = toset(["open", "closed", "audited"])

  name                = "nsg-${each.key}"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
}

module "old" {
  source = "git::file:///example/network.git//modules/spoke?ref=v1.0.0"

  name  = "old"
  group = azurerm_resource_group.main
  cidr  = "10.1.0.0/16"
  nsg_ids = {
    public  = azurerm_network_security_group.this["open"].id
    private = azurerm_network_security_group.this["closed"].id
  }
}

module "new" {
  source = "git::file:///example/network.git//modules/spoke?ref=v2.0.0"

  name  = "new"
  group = azurerm_resource_group.main
  cidr  = "10.2.0.0/16"
  nsg_ids = {
    public  = azurerm_network_security_group.this["audited"].id
    private = azurerm_network_security_group.this["closed"].id
  }
}

resource "azurerm_virtual_network_peering" "new_to_old" {
  name                      = "new-to-old"
  resource_group_name       = azurerm_resource_group.main.name
  virtual_network_name      = module.new.vnet.name
  remote_virtual_network_id = module.old.vnet.id
}

resource "azurerm_network_interface" "db" {
  for_each = { old = module.old, new = module.new }

  name                = "nic-db-${each.key}"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name

  ip_configuration {
    name                          = "primary"
    subnet_id                     = each.value.subnet_ids["db"]
    private_ip_address_allocation = "Dynamic"
  }
}
