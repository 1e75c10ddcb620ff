variable "group" {
  type = object({ name = string, location = string })
}

variable "network" {
  type = object({
    name = string
    cidr = string
    subnets = map(object({
      number = optional(number, 0)
      nsg    = optional(object({ id = string }))
      routes = optional(object({ table_id = string, attach = optional(bool, true) }))
    }))
  })
}

resource "azurerm_virtual_network" "this" {
  name                = "vnet-${var.network.name}"
  location            = var.group.location
  resource_group_name = var.group.name
  address_space       = [var.network.cidr]
}

module "subnet" {
  source   = "../subnet"
  for_each = var.network.subnets

  name   = each.key
  vnet   = azurerm_virtual_network.this
  cidr   = cidrsubnet(var.network.cidr, 8, each.value.number)
  nsg    = each.value.nsg
  routes = each.value.routes
}

output "vnet" {
  value = azurerm_virtual_network.this
}

output "subnets" {
  value = module.subnet
}

output "subnet_ids" {
  value = tomap({ for name, m in module.subnet : name => m.subnet.id })
}
