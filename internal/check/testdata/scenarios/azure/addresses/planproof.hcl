assert "shut_address" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_public_ip.this[\"shut\"]"
}

assert "addresses_by_pattern" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_public_ip.this[\"s*\"]"
}

assert "prefix" {
  expect = "unreachable"
  from   = "internet"
  to     = "azurerm_public_ip_prefix.this"
}

assert "range_with_a_front_end" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "10.0.3.0/24"
}

assert "subnet_with_a_front_end" {
  expect = "unreachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "azurerm_subnet.this[\"shut\"]"
}

assert "address_of_the_firewall" {
  expect = "reachable"
  from   = "azurerm_subnet.this[\"client\"]"
  to     = "10.0.0.4"
  ports  = [22]
}

residency "forwarded_abroad" {
  regions = ["uaenorth"]
  from    = "azurerm_subnet.this[\"client\"]"
  to      = "azurerm_public_ip.this[\"firewall\"]"
}
