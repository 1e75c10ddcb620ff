locals {
  private_services = {
    model = {
      id          = azurerm_cognitive_account.model.id
      subresource = "account"
      zone        = "privatelink.openai.azure.com"
      resolved_in = ["platform", "shared"]
    }
    documents = {
      id          = azurerm_storage_account.documents.id
      subresource = "blob"
      zone        = "privatelink.blob.core.windows.net"
      resolved_in = ["shared"]
    }
  }

  zone_links = merge([
    for service, settings in local.private_services : {
      for network in settings.resolved_in : "${service}-${network}" => { service = service, network = network }
    }
  ]...)
}

resource "azurerm_private_endpoint" "service" {
  for_each = local.private_services

  name                = "pep-${each.key}"
  location            = azurerm_resource_group.platform.location
  resource_group_name = azurerm_resource_group.platform.name
  subnet_id           = module.platform.subnet_ids["endpoints"]
  tags                = local.tags

  private_service_connection {
    name                           = each.key
    private_connection_resource_id = each.value.id
    subresource_names              = [each.value.subresource]
    is_manual_connection           = false
  }

  private_dns_zone_group {
    name                 = "default"
    private_dns_zone_ids = [azurerm_private_dns_zone.service[each.key].id]
  }
}

resource "azurerm_private_dns_zone" "service" {
  for_each = local.private_services

  name                = each.value.zone
  resource_group_name = azurerm_resource_group.shared.name
  tags                = local.tags
}

resource "azurerm_private_dns_zone_virtual_network_link" "service" {
  for_each = local.zone_links

  name                  = each.value.network
  resource_group_name   = azurerm_resource_group.shared.name
  private_dns_zone_name = azurerm_private_dns_zone.service[each.value.service].name
  virtual_network_id    = local.networks[each.value.network].id
  tags                  = local.tags
}
