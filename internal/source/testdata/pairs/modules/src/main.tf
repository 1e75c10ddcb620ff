resource "azurerm_resource_group" "main" {
  name     = "rg-modules"
  location = "uaenorth"
}

module "guard" {
  source = "./modules/guard"
  count  = 2

  name  = "guard-${count.index}"
  group = azurerm_resource_group.main
}

module "hub" {
  source = "./modules/network"

  group = azurerm_resource_group.main
  network = {
    name = "hub"
    cidr = "10.0.0.0/16"
    subnets = {
      shared = { number = 1, nsg = module.guard[1].nsg }
      bare   = { number = 2 }
    }
  }
}

module "spoke" {
  source   = "./modules/network"
  for_each = { blue = 1, green = 2 }

  group = azurerm_resource_group.main
  network = {
    name = each.key
    cidr = "10.${each.value}.0.0/16"
    subnets = {
      app = {
        nsg    = { id = module.guard[each.value - 1].nsg.id }
        routes = { table_id = (module.guard[*].route_table_id)[each.value % 2] }
      }
      data = {
        number = 5
        nsg    = module.guard[each.value % 2].nsg
      }
    }
  }
}

module "peering" {
  source   = "./modules/peering"
  for_each = module.spoke

  ends = [module.hub.vnet, each.value.vnet]
}

resource "azurerm_network_interface" "probe" {
  for_each = {
    hub   = module.hub.subnets["bare"].subnet.id
    blue  = module.spoke["blue"].subnet_ids.data
    green = values(module.spoke)[1].subnets.app.subnet.id
  }

  name                = "nic-${each.key}"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name

  ip_configuration {
    name                          = "primary"
    subnet_id                     = each.value
    private_ip_address_allocation = "Dynamic"
  }
}
