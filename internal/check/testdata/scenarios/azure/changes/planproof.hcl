assert "association_destroyed" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "azurerm_subnet.this[\"detached\"]"
}

assert "association_replaced" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "azurerm_subnet.this[\"swapped\"]"
}

assert "route_destroyed" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"rerouted\"]"
  to     = "internet"
}

assert "rule_renamed" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "azurerm_subnet.this[\"renamed\"]"
}

assert "group_replaced_under_its_rule" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "azurerm_subnet.this[\"rebuilt\"]"
}

assert "running_machine" {
  expect = "unreachable"
  from   = "azurerm_network_interface.this[\"running\"]"
  to     = "internet"
}

assert "vacant_subnet" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"vacant\"]"
  to     = "internet"
}

assert "interface_moves" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "azurerm_network_interface.this[\"moving\"]"
}

assert "own_address_is_not_the_internet" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_network_interface.this[\"shop\"]"
}

assert "own_address_is_no_stranger" {
  expect   = "unreachable"
  from     = "internet"
  to       = "198.51.100.10"
  protocol = "tcp"
  ports    = [22]
}

assert "described_network" {
  expect = "reachable"
  from   = "azurerm_subnet.guest[\"app\"]"
  to     = "azurerm_subnet.guest[\"db\"]"
  ports  = [443]
}

assert "described_range" {
  expect = "unreachable"
  from   = "10.9.2.0/24"
  to     = "10.9.1.0/24"
}
