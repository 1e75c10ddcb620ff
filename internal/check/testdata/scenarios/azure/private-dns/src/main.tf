locals {
  blob = "privatelink.blob.core.windows.net"
  sites = {
    good       = { n = 1 }
    open       = { n = 2, public = true }
    misnamed   = { n = 3, zone = "privatelink.blob.windows.net" }
    empty      = { n = 4, grouped = false, public = true }
    redirect   = { n = 5, grouped = false, public = true, policy = "NxDomainRedirect" }
    record     = { n = 6, grouped = false, random = true }
    literal    = { n = 7, grouped = false, address = "10.7.1.10" }
    stale      = { n = 8, grouped = false, address = "10.8.1.10" }
    manual     = { n = 9, manual = true }
    approved   = { n = 10, manual = true }
    custom     = { n = 11, dns_servers = ["10.11.0.4"] }
    forwarder  = { n = 12, dns_servers = ["10.12.0.4"] }
    abroad     = { n = 13, location = "westeurope" }
    ruleset    = { n = 14, linked = false }
    forwarding = { n = 15, linked = false }
    databases  = { n = 16 }
    foreign    = { n = 17 }
    lookup     = { n = 18, grouped = false }
  }
}

resource "random_string" "suffix" {
  length  = 6
  special = false
  upper   = false
}

module "site" {
  source      = "./site"
  for_each    = local.sites
  name        = each.key
  n           = each.value.n
  suffix      = can(each.value.random) ? random_string.suffix.result : ""
  zone        = try(each.value.zone, local.blob)
  linked      = try(each.value.linked, true)
  grouped     = try(each.value.grouped, true)
  policy      = try(each.value.policy, null)
  public      = try(each.value.public, false)
  manual      = try(each.value.manual, false)
  address     = try(each.value.address, null)
  dns_servers = try(each.value.dns_servers, null)
  location    = try(each.value.location, "uksouth")
}

data "azurerm_private_endpoint_connection" "lookup" {
  name                = module.site["lookup"].endpoint.name
  resource_group_name = "lookup"
  depends_on          = [module.site]
}

data "azurerm_storage_account" "good" {
  name                = module.site["good"].account.name
  resource_group_name = "good"
  depends_on          = [module.site]
}

resource "azurerm_private_dns_a_record" "account" {
  for_each = {
    record  = module.site["record"].endpoint.private_service_connection[0].private_ip_address
    literal = "10.7.1.10"
    stale   = "10.8.1.11"
    lookup  = data.azurerm_private_endpoint_connection.lookup.private_service_connection[0].private_ip_address
  }
  name                = module.site[each.key].account.name
  resource_group_name = each.key
  zone_name           = local.blob
  ttl                 = 60
  records             = [each.value]
}

resource "azurerm_storage_container" "good" {
  name               = "files"
  storage_account_id = module.site["good"].account.id
}

resource "azurerm_storage_share" "good" {
  name               = "files"
  storage_account_id = module.site["good"].account.id
  quota              = 1
}

resource "azurerm_private_dns_resolver_dns_forwarding_ruleset" "this" {
  for_each            = toset(["ruleset", "forwarding"])
  name                = each.key
  resource_group_name = each.key
  location            = "uksouth"
  private_dns_resolver_outbound_endpoint_ids = [
    "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/dns/providers/Microsoft.Network/dnsResolvers/hub/outboundEndpoints/out",
  ]
}

resource "azurerm_private_dns_resolver_forwarding_rule" "this" {
  for_each                  = { ruleset = "corp.example.", forwarding = "core.windows.net." }
  name                      = each.key
  dns_forwarding_ruleset_id = azurerm_private_dns_resolver_dns_forwarding_ruleset.this[each.key].id
  domain_name               = each.value
  target_dns_servers { ip_address = "192.168.0.4" }
}

resource "azurerm_private_dns_resolver_virtual_network_link" "this" {
  for_each                  = azurerm_private_dns_resolver_dns_forwarding_ruleset.this
  name                      = each.key
  dns_forwarding_ruleset_id = each.value.id
  virtual_network_id        = module.site[each.key].network
}
