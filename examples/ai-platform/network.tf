module "platform" {
  source = "./modules/network"

  name           = "platform"
  resource_group = azurerm_resource_group.platform
  address_space  = "10.10.0.0/16"
  subnets = {
    nodes     = "10.10.0.0/22"
    endpoints = "10.10.4.0/24"
  }
}

module "shared" {
  source = "./modules/network"

  name           = "shared"
  resource_group = azurerm_resource_group.shared
  address_space  = "10.20.0.0/16"
  subnets        = { tools = "10.20.0.0/24" }
}

module "legacy" {
  source = "./modules/network"

  name           = "legacy"
  resource_group = azurerm_resource_group.legacy
  address_space  = "10.30.0.0/16"
  subnets        = { batch = "10.30.0.0/24" }
}

locals {
  networks = {
    platform = module.platform.network
    shared   = module.shared.network
    legacy   = module.legacy.network
  }

  # Each pair is peered both ways. Platform and legacy are not peered with each other.
  peered = [["platform", "shared"], ["shared", "legacy"]]

  peerings = {
    for pair in concat(local.peered, [for pair in local.peered : reverse(pair)]) :
    join("-to-", pair) => { from = local.networks[pair[0]], to = local.networks[pair[1]] }
  }
}

resource "azurerm_virtual_network_peering" "link" {
  for_each = local.peerings

  name                      = each.key
  resource_group_name       = each.value.from.resource_group_name
  virtual_network_name      = each.value.from.name
  remote_virtual_network_id = each.value.to.id
}
