resource "azurerm_user_assigned_identity" "cluster" {
  name                = "id-aks-assistant"
  location            = azurerm_resource_group.platform.location
  resource_group_name = azurerm_resource_group.platform.name
  tags                = local.tags
}

resource "azurerm_kubernetes_cluster" "assistant" {
  name                    = "aks-assistant"
  location                = azurerm_resource_group.platform.location
  resource_group_name     = azurerm_resource_group.platform.name
  dns_prefix              = "assistant"
  private_cluster_enabled = true
  tags                    = local.tags

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.cluster.id]
  }

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D8s_v5"
    node_count     = 3
    vnet_subnet_id = module.platform.subnet_ids["nodes"]
  }

  # AKS sets up no way out, so the nodes take their images from a private cache.
  network_profile {
    network_plugin      = "azure"
    network_plugin_mode = "overlay"
    outbound_type       = "none"
    pod_cidr            = "192.168.0.0/16"
    service_cidr        = "172.16.0.0/20"
    dns_service_ip      = "172.16.0.10"
  }

  bootstrap_profile {
    artifact_source = "Cache"
  }
}
