terraform {
  required_providers {
    planproof = { source = "planproof/planproof" }
  }
}

variable "name" { type = string }
variable "outbound" { type = bool }

resource "azurerm_virtual_network" "this" {
  name                = var.name
  location            = "westeurope"
  resource_group_name = "rg"
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "this" {
  name                            = "main"
  resource_group_name             = "rg"
  virtual_network_name            = azurerm_virtual_network.this.name
  address_prefixes                = ["10.0.1.0/24"]
  default_outbound_access_enabled = var.outbound
}

resource "planproof_assertion" "sealed" {
  name   = "sealed"
  expect = "unreachable"
  from   = ["azurerm_subnet.this"]
  to     = ["internet"]
}

output "network_id" { value = azurerm_virtual_network.this.id }
output "subnet_id" { value = azurerm_subnet.this.id }
