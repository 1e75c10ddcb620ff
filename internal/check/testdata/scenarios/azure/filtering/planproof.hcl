assert "full_port_range_is_every_port" {
  expect = "unreachable"
  from   = "module.rules.azurerm_subnet.this[\"client\"]"
  to     = "module.rules.azurerm_subnet.this[\"wide\"]"
}

assert "port_deny_may_spare_icmp" {
  expect   = "reachable"
  from     = "module.rules.azurerm_subnet.this[\"client\"]"
  to       = "module.rules.azurerm_subnet.this[\"ports\"]"
  protocol = "icmp"
}

assert "port_deny_covers_udp" {
  expect   = "unreachable"
  from     = "module.rules.azurerm_subnet.this[\"client\"]"
  to       = "module.rules.azurerm_subnet.this[\"ports\"]"
  protocol = "udp"
  ports    = [22]
}

assert "port_allow_may_admit_icmp" {
  expect   = "unreachable"
  from     = "module.rules.azurerm_subnet.this[\"client\"]"
  to       = "module.rules.azurerm_subnet.this[\"portsonly\"]"
  protocol = "icmp"
}

assert "ping_passes" {
  expect   = "reachable"
  from     = "module.rules.azurerm_subnet.this[\"client\"]"
  to       = "module.rules.azurerm_subnet.this[\"ping\"]"
  protocol = "icmp"
}

assert "ping_is_not_tcp" {
  expect   = "unreachable"
  from     = "module.rules.azurerm_subnet.this[\"client\"]"
  to       = "module.rules.azurerm_subnet.this[\"ping\"]"
  protocol = "tcp"
}

assert "esp_is_a_hole" {
  expect = "unreachable"
  from   = "module.rules.azurerm_subnet.this[\"client\"]"
  to     = "module.rules.azurerm_subnet.this[\"ipsec\"]"
}

assert "some_source_ports_arrive" {
  expect   = "unreachable"
  from     = "module.rules.azurerm_subnet.this[\"client\"]"
  to       = "module.rules.azurerm_subnet.this[\"srcport\"]"
  protocol = "tcp"
  ports    = [443]
}

assert "source_port_is_the_clients" {
  expect = "reachable"
  from   = "module.rules.azurerm_subnet.this[\"client\"]"
  to     = "module.rules.azurerm_subnet.this[\"srcport\"]"
  ports  = [443]
}

assert "half_a_subnet_is_not_all" {
  expect = "reachable"
  from   = "module.rules.azurerm_subnet.this[\"client\"]"
  to     = "module.rules.azurerm_subnet.this[\"half\"]"
  ports  = [443]
}

assert "static_address_inside" {
  expect = "reachable"
  from   = "module.rules.azurerm_network_interface.this[\"low\"]"
  to     = "module.rules.azurerm_subnet.this[\"half\"]"
  ports  = [443]
}

assert "static_address_outside" {
  expect = "unreachable"
  from   = "module.rules.azurerm_network_interface.this[\"high\"]"
  to     = "module.rules.azurerm_subnet.this[\"half\"]"
}

assert "dynamic_address_either" {
  expect = "reachable"
  from   = "module.rules.azurerm_network_interface.this[\"dynamic\"]"
  to     = "module.rules.azurerm_subnet.this[\"half\"]"
  ports  = [443]
}

assert "address_as_source" {
  expect = "reachable"
  from   = "10.1.1.10"
  to     = "10.1.9.7"
  ports  = [443]
}

assert "range_as_source" {
  expect = "unreachable"
  from   = "10.1.1.128/25"
  to     = "10.1.9.0/24"
}

assert "same_subnet_is_filtered" {
  expect = "unreachable"
  from   = "module.rules.azurerm_network_interface.this[\"a\"]"
  to     = "module.rules.azurerm_network_interface.this[\"b\"]"
}

assert "default_rules_admit_the_network" {
  expect = "reachable"
  from   = "module.rules.azurerm_subnet.this[\"client\"]"
  to     = "module.rules.azurerm_subnet.this[\"bare\"]"
  ports  = ["1-65535"]
}

assert "probe_rule_admits_no_client" {
  expect = "unreachable"
  from   = "module.rules.azurerm_subnet.this[\"client\"]"
  to     = "module.rules.azurerm_subnet.this[\"probes\"]"
}

assert "probes_arrive" {
  expect = "reachable"
  from   = "168.63.129.16"
  to     = "module.rules.azurerm_subnet.this[\"probes\"]"
  ports  = [80]
}

assert "probes_can_be_denied" {
  expect = "unreachable"
  from   = "168.63.129.16"
  to     = "module.rules.azurerm_subnet.this[\"inner\"]"
}

assert "replies_are_tracked" {
  expect = "reachable"
  from   = "module.rules.azurerm_subnet.this[\"client\"]"
  to     = "module.rules.azurerm_subnet.this[\"sealed\"]"
  ports  = [443]
}

assert "directions_are_separate" {
  expect = "unreachable"
  from   = "module.rules.azurerm_subnet.this[\"oneway\"]"
  to     = "module.rules.azurerm_subnet.this[\"client\"]"
}

assert "platform_dns_passes_a_deny" {
  expect   = "reachable"
  from     = "module.rules.azurerm_subnet.this[\"sealed\"]"
  to       = "168.63.129.16"
  protocol = "udp"
  ports    = [53]
}

assert "metadata_passes_a_deny" {
  expect   = "unreachable"
  from     = "module.rules.azurerm_subnet.this[\"sealed\"]"
  to       = "169.254.169.254"
  protocol = "tcp"
  ports    = [80]
}

assert "platform_dns_can_be_denied" {
  expect   = "unreachable"
  from     = "module.rules.azurerm_subnet.this[\"nodns\"]"
  to       = "168.63.129.16"
  protocol = "udp"
  ports    = [53]
}

assert "metadata_can_be_denied" {
  expect = "unreachable"
  from   = "module.rules.azurerm_subnet.this[\"nodns\"]"
  to     = "169.254.169.254"
}

assert "platform_is_not_everywhere" {
  expect = "unreachable"
  from   = "module.rules.azurerm_subnet.this[\"sealed\"]"
  to     = "0.0.0.0/0"
}

assert "primary_address_by_reference" {
  expect   = "unreachable"
  from     = "azurerm_network_interface.two_addresses"
  to       = "module.rules.azurerm_subnet.this[\"byref\"]"
  protocol = "tcp"
  ports    = [22]
}

assert "reference_is_no_other_host" {
  expect = "unreachable"
  from   = "module.groups.azurerm_network_interface.this[\"api\"]"
  to     = "module.rules.azurerm_subnet.this[\"byref\"]"
}

assert "tags_ignore_case" {
  expect   = "unreachable"
  from     = "module.rules.azurerm_subnet.this[\"client\"]"
  to       = "module.rules.azurerm_subnet.this[\"lower\"]"
  protocol = "tcp"
  ports    = [80]
}

assert "storage_tag_is_every_customer" {
  expect = "unreachable"
  from   = "module.tags.azurerm_subnet.this[\"storage\"]"
  to     = "internet"
}

assert "storage_tag_keeps_its_port" {
  expect   = "unreachable"
  from     = "module.tags.azurerm_subnet.this[\"storage\"]"
  to       = "internet"
  protocol = "tcp"
  ports    = [80]
}

assert "name_may_be_in_a_tag" {
  expect   = "unreachable"
  from     = "module.tags.azurerm_subnet.this[\"storage\"]"
  to       = "fqdn:example.com"
  protocol = "tcp"
  ports    = [443]
}

assert "literal_may_be_in_a_tag" {
  expect   = "unreachable"
  from     = "module.tags.azurerm_subnet.this[\"storage\"]"
  to       = "203.0.113.7"
  protocol = "tcp"
  ports    = [443]
}

assert "not_all_of_the_internet_is_azure" {
  expect = "unreachable"
  from   = "module.tags.azurerm_subnet.this[\"notcloud\"]"
  to     = "internet"
}

assert "azure_is_part_of_the_internet" {
  expect = "reachable"
  from   = "module.tags.azurerm_subnet.this[\"notcloud\"]"
  to     = "internet"
  ports  = [443]
}

assert "storage_is_inside_azure_cloud" {
  expect = "unreachable"
  from   = "module.tags.azurerm_subnet.this[\"shadowed\"]"
  to     = "internet"
}

assert "literal_range_is_reached" {
  expect = "reachable"
  from   = "module.tags.azurerm_subnet.this[\"literal\"]"
  to     = "203.0.113.0/25"
  ports  = [443]
}

assert "other_literal_is_not" {
  expect = "unreachable"
  from   = "module.tags.azurerm_subnet.this[\"literal\"]"
  to     = "198.51.100.0/24"
}

assert "default_route_widens_the_tag" {
  expect = "unreachable"
  from   = "internet"
  to     = "module.tags.azurerm_network_interface.this[\"tunnelled\"]"
}

assert "internet_deny_survives_a_default_route" {
  expect = "unreachable"
  from   = "module.tags.azurerm_subnet.this[\"denied\"]"
  to     = "internet"
}

assert "widened_deny_is_maybe" {
  expect   = "unreachable"
  from     = "internet"
  to       = "module.tags.azurerm_network_interface.this[\"doubtful\"]"
  protocol = "tcp"
  ports    = [443]
}

assert "none_route_may_widen_the_tag" {
  expect = "unreachable"
  from   = "internet"
  to     = "module.tags.azurerm_network_interface.this[\"blackhole\"]"
}

assert "none_route_assumed_to_widen" {
  expect = "unreachable"
  from   = "internet"
  to     = "module.tags.azurerm_network_interface.this[\"settled\"]"
}

assert "group_to_group" {
  expect = "reachable"
  from   = "module.groups.azurerm_network_interface.this[\"api\"]"
  to     = "module.groups.azurerm_network_interface.this[\"db\"]"
  ports  = [5432, "6000-6010"]
}

assert "source_outside_the_group" {
  expect = "unreachable"
  from   = "module.groups.azurerm_network_interface.this[\"worker\"]"
  to     = "module.groups.azurerm_network_interface.this[\"db\"]"
}

assert "destination_outside_the_group" {
  expect = "unreachable"
  from   = "module.groups.azurerm_network_interface.this[\"api\"]"
  to     = "module.groups.azurerm_network_interface.this[\"cache\"]"
}

assert "subnet_covers_members" {
  expect = "unreachable"
  from   = "module.groups.azurerm_subnet.this[\"app\"]"
  to     = "module.groups.azurerm_subnet.this[\"db\"]"
}

assert "subnet_covers_non_members" {
  expect = "reachable"
  from   = "module.groups.azurerm_subnet.this[\"app\"]"
  to     = "module.groups.azurerm_network_interface.this[\"db\"]"
  ports  = [5432]
}

assert "member_in_a_peer" {
  expect = "reachable"
  from   = "module.far.azurerm_network_interface.this[\"api\"]"
  to     = "module.groups.azurerm_network_interface.this[\"db\"]"
  ports  = [5432]
}

assert "member_in_a_peer_assumed" {
  expect = "reachable"
  from   = "module.far.azurerm_network_interface.this[\"trusted\"]"
  to     = "module.groups.azurerm_network_interface.this[\"db\"]"
  ports  = [5432]
}

assert "relay_through_a_member" {
  expect = "unreachable"
  from   = "module.groups.azurerm_network_interface.this[\"worker\"]"
  to     = "module.groups.azurerm_network_interface.this[\"db\"]"
  mode   = "pivot"
}

assert "ipv6_passes_an_ipv4_deny" {
  expect = "unreachable"
  from   = "module.dual.azurerm_subnet.this[\"client\"]"
  to     = "module.dual.azurerm_subnet.this[\"v4denied\"]"
}

assert "star_covers_ipv6" {
  expect = "unreachable"
  from   = "module.dual.azurerm_subnet.this[\"client\"]"
  to     = "module.dual.azurerm_subnet.this[\"denied\"]"
}

assert "ipv4_host_has_no_ipv6" {
  expect = "unreachable"
  from   = "module.dual.azurerm_subnet.this[\"v4only\"]"
  to     = "module.dual.azurerm_subnet.this[\"v4denied\"]"
}

assert "public_range_in_a_network" {
  expect = "reachable"
  from   = "module.squat.azurerm_subnet.this[\"client\"]"
  to     = "module.squat.azurerm_subnet.this[\"server\"]"
  ports  = [443]
}

assert "tag_beside_a_public_range" {
  expect = "unreachable"
  from   = "module.squat.azurerm_subnet.this[\"storage\"]"
  to     = "internet"
}

assume "routes-widen-virtual-network-tag" {
  address = "module.tags.azurerm_route_table.this[\"settled\"]"
  reason  = "seen in the effective rules"
}

assume "application-security-groups-span-peerings" {
  address = "azurerm_application_security_group.this[\"trusted\"]"
  reason  = "tested"
}
