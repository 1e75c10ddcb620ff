variable "name" {
  type = string
}

variable "group" {
  type = object({ name = string, location = string })
}

variable "cidr" {
  type = string
}

variable "nsg_ids" {
  description = "Security group IDs by the roles in layout.json."
  type        = map(string)
}

locals {
  layout = jsondecode(file("${path.module}/layout.json"))
}

resource "azurerm_virtual_network" "this" {
  name                = "vnet-${var.name}"
  location            = var.group.location
  resource_group_name = var.group.name
  address_space       = [var.cidr]
}

module "subnets" {
  source = "../subnets"

  vnet     = azurerm_virtual_network.this
  names    = local.layout[*].name
  prefixes = cidrsubnets(var.cidr, local.layout[*].bits...)
  nsg_ids  = [for subnet in local.layout : var.nsg_ids[subnet.role]]
}

output "vnet" {
  value = azurerm_virtual_network.this
}

output "subnet_ids" {
  value = module.subnets.ids
}
