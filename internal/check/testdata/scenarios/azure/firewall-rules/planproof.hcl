assert "parent_deny_comes_first" {
  expect   = "unreachable"
  from     = "module.child.azurerm_subnet.this[\"a\"]"
  to       = "internet"
  protocol = "tcp"
  ports    = [22]
}

assert "child_network_beats_parent_application" {
  expect   = "unreachable"
  from     = "module.child.azurerm_subnet.this[\"a\"]"
  to       = "fqdn:bad.example.com"
  protocol = "tcp"
  ports    = [443]
}

assert "parent_dnat" {
  expect   = "unreachable"
  from     = "internet"
  to       = "module.child.azurerm_subnet.this[\"b\"]"
  protocol = "tcp"
  ports    = [2222]
}

assert "parent_snat_ranges" {
  expect = "reachable"
  from   = "module.child.azurerm_subnet.this[\"a\"]"
  to     = "module.child.azurerm_subnet.this[\"b\"]"
  ports  = [443]
}

assert "wildcard_spans_labels" {
  expect = "reachable"
  from   = "module.names.azurerm_subnet.this[\"a\"]"
  to     = "fqdn:a.b.contoso.com"
  ports  = [443]
}

assert "wildcard_leaves_out_apex" {
  expect   = "unreachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "fqdn:contoso.com"
  protocol = "tcp"
  ports    = [443]
}

assert "bare_wildcard_covers_lookalike" {
  expect   = "unreachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "fqdn:evilfabrikam.com"
  protocol = "tcp"
  ports    = [443]
}

assert "group_priority_beats_collection_priority" {
  expect   = "unreachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "fqdn:secret.contoso.com"
  protocol = "tcp"
  ports    = [443]
}

assert "network_deny_hides_application_allow" {
  expect = "reachable"
  from   = "module.names.azurerm_subnet.this[\"a\"]"
  to     = "fqdn:www.contoso.com"
  ports  = [8443]
}

assert "application_rule_keeps_to_its_port" {
  expect   = "unreachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "fqdn:www.contoso.com"
  protocol = "tcp"
  ports    = [80]
}

assert "name_against_bare_address" {
  expect   = "unreachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "192.0.2.1"
  protocol = "tcp"
  ports    = [443]
}

assert "any_with_port_takes_udp" {
  expect   = "reachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "module.names.azurerm_subnet.this[\"b\"]"
  protocol = "udp"
  ports    = [53]
}

assert "any_with_port_skips_icmp" {
  expect   = "unreachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "module.names.azurerm_subnet.this[\"b\"]"
  protocol = "icmp"
}

assert "ip_group_union" {
  expect = "reachable"
  from   = "module.names.azurerm_subnet.this[\"a\"]"
  to     = ["198.51.100.15", "203.0.113.0/24"]
  ports  = [25]
}

assert "ip_group_ends" {
  expect   = "unreachable"
  from     = "module.names.azurerm_subnet.this[\"a\"]"
  to       = "198.51.100.21"
  protocol = "tcp"
  ports    = [25]
}

residency "allowed_names_stay" {
  regions     = ["uksouth"]
  from        = "module.classic.azurerm_subnet.this[\"a\"]"
  allow_fqdns = ["mcr.microsoft.com"]
}

residency "other_names_leave" {
  regions     = ["uksouth"]
  from        = "module.classic.azurerm_subnet.this[\"a\"]"
  allow_fqdns = ["*.example.com"]
}

assert "star_opens_private_hosts" {
  expect = "reachable"
  from   = "module.star.azurerm_subnet.this[\"a\"]"
  to     = "module.star.azurerm_subnet.this[\"b\"]"
  ports  = [443]
}

assert "star_is_only_web" {
  expect   = "unreachable"
  from     = "module.star.azurerm_subnet.this[\"a\"]"
  to       = "module.star.azurerm_subnet.this[\"b\"]"
  protocol = "tcp"
  ports    = [22]
}

assert "dnat_hides_the_source" {
  expect   = "unreachable"
  from     = "internet"
  to       = "module.dnat.azurerm_subnet.this[\"b\"]"
  protocol = "tcp"
  ports    = [2222]
}

assert "dnat_against_network_deny" {
  expect   = "unreachable"
  from     = "internet"
  to       = "module.dnat.azurerm_subnet.this[\"a\"]"
  protocol = "tcp"
  ports    = [2223]
}

assert "no_snat_no_internet" {
  expect = "reachable"
  from   = "module.never.azurerm_subnet.this[\"a\"]"
  to     = "internet"
  ports  = [443]
}

assert "no_snat_keeps_spokes" {
  expect = "reachable"
  from   = "module.never.azurerm_subnet.this[\"a\"]"
  to     = "module.never.azurerm_subnet.this[\"b\"]"
  ports  = [443]
}

assert "classic_always_translates" {
  expect = "reachable"
  from   = "module.classic.azurerm_subnet.this[\"a\"]"
  to     = "module.classic.azurerm_subnet.this[\"b\"]"
  ports  = [5500]
}

assert "classic_priority" {
  expect   = "unreachable"
  from     = "module.classic.azurerm_subnet.this[\"a\"]"
  to       = "module.classic.azurerm_subnet.this[\"b\"]"
  protocol = "tcp"
  ports    = [5432]
}

assert "firewall_is_one_way" {
  expect = "unreachable"
  from   = "module.classic.azurerm_subnet.this[\"b\"]"
  to     = "module.classic.azurerm_subnet.this[\"a\"]"
}

assert "fqdn_tag" {
  expect   = "unreachable"
  from     = "module.tags.azurerm_subnet.this[\"a\"]"
  to       = "internet"
  protocol = "tcp"
  ports    = [443]
}

assert "denied_name_has_some_address" {
  expect   = "reachable"
  from     = "module.tags.azurerm_subnet.this[\"a\"]"
  to       = "internet"
  protocol = "udp"
  ports    = [123]
}

assert "denied_name_leaves_the_rest" {
  expect   = "unreachable"
  from     = "module.tags.azurerm_subnet.this[\"a\"]"
  to       = "internet"
  protocol = "udp"
  ports    = [123]
}

assert "name_built_from_random_name" {
  expect = "reachable"
  from   = "module.stores.azurerm_subnet.this[\"a\"]"
  to     = "azurerm_storage_account.this[\"a\"]"
}

assert "name_from_computed_host" {
  expect = "reachable"
  from   = "module.stores.azurerm_subnet.this[\"a\"]"
  to     = "azurerm_storage_account.this[\"b\"]"
}

assert "sibling_with_same_suffix" {
  expect = "unreachable"
  from   = "module.classic.azurerm_subnet.this[\"a\"]"
  to     = "azurerm_storage_account.this[\"c\"]"
}

assert "url_rule_to_private_endpoint" {
  expect = "unreachable"
  from   = "module.stores.azurerm_subnet.this[\"a\"]"
  to     = "azurerm_storage_account.this[\"urlonly\"]"
}

assert "two_hubs" {
  expect = "reachable"
  from   = "module.east.azurerm_subnet.this[\"a\"]"
  to     = "module.west.azurerm_subnet.this[\"b\"]"
  ports  = [443]
}

assert "second_hub_denies" {
  expect   = "unreachable"
  from     = "module.east.azurerm_subnet.this[\"a\"]"
  to       = "module.west.azurerm_subnet.this[\"b\"]"
  protocol = "tcp"
  ports    = [444]
}

assert "foreign_parent" {
  expect   = "unreachable"
  from     = "module.orphan.azurerm_subnet.this[\"a\"]"
  to       = "internet"
  protocol = "tcp"
  ports    = [443]
}
