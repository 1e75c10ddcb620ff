module "rules" {
  source = "./network"
  name   = "rules"
  space  = ["10.1.0.0/16"]
  subnets = {
    client = { prefixes = ["10.1.1.0/24"] }
    other  = { prefixes = ["10.1.2.0/24"] }
    wide   = { prefixes = ["10.1.3.0/24"], rules = [["Inbound", "Deny", "*", "*", "*", "0-65535"]] }
    ports  = { prefixes = ["10.1.4.0/24"], rules = [["Inbound", "Deny", "*", "*", "*", "22"]] }
    portsonly = { prefixes = ["10.1.5.0/24"], rules = [
      ["Inbound", "Allow", "*", "*", "*", "443"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    ping = { prefixes = ["10.1.6.0/24"], rules = [
      ["Inbound", "Allow", "Icmp", "*", "*", "*"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    ipsec = { prefixes = ["10.1.7.0/24"], rules = [
      ["Inbound", "Allow", "Esp", "*", "*", "*"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    srcport = { prefixes = ["10.1.8.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", "*", "*", "443", "1000-2000"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    half = { prefixes = ["10.1.9.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", "10.1.1.0/25", "*", "443"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    inner = { prefixes = ["10.1.10.0/24"], rules = [["Inbound", "Deny", "*", "*", "*", "*"]] }
    bare  = { prefixes = ["10.1.11.0/24"], rules = [] }
    probes = { prefixes = ["10.1.12.0/24"], rules = [
      ["Inbound", "Allow", "*", "AzureLoadBalancer", "*", "*"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    sealed = { prefixes = ["10.1.13.0/24"], rules = [["Outbound", "Deny", "*", "*", "*", "*"]] }
    nodns = { prefixes = ["10.1.14.0/24"], rules = [
      ["Outbound", "Deny", "*", "*", "AzurePlatformDNS", "*"],
      ["Outbound", "Deny", "*", "*", "AzurePlatformIMDS", "*"],
    ] }
    oneway = { prefixes = ["10.1.15.0/24"], rules = [["Outbound", "Deny", "*", "*", "VirtualNetwork", "*"]] }
    byref = { prefixes = ["10.1.16.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", azurerm_network_interface.two_addresses.private_ip_address, "*", "22"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    lower = { prefixes = ["10.1.17.0/24"], rules = [["Inbound", "Deny", "Tcp", "virtualnetwork", "*", "80"]] }
  }
  nics = {
    a       = { subnet = "inner" }
    b       = { subnet = "inner" }
    low     = { subnet = "client", address = "10.1.1.10" }
    high    = { subnet = "client", address = "10.1.1.200" }
    dynamic = { subnet = "client" }
  }
}

resource "azurerm_network_interface" "two_addresses" {
  name                = "two-addresses"
  resource_group_name = "rg"
  location            = "uaenorth"
  dynamic "ip_configuration" {
    for_each = ["first", "second"]
    content {
      name                          = ip_configuration.value
      primary                       = ip_configuration.key == 0
      subnet_id                     = module.groups.subnets["app"].id
      private_ip_address_allocation = "Dynamic"
    }
  }
}

module "tags" {
  source = "./network"
  name   = "tags"
  space  = ["10.2.0.0/16"]
  subnets = {
    storage = { prefixes = ["10.2.1.0/24"], rules = [
      ["Outbound", "Allow", "Tcp", "*", "Storage.UAENorth", "443"],
      ["Outbound", "Deny", "*", "*", "Internet", "*"],
    ] }
    notcloud = { prefixes = ["10.2.2.0/24"], rules = [["Outbound", "Deny", "*", "*", "AzureCloud", "*"]] }
    shadowed = { prefixes = ["10.2.3.0/24"], rules = [
      ["Outbound", "Deny", "*", "*", "AzureCloud", "*"],
      ["Outbound", "Allow", "*", "*", "Storage", "*"],
      ["Outbound", "Deny", "*", "*", "Internet", "*"],
    ] }
    literal = { prefixes = ["10.2.4.0/24"], rules = [
      ["Outbound", "Allow", "Tcp", "*", "203.0.113.0/24", "443"],
      ["Outbound", "Deny", "*", "*", "Internet", "*"],
    ] }
    tunnelled = { prefixes = ["10.2.5.0/24"], rules = [], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.9.4"]] }
    denied    = { prefixes = ["10.2.6.0/24"], rules = [["Outbound", "Deny", "*", "*", "Internet", "*"]], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.9.4"]] }
    doubtful = { prefixes = ["10.2.7.0/24"], rules = [
      ["Inbound", "Deny", "*", "VirtualNetwork", "*", "*"],
      ["Inbound", "Allow", "Tcp", "Internet", "*", "443"],
    ], routes = [["0.0.0.0/0", "VirtualAppliance", "10.2.9.4"]] }
    blackhole = { prefixes = ["10.2.8.0/24"], rules = [], routes = [["0.0.0.0/0", "None"]] }
    settled   = { prefixes = ["10.2.9.0/24"], rules = [], routes = [["0.0.0.0/0", "None"]] }
  }
  nics = {
    tunnelled = { subnet = "tunnelled", public_ip = "Standard" }
    doubtful  = { subnet = "doubtful", public_ip = "Standard" }
    blackhole = { subnet = "blackhole", public_ip = "Standard" }
    settled   = { subnet = "settled", public_ip = "Standard" }
  }
}

module "groups" {
  source = "./network"
  name   = "groups"
  space  = ["10.3.0.0/16"]
  subnets = {
    app = { prefixes = ["10.3.1.0/24"] }
    db  = { prefixes = ["10.3.2.0/24"] }
  }
  nics = {
    api    = { subnet = "app" }
    worker = { subnet = "app" }
    db     = { subnet = "db" }
    cache  = { subnet = "db" }
  }
}

module "far" {
  source = "./network"
  name   = "far"
  space  = ["10.4.0.0/16"]
  subnets = {
    app = { prefixes = ["10.4.1.0/24"] }
  }
  nics = {
    api     = { subnet = "app" }
    trusted = { subnet = "app" }
  }
}

locals {
  # Each is one direction of a peering.
  links = {
    groups_to_far   = { from = module.groups.network.name, to = module.far.network.id }
    far_to_groups   = { from = module.far.network.name, to = module.groups.network.id }
    groups_to_rules = { from = module.groups.network.name, to = module.rules.network.id }
    rules_to_groups = { from = module.rules.network.name, to = module.groups.network.id }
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

locals {
  members = {
    api     = module.groups.nics["api"].id
    db      = module.groups.nics["db"].id
    far     = module.far.nics["api"].id
    trusted = module.far.nics["trusted"].id
  }
}

resource "azurerm_application_security_group" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = local.members
}

resource "azurerm_network_interface_application_security_group_association" "this" {
  for_each                      = local.members
  network_interface_id          = each.value
  application_security_group_id = azurerm_application_security_group.this[each.key].id
}

resource "azurerm_network_security_group" "db" {
  name                = "db"
  resource_group_name = "rg"
  location            = "uaenorth"
}

resource "azurerm_subnet_network_security_group_association" "db" {
  subnet_id                 = module.groups.subnets["db"].id
  network_security_group_id = azurerm_network_security_group.db.id
}

resource "azurerm_network_security_rule" "from_group" {
  for_each                                   = { api = 100, far = 110, trusted = 120 }
  name                                       = each.key
  resource_group_name                        = "RG"
  network_security_group_name                = "DB"
  priority                                   = each.value
  direction                                  = "Inbound"
  access                                     = "Allow"
  protocol                                   = "Tcp"
  source_port_range                          = "*"
  destination_port_ranges                    = ["5432", "6000-6010"]
  source_application_security_group_ids      = [azurerm_application_security_group.this[each.key].id]
  destination_application_security_group_ids = [azurerm_application_security_group.this["db"].id]
}

resource "azurerm_network_security_rule" "rest" {
  name                        = "rest"
  resource_group_name         = "rg"
  network_security_group_name = azurerm_network_security_group.db.name
  priority                    = 4096
  direction                   = "Inbound"
  access                      = "Deny"
  protocol                    = "*"
  source_port_range           = "*"
  destination_port_range      = "*"
  source_address_prefixes     = ["10.0.0.0/8"]
  destination_address_prefix  = "*"
}

module "dual" {
  source = "./network"
  name   = "dual"
  space  = ["10.5.0.0/16", "fd00:5::/48"]
  subnets = {
    client   = { prefixes = ["10.5.1.0/24", "fd00:5:0:1::/64"] }
    v4denied = { prefixes = ["10.5.2.0/24", "fd00:5:0:2::/64"], rules = [["Inbound", "Deny", "*", "0.0.0.0/0", "*", "*"]] }
    denied   = { prefixes = ["10.5.3.0/24", "fd00:5:0:3::/64"], rules = [["Inbound", "Deny", "*", "*", "*", "*"]] }
    v4only   = { prefixes = ["10.5.4.0/24"] }
  }
}

module "squat" {
  source = "./network"
  name   = "squat"
  space  = ["25.0.0.0/16"]
  subnets = {
    client = { prefixes = ["25.0.1.0/24"], rules = [["Outbound", "Deny", "*", "*", "Internet", "*"]] }
    server = { prefixes = ["25.0.2.0/24"] }
    storage = { prefixes = ["25.0.3.0/24"], rules = [
      ["Outbound", "Allow", "Tcp", "*", "Storage", "443"],
      ["Outbound", "Deny", "*", "*", "*", "*"],
    ] }
  }
}

