# Each association is a bare reference, so that it is followed without source too.

resource "azurerm_network_security_group" "either_dynamic_allow" {
  name                = "either_dynamic_allow"
  resource_group_name = "rg"
  location            = "uaenorth"

  dynamic "security_rule" {
    for_each = local.heads ? [1] : []
    content {
      name                       = "allow"
      priority                   = 100
      direction                  = "Inbound"
      access                     = "Allow"
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "either_dynamic_allow" {
  subnet_id                 = azurerm_subnet.case["either_dynamic_allow"].id
  network_security_group_id = azurerm_network_security_group.either_dynamic_allow.id
}

resource "azurerm_network_security_group" "either_dynamic_deny" {
  name                = "either_dynamic_deny"
  resource_group_name = "rg"
  location            = "uaenorth"

  dynamic "security_rule" {
    for_each = local.heads ? [1] : []
    content {
      name                       = "deny"
      priority                   = 100
      direction                  = "Inbound"
      access                     = "Deny"
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "either_dynamic_deny" {
  subnet_id                 = azurerm_subnet.case["either_dynamic_deny"].id
  network_security_group_id = azurerm_network_security_group.either_dynamic_deny.id
}

resource "azurerm_network_security_group" "either_dynamic_range" {
  name                = "either_dynamic_range"
  resource_group_name = "rg"
  location            = "uaenorth"

  dynamic "security_rule" {
    for_each = range(random_integer.coin.result)
    content {
      name                       = "allow-${security_rule.key}"
      priority                   = 100 + security_rule.key
      direction                  = "Inbound"
      access                     = "Allow"
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "either_dynamic_range" {
  subnet_id                 = azurerm_subnet.case["either_dynamic_range"].id
  network_security_group_id = azurerm_network_security_group.either_dynamic_range.id
}

resource "azurerm_network_security_group" "closed_dynamic_behind_deny" {
  name                = "closed_dynamic_behind_deny"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule {
    name                       = "deny"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }

  dynamic "security_rule" {
    for_each = local.heads ? [1] : []
    content {
      name                       = "allow"
      priority                   = 200
      direction                  = "Inbound"
      access                     = "Allow"
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "closed_dynamic_behind_deny" {
  subnet_id                 = azurerm_subnet.case["closed_dynamic_behind_deny"].id
  network_security_group_id = azurerm_network_security_group.closed_dynamic_behind_deny.id
}

resource "azurerm_network_security_group" "open_dynamic_on_id" {
  name                = "open_dynamic_on_id"
  resource_group_name = "rg"
  location            = "uaenorth"

  dynamic "security_rule" {
    for_each = azurerm_subnet.client.id != null ? [1] : []
    content {
      name                       = "allow"
      priority                   = 100
      direction                  = "Inbound"
      access                     = "Allow"
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "open_dynamic_on_id" {
  subnet_id                 = azurerm_subnet.case["open_dynamic_on_id"].id
  network_security_group_id = azurerm_network_security_group.open_dynamic_on_id.id
}

resource "azurerm_network_security_group" "closed_dynamic_on_id" {
  name                = "closed_dynamic_on_id"
  resource_group_name = "rg"
  location            = "uaenorth"

  dynamic "security_rule" {
    for_each = azurerm_subnet.client.id == "" ? [1] : []
    content {
      name                       = "allow"
      priority                   = 100
      direction                  = "Inbound"
      access                     = "Allow"
      protocol                   = "*"
      source_address_prefix      = "*"
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "closed_dynamic_on_id" {
  subnet_id                 = azurerm_subnet.case["closed_dynamic_on_id"].id
  network_security_group_id = azurerm_network_security_group.closed_dynamic_on_id.id
}

resource "azurerm_network_security_group" "open_iterator" {
  name                = "open_iterator"
  resource_group_name = "rg"
  location            = "uaenorth"

  dynamic "security_rule" {
    for_each = { allow = azurerm_subnet.client }
    iterator = peer
    content {
      name                       = peer.key
      priority                   = 100
      direction                  = "Inbound"
      access                     = "Allow"
      protocol                   = "*"
      source_address_prefixes    = peer.value.address_prefixes
      source_port_range          = "*"
      destination_address_prefix = "*"
      destination_port_range     = "*"
    }
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "open_iterator" {
  subnet_id                 = azurerm_subnet.case["open_iterator"].id
  network_security_group_id = azurerm_network_security_group.open_iterator.id
}

resource "azurerm_network_security_group" "either_access" {
  name                = "either_access"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule {
    name                       = "first"
    priority                   = 100
    direction                  = "Inbound"
    access                     = local.heads ? "Allow" : "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "either_access" {
  subnet_id                 = azurerm_subnet.case["either_access"].id
  network_security_group_id = azurerm_network_security_group.either_access.id
}

resource "azurerm_network_security_group" "either_priority" {
  name                = "either_priority"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule {
    name                       = "allow"
    priority                   = local.heads ? 100 : 4001
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "either_priority" {
  subnet_id                 = azurerm_subnet.case["either_priority"].id
  network_security_group_id = azurerm_network_security_group.either_priority.id
}

resource "azurerm_network_security_group" "either_source" {
  name                = "either_source"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule {
    name                       = "allow"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "*"
    source_address_prefixes    = concat(["192.168.0.0/24"], local.heads ? ["10.0.255.0/24"] : [])
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "either_source" {
  subnet_id                 = azurerm_subnet.case["either_source"].id
  network_security_group_id = azurerm_network_security_group.either_source.id
}

resource "azurerm_network_security_group" "either_source_in_set" {
  name                = "either_source_in_set"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule {
    name                       = "allow"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "*"
    source_address_prefixes    = ["192.168.0.0/24", "10.0.${254 + random_integer.coin.result}.0/24"]
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "either_source_in_set" {
  subnet_id                 = azurerm_subnet.case["either_source_in_set"].id
  network_security_group_id = azurerm_network_security_group.either_source_in_set.id
}

resource "azurerm_network_security_group" "closed_source_either_way" {
  name                = "closed_source_either_way"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule {
    name                       = "allow"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "*"
    source_address_prefix      = local.heads ? "192.168.0.0/24" : "192.168.1.0/24"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }

  security_rule {
    name                       = "deny"
    priority                   = 4000
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_range     = "*"
  }
}

resource "azurerm_subnet_network_security_group_association" "closed_source_either_way" {
  subnet_id                 = azurerm_subnet.case["closed_source_either_way"].id
  network_security_group_id = azurerm_network_security_group.closed_source_either_way.id
}

resource "azurerm_network_security_group" "either_attribute_syntax" {
  name                = "either_attribute_syntax"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule = [for r in [{ name = "deny", priority = 4000, access = "Deny" }, { name = "allow", priority = 100, access = "Allow" }] : merge(local.blank_rule, r) if r.access == "Deny" || local.heads]
}

resource "azurerm_subnet_network_security_group_association" "either_attribute_syntax" {
  subnet_id                 = azurerm_subnet.case["either_attribute_syntax"].id
  network_security_group_id = azurerm_network_security_group.either_attribute_syntax.id
}

resource "azurerm_network_security_group" "closed_attribute_syntax" {
  name                = "closed_attribute_syntax"
  resource_group_name = "rg"
  location            = "uaenorth"

  security_rule = [merge(local.blank_rule, { name = "deny", priority = 100, access = "Deny", description = azurerm_subnet.client.id })]
}

resource "azurerm_subnet_network_security_group_association" "closed_attribute_syntax" {
  subnet_id                 = azurerm_subnet.case["closed_attribute_syntax"].id
  network_security_group_id = azurerm_network_security_group.closed_attribute_syntax.id
}
