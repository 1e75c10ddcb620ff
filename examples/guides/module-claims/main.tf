terraform {
  required_providers {
    azurerm   = { source = "hashicorp/azurerm", version = "~> 4.74" }
    planproof = { source = "planproof/planproof" }
  }
}

provider "azurerm" {
  features {}
}

provider "planproof" {
  checked_in_ci = true
}

module "service" {
  source = "./modules/service"

  for_each = {
    billing = { cidr = "10.1.0.0/16", admin_ranges = ["192.168.7.0/24"] }
    # This range takes in the service's own web subnet.
    reports = { cidr = "10.2.0.0/16", admin_ranges = ["10.0.0.0/8"] }
  }

  name         = each.key
  cidr         = each.value.cidr
  admin_ranges = each.value.admin_ranges
}
