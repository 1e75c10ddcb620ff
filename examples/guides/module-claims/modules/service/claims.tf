resource "planproof_assertion" "db_is_isolated" {
  name   = "${var.name}_db_is_isolated"
  expect = "unreachable"
  from   = [azurerm_subnet.tier["web"].id, "internet"]
  to     = [azurerm_subnet.tier["db"].id]
}
