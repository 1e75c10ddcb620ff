assert "longer_route_wins" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"cut\"]"
  to     = "module.udr.azurerm_subnet.this[\"target\"]"
}

assert "shorter_route_loses" {
  expect = "reachable"
  from   = "module.udr.azurerm_subnet.this[\"wide\"]"
  to     = "module.udr.azurerm_subnet.this[\"target\"]"
  ports  = [443]
}

assert "equal_route_wins" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"equal\"]"
  to     = "module.udr.azurerm_subnet.this[\"target\"]"
}

assert "local_hole" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"hole\"]"
  to     = "module.udr.azurerm_subnet.this[\"target\"]"
}

assert "route_inside_a_subnet" {
  expect = "unreachable"
  from   = "module.udr.azurerm_network_interface.this[\"a\"]"
  to     = "module.udr.azurerm_network_interface.this[\"b\"]"
}

assert "broken_reply_is_no_drop" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"target\"]"
  to     = "module.udr.azurerm_subnet.this[\"cut\"]"
}

assert "broken_reply_is_no_connection" {
  expect = "reachable"
  from   = "module.udr.azurerm_subnet.this[\"target\"]"
  to     = "module.udr.azurerm_subnet.this[\"cut\"]"
  ports  = [443]
}

assert "tag_route_is_a_hole" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"tagged\"]"
  to     = "internet"
}

assert "two_halves_close" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"halves\"]"
  to     = "internet"
}

assert "host_route_opens" {
  expect = "reachable"
  from   = "module.udr.azurerm_subnet.this[\"pinhole\"]"
  to     = "203.0.113.7"
  ports  = [443]
}

assert "host_route_opens_no_more" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"pinhole\"]"
  to     = "203.0.113.8/29"
}

assert "unrouted_private_range" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"plain\"]"
  to     = "192.168.0.0/16"
}

assert "next_hop_is_nothing" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"lost\"]"
  to     = "internet"
}

assert "next_hop_is_not_peered" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"stranger\"]"
  to     = "internet"
}

assert "gateway_is_not_in_the_plan" {
  expect = "unreachable"
  from   = "module.udr.azurerm_subnet.this[\"nogateway\"]"
  to     = "internet"
}

assert "appliance_joins_spokes" {
  expect = "reachable"
  from   = "module.east.azurerm_subnet.this[\"app\"]"
  to     = "module.west.azurerm_subnet.this[\"app\"]"
  ports  = [443]
}

assert "appliance_gives_egress" {
  expect = "reachable"
  from   = "module.east.azurerm_subnet.this[\"app\"]"
  to     = "internet"
  ports  = [443]
}

assert "no_route_back" {
  expect = "reachable"
  from   = "module.east.azurerm_subnet.this[\"app\"]"
  to     = "module.west.azurerm_subnet.this[\"plain\"]"
  ports  = [443]
}

assert "no_route_there" {
  expect = "unreachable"
  from   = "module.east.azurerm_subnet.this[\"plain\"]"
  to     = "module.west.azurerm_subnet.this[\"app\"]"
}

assert "hub_is_a_relay" {
  expect = "unreachable"
  from   = "module.east.azurerm_subnet.this[\"plain\"]"
  to     = "module.west.azurerm_subnet.this[\"app\"]"
  mode   = "pivot"
}

assert "forwarded_traffic_off_may_stop" {
  expect = "reachable"
  from   = "module.east.azurerm_subnet.this[\"app\"]"
  to     = "module.strict.azurerm_subnet.this[\"app\"]"
  ports  = [443]
}

assert "forwarded_traffic_off_is_no_barrier" {
  expect = "unreachable"
  from   = "module.east.azurerm_subnet.this[\"app\"]"
  to     = "module.strict.azurerm_subnet.this[\"app\"]"
}

assert "forwarded_reply_may_stop" {
  expect = "reachable"
  from   = "module.strict.azurerm_subnet.this[\"app\"]"
  to     = "module.east.azurerm_subnet.this[\"app\"]"
  ports  = [443]
}

assert "loop_drops" {
  expect = "unreachable"
  from   = "module.east.azurerm_subnet.this[\"loop\"]"
  to     = "internet"
}

assert "appliance_is_filtered" {
  expect = "unreachable"
  from   = "module.east.azurerm_subnet.this[\"guarded\"]"
  to     = "internet"
}

assert "guest_is_invisible" {
  expect = "unreachable"
  from   = "module.east.azurerm_subnet.this[\"unsure\"]"
  to     = "internet"
}

assert "next_hop_by_reference" {
  expect = "unreachable"
  from   = "module.east.azurerm_subnet.this[\"byref\"]"
  to     = "internet"
}

residency "direct_peer_stays_home" {
  regions = ["uaenorth"]
  from    = "module.east.azurerm_subnet.this[\"plain\"]"
  to      = "module.hub.azurerm_subnet.this[\"nva\"]"
}

residency "global_peer_leaves" {
  regions = ["uaenorth"]
  from    = "module.hub.azurerm_subnet.this[\"nva\"]"
  to      = "module.west.azurerm_subnet.this[\"app\"]"
}

residency "appliance_carries_it_abroad" {
  regions = ["uaenorth"]
  from    = "module.east.azurerm_subnet.this[\"app\"]"
  to      = "module.west.azurerm_subnet.this[\"app\"]"
}

residency "transit_abroad" {
  regions = ["westeurope"]
  from    = "module.west.azurerm_subnet.this[\"app\"]"
  to      = "module.hub.azurerm_subnet.this[\"nva\"]"
}

assert "no_access_may_block" {
  expect = "reachable"
  from   = "module.caller.azurerm_subnet.this[\"app\"]"
  to     = "module.shy.azurerm_subnet.this[\"open\"]"
  ports  = [443]
}

assert "no_access_narrows_the_tag" {
  expect = "unreachable"
  from   = "module.caller.azurerm_subnet.this[\"app\"]"
  to     = "module.shy.azurerm_subnet.this[\"bare\"]"
}

assert "no_access_with_an_allow" {
  expect = "unreachable"
  from   = "module.caller.azurerm_subnet.this[\"app\"]"
  to     = "module.shy.azurerm_subnet.this[\"named\"]"
}

assert "one_link_carries_nothing" {
  expect = "unreachable"
  from   = "module.lonely.azurerm_subnet.this[\"app\"]"
  to     = "module.caller.azurerm_subnet.this[\"app\"]"
}

assert "one_link_carries_nothing_back" {
  expect = "unreachable"
  from   = "module.caller.azurerm_subnet.this[\"app\"]"
  to     = "module.lonely.azurerm_subnet.this[\"app\"]"
}

assert "overlap_carries_nothing" {
  expect = "unreachable"
  from   = "module.twin.azurerm_subnet.this[\"app\"]"
  to     = "module.caller.azurerm_subnet.this[\"app\"]"
}

assert "listed_subnets_are_joined" {
  expect = "reachable"
  from   = "module.left.azurerm_subnet.this[\"listed\"]"
  to     = "module.right.azurerm_subnet.this[\"listed\"]"
  ports  = [443]
}

assert "unlisted_destination" {
  expect = "unreachable"
  from   = "module.left.azurerm_subnet.this[\"listed\"]"
  to     = "module.right.azurerm_subnet.this[\"unlisted\"]"
}

assert "unlisted_source" {
  expect = "unreachable"
  from   = "module.right.azurerm_subnet.this[\"unlisted\"]"
  to     = "module.left.azurerm_subnet.this[\"listed\"]"
}

assert "ipv6_peering_carries_no_ipv4" {
  expect = "unreachable"
  from   = "module.six.azurerm_subnet.this[\"app\"]"
  to     = "10.13.0.0/16"
}

assert "ipv6_peering_carries_ipv6" {
  expect = "unreachable"
  from   = "module.six.azurerm_subnet.this[\"app\"]"
  to     = "module.seis.azurerm_subnet.this[\"app\"]"
}

assert "gateway_may_draw_traffic" {
  expect = "unreachable"
  from   = "module.vpn.azurerm_subnet.this[\"app\"]"
  to     = "internet"
}

assert "propagation_off" {
  expect = "unreachable"
  from   = "module.vpn.azurerm_subnet.this[\"deaf\"]"
  to     = "internet"
}

assert "host_route_beats_the_gateway" {
  expect = "unreachable"
  from   = "module.vpn.azurerm_subnet.this[\"pinned\"]"
  to     = "203.0.113.7"
}

assert "peering_beats_the_gateway" {
  expect = "reachable"
  from   = "module.borrower.azurerm_subnet.this[\"app\"]"
  to     = "module.vpn.azurerm_subnet.this[\"app\"]"
  ports  = [443]
}

assert "borrowed_gateway" {
  expect = "unreachable"
  from   = "module.borrower.azurerm_subnet.this[\"app\"]"
  to     = "internet"
}

assert "transit_not_offered" {
  expect = "unreachable"
  from   = "module.refused.azurerm_subnet.this[\"app\"]"
  to     = "internet"
}

assert "transit_not_taken" {
  expect = "unreachable"
  from   = "module.aloof.azurerm_subnet.this[\"app\"]"
  to     = "internet"
}

assert "stated_routes_close" {
  expect = "unreachable"
  from   = "module.stated.azurerm_subnet.this[\"app\"]"
  to     = "internet"
}

assert "stated_routes_open" {
  expect = "reachable"
  from   = "module.stated.azurerm_subnet.this[\"open\"]"
  to     = "internet"
  ports  = [443]
}

assert "stated_range_is_beyond" {
  expect = "unreachable"
  from   = "module.stated.azurerm_subnet.this[\"app\"]"
  to     = "172.20.0.0/16"
}

assert "other_range_is_dropped" {
  expect = "unreachable"
  from   = "module.stated.azurerm_subnet.this[\"open\"]"
  to     = "192.168.0.0/16"
}

assert "data_centre_may_come_in" {
  expect = "unreachable"
  from   = "172.20.0.0/16"
  to     = "module.stated.azurerm_subnet.this[\"open\"]"
}

assume "appliance-forwards" {
  address = "module.hub.azurerm_network_interface.this[\"nva\"]"
  reason  = "it is a plain router"
}

assume "appliance-forwards" {
  address = "module.hub.azurerm_network_interface.this[\"loop\"]"
  reason  = "it is a plain router"
}

assume "gateway-routes" {
  address  = "azurerm_virtual_network_gateway.this[\"stated\"]"
  prefixes = ["172.20.0.0/16"]
  reason   = "all that the data centre advertises"
}
