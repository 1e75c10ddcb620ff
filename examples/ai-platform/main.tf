terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.74"
    }
  }
}

provider "azurerm" {
  features {}
}

locals {
  tags = { owner = "ai-platform" }
}

resource "azurerm_resource_group" "platform" {
  name     = "rg-ai-platform"
  location = "uaenorth"
  tags     = local.tags
}

resource "azurerm_resource_group" "shared" {
  name     = "rg-shared"
  location = "uaenorth"
  tags     = local.tags
}

resource "azurerm_resource_group" "legacy" {
  name     = "rg-legacy"
  location = "westeurope"
  tags     = local.tags
}
