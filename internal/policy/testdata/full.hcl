on_unknown = "warning"

assert "app_reaches_db" {
  expect = "reachable"
  from   = "azurerm_subnet.app"
  to = [
    "module.data.azurerm_subnet.db[*]",
    "azurerm_subnet.tier[\"é\"]",
  ]
  ports = [5432, "6000-6010", "80,443"]
}

residency "uae_only" {
  regions     = ["uaenorth", "UAE Central"]
  from        = "azurerm_kubernetes_cluster.main"
  to          = "azurerm_cognitive_account.llm"
  data        = ["tag:data_classification=restricted"]
  allow_fqdns = ["MCR.microsoft.com.", "*.ubuntu.com"]
  mode        = "pivot"
  level       = "warning"
  if_absent   = "skip"
}

assert "sealed" {
  expect = "unreachable"
  from   = "internet"
  to     = "10.0.0.0/8"
}

assume "gateway-routes" {
  address  = "azurerm_virtual_network_gateway.hub"
  prefixes = ["172.20.0.0/16", "192.0.2.1"]
  reason   = <<-EOT
    the only ranges
    that are advertised
  EOT
}

assume "gateway-routes" { holds = false }

rule "owner-tag" { level = "off" }
rule "required-tags" { tags = ["cost_center"] }
rule "allowed-regions" { regions = ["UAE North", "me-central-1"] }
rule "gpu-capacity" { mig_strategy = "mixed" }

waive "stateful-replace" {
  address = "azurerm_storage_account.scratch"
  reason  = "holds only caches"
  expires = "2027-03-01"
}

tenancy {
  namespaces    = ["team-*"]
  profile_level = 2
  tenant_label  = "example.com/tenant"
  admins        = ["Group:platform", "ServiceAccount:delivery/*"]
  admin_label   = "managed-by=platform"
}
