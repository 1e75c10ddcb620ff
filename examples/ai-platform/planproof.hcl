# Prompts go to the model through its private endpoint, and its public one is closed.
assert "model_is_private" {
  expect = "private"
  from   = "azurerm_kubernetes_cluster.assistant"
  to     = "azurerm_cognitive_account.model"
}

# The same must hold for the documents that the assistant searches.
assert "documents_are_private" {
  expect = "private"
  from   = "azurerm_kubernetes_cluster.assistant"
  to     = "azurerm_storage_account.documents"
}

# Nothing from the cluster gets out to the internet, even if a host on the way passes it on.
residency "no_relay_out_of_uae" {
  regions = ["uaenorth"]
  from    = "azurerm_kubernetes_cluster.assistant"
  to      = "internet"
  mode    = "pivot"
}

# No single connection from the cluster leaves the country.
residency "no_route_out_of_uae" {
  regions = ["uaenorth"]
  from    = "azurerm_kubernetes_cluster.assistant"
  mode    = "routed"
}
