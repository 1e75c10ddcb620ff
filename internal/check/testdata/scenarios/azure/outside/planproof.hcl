assert "hub_does_not_touch_local_traffic" {
  expect = "reachable"
  from   = "module.spoke.azurerm_subnet.this[\"app\"]"
  to     = "module.spoke.azurerm_subnet.this[\"db\"]"
  ports  = [5432]
}

assert "hub_does_not_open_a_rule" {
  expect = "unreachable"
  from   = "module.spoke.azurerm_subnet.this[\"web\"]"
  to     = "module.spoke.azurerm_subnet.this[\"db\"]"
}

assert "open_neighbour" {
  expect = "unreachable"
  from   = "module.spoke.azurerm_subnet.this[\"web\"]"
  to     = "module.spoke.azurerm_subnet.this[\"app\"]"
}

assert "hub_gives_no_egress" {
  expect = "unreachable"
  from   = "module.spoke.azurerm_subnet.this[\"web\"]"
  to     = "internet"
}

assert "hub_takes_no_egress" {
  expect = "reachable"
  from   = "module.spoke.azurerm_subnet.this[\"app\"]"
  to     = "internet"
  ports  = [443]
}

assert "hub_may_relay" {
  expect = "unreachable"
  from   = "module.spoke.azurerm_subnet.this[\"routed\"]"
  to     = "internet"
}

assert "hub_may_hold_a_range" {
  expect = "unreachable"
  from   = "module.spoke.azurerm_subnet.this[\"web\"]"
  to     = "10.200.0.0/16"
}

assert "hub_may_let_the_internet_in" {
  expect = "unreachable"
  from   = "internet"
  to     = "module.spoke.azurerm_subnet.this[\"app\"]"
}

assert "rule_closes_whatever_the_hub_does" {
  expect = "unreachable"
  from   = "internet"
  to     = "module.spoke.azurerm_subnet.this[\"db\"]"
}

assert "borrowed_gateway_may_lead_out" {
  expect = "unreachable"
  from   = "module.borrower.azurerm_subnet.this[\"app\"]"
  to     = "internet"
}

assert "borrowed_gateway_is_stated" {
  expect = "unreachable"
  from   = "module.stated.azurerm_subnet.this[\"app\"]"
  to     = "internet"
}

assert "link_back_may_exist" {
  expect = "unreachable"
  from   = "module.offered.azurerm_subnet.this[\"app\"]"
  to     = "10.200.0.0/16"
}

assert "island_is_untouched" {
  expect = "unreachable"
  from   = "module.spoke.azurerm_subnet.this[\"app\"]"
  to     = "module.island.azurerm_subnet.this[\"app\"]"
}

assert "island_works" {
  expect = "reachable"
  from   = "module.island.azurerm_subnet.this[\"app\"]"
  to     = "module.island.azurerm_subnet.this[\"other\"]"
  ports  = [443]
}

assert "guests_connect" {
  expect = "reachable"
  from   = "azurerm_subnet.guest[\"app\"]"
  to     = "azurerm_subnet.guest[\"db\"]"
  ports  = [5432]
}

assert "guests_are_filtered" {
  expect = "unreachable"
  from   = "azurerm_subnet.guest[\"web\"]"
  to     = "azurerm_subnet.guest[\"db\"]"
}

assert "pooled_subnet_may_have_the_range" {
  expect = "unreachable"
  from   = "10.9.1.0/24"
  to     = "10.9.3.0/24"
}

assert "guests_are_closed_to_the_internet" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_subnet.guest[\"db\"]"
}

assert "guest_egress_may_be_drawn_away" {
  expect = "reachable"
  from   = "azurerm_subnet.guest[\"web\"]"
  to     = "internet"
  ports  = [443]
}

assert "inline_subnet_by_filter" {
  expect = "reachable"
  from   = "azurerm_network_interface.inline[\"app\"]"
  to     = "azurerm_network_interface.inline[\"db\"]"
  ports  = [5432]
}

assert "inline_subnet_by_template" {
  expect = "unreachable"
  from   = "azurerm_network_interface.inline[\"web\"]"
  to     = "azurerm_network_interface.inline[\"db\"]"
}

assert "inline_subnet_is_open" {
  expect = "unreachable"
  from   = "azurerm_network_interface.inline[\"db\"]"
  to     = "azurerm_network_interface.inline[\"web\"]"
}

assert "pooled_subnets_connect" {
  expect = "reachable"
  from   = "azurerm_subnet.pooled[\"web\"]"
  to     = "azurerm_subnet.pooled[\"app\"]"
  ports  = [443]
}

assert "pooled_subnet_is_filtered" {
  expect = "unreachable"
  from   = "azurerm_subnet.pooled[\"web\"]"
  to     = "azurerm_subnet.pooled[\"db\"]"
}

assert "pooled_network_is_apart" {
  expect = "unreachable"
  from   = "module.island.azurerm_subnet.this[\"app\"]"
  to     = "azurerm_subnet.pooled[\"app\"]"
}

assert "table_by_id_may_lead_out" {
  expect = "unreachable"
  from   = "module.borrowed.azurerm_subnet.this[\"routed\"]"
  to     = "internet"
}

assert "table_by_id_does_not_stop_arrivals" {
  expect = "unreachable"
  from   = "module.borrowed.azurerm_subnet.this[\"client\"]"
  to     = "module.borrowed.azurerm_subnet.this[\"routed\"]"
}

assert "table_by_id_may_stop_replies" {
  expect = "reachable"
  from   = "module.borrowed.azurerm_subnet.this[\"client\"]"
  to     = "module.borrowed.azurerm_subnet.this[\"routed\"]"
  ports  = [443]
}

assert "gateway_by_id_may_lead_out" {
  expect = "unreachable"
  from   = "module.borrowed.azurerm_subnet.this[\"natted\"]"
  to     = "internet"
}

assume "gateway-routes" {
  address  = "azurerm_virtual_network_peering.to_hub[\"stated\"]"
  prefixes = ["172.20.0.0/16"]
  reason   = "all that the data centre advertises"
}
