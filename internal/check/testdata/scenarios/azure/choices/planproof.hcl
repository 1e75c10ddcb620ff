assert "one_group_is_open" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"either\"]"
  protocol = "tcp"
}

assert "both_groups_are_closed" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"both\"]"
  protocol = "tcp"
}

assert "both_groups_pass_udp" {
  expect   = "reachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"either\"]"
  protocol = "udp"
  ports    = [53]
}

assert "priority_decides" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"ranked\"]"
  protocol = "tcp"
  ports    = [443]
}

assert "priority_does_not_matter" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"ranked\"]"
  protocol = "tcp"
  ports    = [80]
}

assert "port_is_one_of_two" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"port\"]"
  protocol = "tcp"
  ports    = [80]
}

assert "port_is_neither" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"port\"]"
  protocol = "tcp"
  ports    = [443]
}

assert "next_hop_is_one_of_two" {
  expect = "unreachable"
  from   = "module.site.azurerm_subnet.this[\"hop\"]"
  to     = "internet"
}

assert "next_hop_is_neither" {
  expect = "unreachable"
  from   = "module.site.azurerm_subnet.this[\"hop\"]"
  to     = "module.left.azurerm_subnet.this[\"app\"]"
}

assert "nothing_precedes_priority_100" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"first\"]"
  protocol = "tcp"
  ports    = [22]
}

assert "more_rules_may_follow" {
  expect = "reachable"
  from   = "module.site.azurerm_subnet.this[\"client\"]"
  to     = "module.site.azurerm_subnet.this[\"first\"]"
  ports  = [80]
}

assert "first_rule_of_a_group_by_id" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"shared\"]"
  protocol = "tcp"
  ports    = [22]
}

assert "other_rules_of_a_group_by_id" {
  expect   = "unreachable"
  from     = "module.site.azurerm_subnet.this[\"client\"]"
  to       = "module.site.azurerm_subnet.this[\"shared\"]"
  protocol = "tcp"
  ports    = [80]
}

assert "machine_uses_either_interface" {
  expect   = "unreachable"
  from     = "azurerm_windows_virtual_machine.gateway"
  to       = "module.site.azurerm_subnet.this[\"db\"]"
  protocol = "tcp"
  ports    = [5432]
}

assert "one_connection_stops_at_the_machine" {
  expect = "unreachable"
  from   = "internet"
  to     = "module.site.azurerm_subnet.this[\"db\"]"
}

assert "relay_leaves_by_its_other_interface" {
  expect = "unreachable"
  from   = "internet"
  to     = "module.site.azurerm_subnet.this[\"db\"]"
  mode   = "pivot"
}

assert "subnet_may_be_in_the_first" {
  expect = "unreachable"
  from   = "module.left.azurerm_subnet.this[\"app\"]"
  to     = "azurerm_subnet.adrift"
}

assert "subnet_may_be_in_the_second" {
  expect = "unreachable"
  from   = "module.right.azurerm_subnet.this[\"app\"]"
  to     = "azurerm_subnet.adrift"
}
