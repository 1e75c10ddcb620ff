module "udr" {
  source = "./network"
  name   = "udr"
  space  = ["10.1.0.0/16"]
  subnets = {
    plain  = { prefixes = ["10.1.1.0/24"] }
    target = { prefixes = ["10.1.2.0/24"] }
    cut    = { prefixes = ["10.1.3.0/24"], routes = [["10.1.2.0/24", "None"]] }
    wide   = { prefixes = ["10.1.4.0/24"], routes = [["10.0.0.0/8", "None"]] }
    equal  = { prefixes = ["10.1.5.0/24"], routes = [["10.1.0.0/16", "None"]] }
    hole = { prefixes = ["10.1.6.0/24"], routes = [
      ["10.1.0.0/16", "None"],
      ["10.1.2.0/24", "VnetLocal"],
    ] }
    own = { prefixes = ["10.1.7.0/24"], routes = [["10.1.7.0/24", "None"]] }
    tagged = { prefixes = ["10.1.8.0/24"], routes = [
      ["0.0.0.0/0", "None"],
      ["AzureMonitor", "Internet"],
    ] }
    halves = { prefixes = ["10.1.9.0/24"], routes = [
      ["0.0.0.0/1", "None"],
      ["128.0.0.0/1", "None"],
    ] }
    lost      = { prefixes = ["10.1.10.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.1.99.4"]] }
    stranger  = { prefixes = ["10.1.11.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.1.4"]] }
    nogateway = { prefixes = ["10.1.12.0/24"], routes = [["0.0.0.0/0", "VirtualNetworkGateway"]] }
    pinhole = { prefixes = ["10.1.13.0/24"], routes = [
      ["0.0.0.0/0", "None"],
      ["203.0.113.7/32", "Internet"],
    ] }
  }
  nics = {
    a = { subnet = "own" }
    b = { subnet = "own" }
  }
}

module "hub" {
  source = "./network"
  name   = "hub"
  space  = ["10.2.0.0/16"]
  subnets = {
    nva     = { prefixes = ["10.2.1.0/24"] }
    loop    = { prefixes = ["10.2.2.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.2.4"]] }
    guarded = { prefixes = ["10.2.3.0/24"], rules = [["Inbound", "Deny", "*", "*", "*", "*"]] }
    unsure  = { prefixes = ["10.2.4.0/24"] }
  }
  nics = {
    nva     = { subnet = "nva", address = "10.2.1.4", forwards = true }
    loop    = { subnet = "loop", address = "10.2.2.4", forwards = true }
    guarded = { subnet = "guarded", address = "10.2.3.4", forwards = true }
    unsure  = { subnet = "unsure", address = "10.2.4.4", forwards = true }
  }
}

module "east" {
  source = "./network"
  name   = "east"
  space  = ["10.3.0.0/16"]
  subnets = {
    app     = { prefixes = ["10.3.1.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.1.4"]] }
    plain   = { prefixes = ["10.3.2.0/24"] }
    loop    = { prefixes = ["10.3.3.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.2.4"]] }
    guarded = { prefixes = ["10.3.4.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.3.4"]] }
    unsure  = { prefixes = ["10.3.5.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.4.4"]] }
    byref   = { prefixes = ["10.3.6.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", azurerm_network_interface.router.private_ip_address]] }
  }
}

module "west" {
  source   = "./network"
  name     = "west"
  location = "West Europe"
  space    = ["10.4.0.0/16"]
  subnets = {
    app   = { prefixes = ["10.4.1.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.1.4"]] }
    plain = { prefixes = ["10.4.2.0/24"] }
  }
}

module "strict" {
  source = "./network"
  name   = "strict"
  space  = ["10.5.0.0/16"]
  subnets = {
    app = { prefixes = ["10.5.1.0/24"], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.1.4"]] }
  }
}

resource "azurerm_network_interface" "router" {
  name                = "router"
  resource_group_name = "rg"
  location            = "uaenorth"
  dynamic "ip_configuration" {
    for_each = ["first", "second"]
    content {
      name                          = ip_configuration.value
      primary                       = ip_configuration.key == 0
      subnet_id                     = module.hub.subnets["unsure"].id
      private_ip_address_allocation = "Dynamic"
    }
  }
}

module "shy" {
  source = "./network"
  name   = "shy"
  space  = ["10.6.0.0/16"]
  subnets = {
    open  = { prefixes = ["10.6.1.0/24"] }
    bare  = { prefixes = ["10.6.2.0/24"], rules = [] }
    named = { prefixes = ["10.6.3.0/24"], rules = [["Inbound", "Allow", "Tcp", "10.7.0.0/16", "*", "443"]] }
  }
}

module "caller" {
  source = "./network"
  name   = "caller"
  space  = ["10.7.0.0/16"]
  subnets = {
    app = { prefixes = ["10.7.1.0/24"] }
  }
}

module "lonely" {
  source = "./network"
  name   = "lonely"
  space  = ["10.8.0.0/16"]
  subnets = {
    app = { prefixes = ["10.8.1.0/24"] }
  }
}

module "twin" {
  source = "./network"
  name   = "twin"
  space  = ["10.7.0.0/16"]
  subnets = {
    app = { prefixes = ["10.7.1.0/24"] }
  }
}

module "left" {
  source = "./network"
  name   = "left"
  space  = ["10.10.0.0/16", "10.99.0.0/16"]
  subnets = {
    listed   = { prefixes = ["10.10.1.0/24"] }
    unlisted = { prefixes = ["10.10.2.0/24"] }
    clash    = { prefixes = ["10.99.1.0/24"] }
  }
}

module "right" {
  source = "./network"
  name   = "right"
  space  = ["10.11.0.0/16", "10.99.0.0/16"]
  subnets = {
    listed   = { prefixes = ["10.11.1.0/24"], rules = [] }
    unlisted = { prefixes = ["10.11.2.0/24"] }
    clash    = { prefixes = ["10.99.1.0/24"] }
  }
}

module "six" {
  source = "./network"
  name   = "six"
  space  = ["10.12.0.0/16", "fd00:12::/48"]
  subnets = {
    app = { prefixes = ["10.12.1.0/24", "fd00:12::/64"] }
  }
}

module "seis" {
  source = "./network"
  name   = "seis"
  space  = ["10.13.0.0/16", "fd00:13::/48"]
  subnets = {
    app = { prefixes = ["10.13.1.0/24", "fd00:13::/64"] }
  }
}

module "vpn" {
  source = "./network"
  name   = "vpn"
  space  = ["10.20.0.0/16"]
  subnets = {
    GatewaySubnet = { prefixes = ["10.20.1.0/24"] }
    app           = { prefixes = ["10.20.2.0/24"], routes = [["0.0.0.0/0", "None"]] }
    deaf          = { prefixes = ["10.20.3.0/24"], routes = [["0.0.0.0/0", "None"]], propagate = false }
    pinned        = { prefixes = ["10.20.4.0/24"], routes = [["203.0.113.7/32", "None"]] }
  }
}

module "borrower" {
  source = "./network"
  name   = "borrower"
  space  = ["10.21.0.0/16"]
  subnets = {
    app = { prefixes = ["10.21.1.0/24"], routes = [["0.0.0.0/0", "None"]] }
  }
}

module "refused" {
  source = "./network"
  name   = "refused"
  space  = ["10.22.0.0/16"]
  subnets = {
    app = { prefixes = ["10.22.1.0/24"], routes = [["0.0.0.0/0", "None"]] }
  }
}

module "aloof" {
  source = "./network"
  name   = "aloof"
  space  = ["10.23.0.0/16"]
  subnets = {
    app = { prefixes = ["10.23.1.0/24"], routes = [["0.0.0.0/0", "None"]] }
  }
}

module "stated" {
  source = "./network"
  name   = "stated"
  space  = ["10.24.0.0/16"]
  subnets = {
    GatewaySubnet = { prefixes = ["10.24.1.0/24"] }
    app           = { prefixes = ["10.24.2.0/24"], routes = [["0.0.0.0/0", "None"]] }
    open          = { prefixes = ["10.24.3.0/24"] }
  }
}

locals {
  gateways = { vpn = module.vpn.subnets["GatewaySubnet"].id, stated = module.stated.subnets["GatewaySubnet"].id }
}

resource "azurerm_public_ip" "gateway" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = local.gateways
  allocation_method   = "Static"
}

resource "azurerm_virtual_network_gateway" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = local.gateways
  type                = "Vpn"
  sku                 = "VpnGw1AZ"

  ip_configuration {
    subnet_id            = each.value
    public_ip_address_id = azurerm_public_ip.gateway[each.key].id
  }
}

locals {
  # Each is one direction of a peering.
  links = {
    hub_to_east      = { from = module.hub.network.name, to = module.east.network.id }
    east_to_hub      = { from = module.east.network.name, to = module.hub.network.id, forwarded = true }
    hub_to_west      = { from = module.hub.network.name, to = module.west.network.id }
    west_to_hub      = { from = module.west.network.name, to = module.hub.network.id, forwarded = true }
    hub_to_strict    = { from = module.hub.network.name, to = module.strict.network.id }
    strict_to_hub    = { from = module.strict.network.name, to = module.hub.network.id }
    shy_to_caller    = { from = module.shy.network.name, to = module.caller.network.id, access = false }
    caller_to_shy    = { from = module.caller.network.name, to = module.shy.network.id }
    lonely_to_caller = { from = module.lonely.network.name, to = module.caller.network.id }
    twin_to_caller   = { from = module.twin.network.name, to = module.caller.network.id }
    caller_to_twin   = { from = module.caller.network.name, to = module.twin.network.id }
    left_to_right    = { from = module.left.network.name, to = module.right.network.id, here = ["listed"], there = ["listed"] }
    right_to_left    = { from = module.right.network.name, to = module.left.network.id, here = ["listed"], there = ["listed"] }
    six_to_seis      = { from = module.six.network.name, to = module.seis.network.id, here = ["app"], there = ["app"], only_ipv6 = true }
    seis_to_six      = { from = module.seis.network.name, to = module.six.network.id, here = ["app"], there = ["app"], only_ipv6 = true }
    vpn_to_borrower  = { from = module.vpn.network.name, to = module.borrower.network.id, transit = true }
    borrower_to_vpn  = { from = module.borrower.network.name, to = module.vpn.network.id, borrows = true }
    vpn_to_refused   = { from = module.vpn.network.name, to = module.refused.network.id }
    refused_to_vpn   = { from = module.refused.network.name, to = module.vpn.network.id, borrows = true }
    vpn_to_aloof     = { from = module.vpn.network.name, to = module.aloof.network.id, transit = true }
    aloof_to_vpn     = { from = module.aloof.network.name, to = module.vpn.network.id }
  }
}

resource "azurerm_virtual_network_peering" "this" {
  for_each                               = local.links
  name                                   = each.key
  resource_group_name                    = "rg"
  virtual_network_name                   = each.value.from
  remote_virtual_network_id              = each.value.to
  allow_virtual_network_access           = try(each.value.access, true)
  allow_forwarded_traffic                = try(each.value.forwarded, false)
  allow_gateway_transit                  = try(each.value.transit, false)
  use_remote_gateways                    = try(each.value.borrows, false)
  only_ipv6_peering_enabled              = try(each.value.only_ipv6, false)
  peer_complete_virtual_networks_enabled = !can(each.value.here)
  local_subnet_names                     = try(each.value.here, null)
  remote_subnet_names                    = try(each.value.there, null)
}

