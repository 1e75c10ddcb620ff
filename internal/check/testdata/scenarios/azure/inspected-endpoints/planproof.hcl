assert "default_route_is_bypassed" {
  expect = "private"
  from   = "module.site[\"bypass\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"bypass\"].azurerm_key_vault.this"
}

assert "short_route_is_bypassed" {
  expect = "private"
  from   = "module.site[\"short\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"short\"].azurerm_key_vault.this"
}

assert "policies_off_ignore_routes" {
  expect = "private"
  from   = "module.site[\"disabled\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"disabled\"].azurerm_key_vault.this"
}

assert "network_route_overrides" {
  expect = "unreachable"
  from   = "module.site[\"denied\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"denied\"].azurerm_key_vault.this"
}

assert "reply_may_miss_the_firewall" {
  expect = "private"
  from   = "module.site[\"untranslated\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"untranslated\"].azurerm_key_vault.this"
}

assert "request_still_arrives" {
  expect = "unreachable"
  from   = "module.site[\"untranslated\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"untranslated\"].azurerm_key_vault.this"
}

assume "private-endpoint-replies" {
  address = "module.site[\"trusted\"].azurerm_private_endpoint.this"
  reason  = "seen to work"
}

assert "replies_assumed" {
  expect = "private"
  from   = "module.site[\"trusted\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"trusted\"].azurerm_key_vault.this"
}

assert "translation_fixes_replies" {
  expect = "private"
  from   = "module.site[\"translated\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"translated\"].azurerm_key_vault.this"
}

assert "application_rule_to_endpoint" {
  expect = "private"
  from   = "module.site[\"by_name\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"by_name\"].azurerm_key_vault.this"
}

assert "firewall_resolves_otherwise" {
  expect = "reachable"
  from   = "module.site[\"split_dns\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"split_dns\"].azurerm_key_vault.this"
}

assume "firewall-resolves-names" {
  address = "module.site[\"redialled\"].azurerm_firewall.this"
  reason  = "TLS is inspected"
}

assert "firewall_takes_public_path" {
  expect = "reachable"
  from   = "module.site[\"redialled\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"redialled\"].azurerm_key_vault.this"
}

assert "nsg_needs_its_policy" {
  expect = "unreachable"
  from   = "module.site[\"nsg_off\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"nsg_off\"].azurerm_key_vault.this"
}

assert "nsg_with_its_policy" {
  expect = "unreachable"
  from   = "module.site[\"nsg_on\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"nsg_on\"].azurerm_key_vault.this"
}

assert "region_without_policies" {
  expect = "unreachable"
  from   = "module.site[\"west_india\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"west_india\"].azurerm_key_vault.this"
}

assume "private-endpoint-policies-apply" {
  address = "module.site[\"vouched\"].azurerm_subnet.this[\"endpoints\"]"
  reason  = "seen to work"
}

assert "policies_assumed" {
  expect = "unreachable"
  from   = "module.site[\"vouched\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"vouched\"].azurerm_key_vault.this"
}

assert "two_endpoints_conflict" {
  expect = "private"
  from   = "module.site[\"twins\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"twins\"].azurerm_key_vault.this"
}

assume "dns-forwarder" {
  address = "module.site[\"proxy*\"].azurerm_firewall.this"
  reason  = "the proxy uses Azure DNS"
}

assert "proxy_answers_as_the_hub" {
  expect = "private"
  from   = "module.site[\"proxy\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"proxy\"].azurerm_key_vault.this"
}

assert "proxy_ignores_spoke_links" {
  expect = "private"
  from   = "module.site[\"proxy_unlinked\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"proxy_unlinked\"].azurerm_key_vault.this"
}

assert "peering_shares_no_links" {
  expect = "private"
  from   = "module.site[\"hub_only\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"hub_only\"].azurerm_key_vault.this"
}

assert "firewall_subnet_is_the_last" {
  expect = "reachable"
  from   = "module.site[\"hub_listed\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"hub_listed\"].azurerm_key_vault.this"
}

assert "spoke_is_not_the_last" {
  expect = "unreachable"
  from   = "module.site[\"spoke_listed\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"spoke_listed\"].azurerm_key_vault.this"
}

assert "firewall_address_listed" {
  expect = "reachable"
  from   = "module.site[\"address_listed\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"address_listed\"].azurerm_key_vault.this"
}

assert "service_endpoint_hides_address" {
  expect = "unreachable"
  from   = "module.site[\"address_hidden\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"address_hidden\"].azurerm_key_vault.this"
}

assert "service_endpoint_skips_firewall" {
  expect = "reachable"
  from   = "module.site[\"short_cut\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"short_cut\"].azurerm_key_vault.this"
}

assert "tag_route_against_endpoint" {
  expect = "reachable"
  from   = "module.site[\"contested\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"contested\"].azurerm_key_vault.this"
}

assume "service-endpoints-beat-routes" {
  address = "module.site[\"settled\"].azurerm_subnet.this[\"clients\"]"
  reason  = "seen in the effective routes"
}

assert "endpoint_assumed_to_win" {
  expect = "reachable"
  from   = "module.site[\"settled\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"settled\"].azurerm_key_vault.this"
}

assume "fqdn-tags-are-not-egress" {
  address = "module.site[\"tag\"].azurerm_firewall.this"
  reason  = "updates are accepted"
}

assert "tags_assumed" {
  expect = "unreachable"
  from   = "module.site[\"tag\"].azurerm_subnet.this[\"clients\"]"
  to     = "internet"
}

assert "own_name_is_not_the_internet" {
  expect = "unreachable"
  from   = "module.site[\"hub_listed\"].azurerm_subnet.this[\"clients\"]"
  to     = "internet"
}

assume "named-traffic-goes-to-its-name" {
  address = "module.site[\"dishonest\"].azurerm_firewall.this"
  holds   = false
  reason  = "clients may lie"
}

assert "names_withdrawn" {
  expect = "unreachable"
  from   = "module.site[\"dishonest\"].azurerm_subnet.this[\"clients\"]"
  to     = "internet"
}

assume "firewall-built-in-names-are-not-egress" {
  address = "module.site[\"built_in\"].azurerm_firewall.this"
  holds   = false
  reason  = "they count"
}

assert "built_in_names_withdrawn" {
  expect = "unreachable"
  from   = "module.site[\"built_in\"].azurerm_subnet.this[\"clients\"]"
  to     = "internet"
}

assume "threat-filters-pass" {
  address = "module.site[\"filtered\"].azurerm_firewall.this"
  holds   = false
  reason  = "IDPS is strict"
}

assert "threat_filters_withdrawn" {
  expect = "reachable"
  from   = "module.site[\"filtered\"].azurerm_subnet.this[\"clients\"]"
  to     = "module.site[\"filtered\"].azurerm_key_vault.this"
}

assume "next-hop-is-the-firewall" {
  address = "module.site[\"literal\"].azurerm_firewall.this"
  holds   = false
  reason  = "not checked"
}

assert "next_hop_withdrawn" {
  expect = "unreachable"
  from   = "module.site[\"literal\"].azurerm_subnet.this[\"clients\"]"
  to     = "internet"
}

residency "service_abroad_by_name" {
  regions = ["uksouth"]
  from    = "module.site[\"address_listed\"].azurerm_subnet.this[\"clients\"]"
}

residency "only_own_vault" {
  regions = ["uksouth"]
  from    = "module.site[\"hub_listed\"].azurerm_subnet.this[\"clients\"]"
}
