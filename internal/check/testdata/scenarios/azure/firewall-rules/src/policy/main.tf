variable "name" { type = string }
variable "parent" { default = null }
variable "keep" { default = null }

# Each collection gets a group of its own, at the priority that is its key.
variable "collections" {
  default = {}
  type = map(object({
    kind     = string
    action   = optional(string, "Allow")
    from     = optional(list(string), ["*"])
    to       = optional(list(string))
    groups   = optional(list(string))
    names    = optional(list(string))
    tags     = optional(list(string))
    urls     = optional(list(string))
    protocol = optional(string, "TCP")
    port     = optional(string, "443")
    target   = optional(string)
  }))
}

resource "azurerm_firewall_policy" "this" {
  name                = var.name
  resource_group_name = "rg"
  location            = "uksouth"
  base_policy_id      = var.parent
  private_ip_ranges   = var.keep
}

resource "azurerm_firewall_policy_rule_collection_group" "this" {
  for_each           = var.collections
  name               = "g${each.key}"
  firewall_policy_id = azurerm_firewall_policy.this.id
  priority           = each.key

  dynamic "network_rule_collection" {
    for_each = each.value.kind == "network" ? [1] : []
    content {
      name     = "c${each.key}"
      priority = 2000 - each.key
      action   = each.value.action
      rule {
        name                  = "r${each.key}"
        source_addresses      = each.value.from
        destination_addresses = each.value.to
        destination_ip_groups = each.value.groups
        destination_fqdns     = each.value.names
        protocols             = [each.value.protocol]
        destination_ports     = [each.value.port]
      }
    }
  }

  dynamic "application_rule_collection" {
    for_each = each.value.kind == "application" ? [1] : []
    content {
      name     = "c${each.key}"
      priority = 2000 - each.key
      action   = each.value.action
      rule {
        name                  = "r${each.key}"
        source_addresses      = each.value.from
        destination_fqdns     = each.value.names
        destination_fqdn_tags = each.value.tags
        destination_urls      = each.value.urls
        protocols {
          type = "Https"
          port = each.value.port
        }
      }
    }
  }

  dynamic "nat_rule_collection" {
    for_each = each.value.kind == "nat" ? [1] : []
    content {
      name     = "c${each.key}"
      priority = 2000 - each.key
      action   = "Dnat"
      rule {
        name                = "r${each.key}"
        source_addresses    = each.value.from
        destination_address = each.value.to[0]
        destination_ports   = [each.value.port]
        protocols           = ["TCP"]
        translated_address  = each.value.target
        translated_port     = 22
      }
    }
  }
}

output "id" { value = azurerm_firewall_policy.this.id }
