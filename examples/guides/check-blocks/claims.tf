data "planproof_topology" "live" {
  resources = {
    azurerm_virtual_network        = { shop = azurerm_virtual_network.shop }
    azurerm_subnet                 = { tier = azurerm_subnet.tier }
    azurerm_network_security_group = { db = azurerm_network_security_group.db }

    azurerm_subnet_network_security_group_association = {
      db = azurerm_subnet_network_security_group_association.db
    }
  }
}

check "web_cannot_reach_db" {
  data "planproof_reachability" "web_to_db" {
    topology = data.planproof_topology.live.model
    expect   = "unreachable"
    from     = [azurerm_subnet.tier["web"].id]
    to       = [azurerm_subnet.tier["db"].id]
  }

  assert {
    condition     = data.planproof_reachability.web_to_db.proved
    error_message = data.planproof_reachability.web_to_db.explanation
  }
}
