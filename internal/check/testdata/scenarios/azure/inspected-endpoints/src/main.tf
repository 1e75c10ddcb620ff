module "site" {
  source = "./site"
  name   = each.key
  site   = each.value

  for_each = {
    bypass         = { n = 1 }
    short          = { n = 2, route = "10.0.0.0/8", policies = "Enabled" }
    disabled       = { n = 3, route = "10.N.17.0/24" }
    denied         = { n = 4, route = "10.N.16.0/20", policies = "RouteTableEnabled" }
    untranslated   = { n = 5, route = "10.N.16.0/20", policies = "RouteTableEnabled", allow = "network" }
    trusted        = { n = 6, route = "10.N.16.0/20", policies = "RouteTableEnabled", allow = "network" }
    translated     = { n = 7, route = "10.N.16.0/20", policies = "RouteTableEnabled", allow = "network", keep = ["255.255.255.255/32"], literal = true }
    by_name        = { n = 8, route = "10.N.16.0/20", policies = "RouteTableEnabled", allow = "name", links = ["hub", "spoke"] }
    split_dns      = { n = 9, route = "10.N.16.0/20", policies = "RouteTableEnabled", allow = "name" }
    redialled      = { n = 10, route = "10.N.16.0/20", policies = "RouteTableEnabled", allow = "name" }
    nsg_off        = { n = 11, closed = true, policies = "RouteTableEnabled" }
    nsg_on         = { n = 12, closed = true, policies = "NetworkSecurityGroupEnabled" }
    west_india     = { n = 13, closed = true, policies = "Enabled", location = "westindia" }
    vouched        = { n = 14, closed = true, policies = "Enabled", location = "westindia" }
    twins          = { n = 15, closed = true, policies = "Enabled", endpoints = 2 }
    proxy          = { n = 16, proxy = true, links = ["hub"] }
    proxy_unlinked = { n = 17, proxy = true }
    hub_only       = { n = 18, links = ["hub"] }
    hub_listed     = { n = 19, endpoints = 0, allow = "name", service_at = "hub", listed = "hub" }
    spoke_listed   = { n = 20, endpoints = 0, allow = "network", service_at = "hub", listed = "clients" }
    address_listed = { n = 21, endpoints = 0, allow = "network", listed = "address" }
    address_hidden = { n = 22, endpoints = 0, allow = "network", service_at = "hub", listed = "address" }
    short_cut      = { n = 23, endpoints = 0, service_at = "clients", listed = "clients" }
    contested      = { n = 24, endpoints = 0, service_at = "clients", listed = "clients", route = "AzureKeyVault" }
    settled        = { n = 25, endpoints = 0, service_at = "clients", listed = "clients", route = "AzureKeyVault" }
    tag            = { n = 26, allow = "tag" }
    dishonest      = { n = 27, endpoints = 0, allow = "name" }
    built_in       = { n = 28 }
    filtered       = { n = 29, endpoints = 0, allow = "name", listed = "address" }
    literal        = { n = 30, literal = true }
  }
}
