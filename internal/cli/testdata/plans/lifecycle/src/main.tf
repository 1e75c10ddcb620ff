terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

provider "azurerm" {
  features {}
}

variable "keep_db" {
  default = true
}

variable "fail" {
  default = false
}

resource "azurerm_virtual_network" "main" {
  name                = "vnet-main"
  resource_group_name = "rg"
  location            = "uaenorth"
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "app" {
  name                 = "app"
  resource_group_name  = "rg"
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.1.0/24"]
}

resource "azurerm_subnet" "db" {
  count                = var.keep_db ? 1 : 0
  name                 = "db"
  resource_group_name  = "rg"
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.2.0/24"]

  lifecycle {
    precondition {
      condition     = !var.fail
      error_message = "The plan is meant to fail."
    }
  }
}

resource "azurerm_virtual_network" "lab" {
  count               = var.keep_db ? 1 : 0
  name                = "vnet-lab"
  resource_group_name = "rg"
  location            = "uaenorth"
  address_space       = ["10.9.0.0/16"]
  tags                = { tier = "lab" }

  subnet {
    name             = "bench"
    address_prefixes = ["10.9.0.0/24"]
  }
}

resource "azurerm_public_ip" "portal" {
  count               = var.keep_db ? 1 : 0
  name                = "pip-portal"
  resource_group_name = "rg"
  location            = "uaenorth"
  allocation_method   = "Static"
  domain_name_label   = "portal"
}
