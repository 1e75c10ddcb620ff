# security_rule is an attribute that is written as blocks.
resource "azurerm_network_security_group" "omitted" {
  name                = "omitted"
  location            = "uaenorth"
  resource_group_name = "rg"
}

resource "azurerm_network_security_group" "empty" {
  name                = "empty"
  location            = "uaenorth"
  resource_group_name = "rg"
  security_rule       = []
}

resource "azurerm_network_security_group" "reordered" {
  name                = "reordered"
  location            = "uaenorth"
  resource_group_name = "rg"

  security_rule {
    name                                  = "z"
    priority                              = 300
    direction                             = "Inbound"
    access                                = "Allow"
    protocol                              = "Tcp"
    source_application_security_group_ids = [azurerm_application_security_group.this[0].id]
  }

  security_rule {
    name                                  = "a"
    priority                              = 200
    direction                             = "Inbound"
    access                                = "Allow"
    protocol                              = "Tcp"
    source_application_security_group_ids = [azurerm_application_security_group.this[1].id]
  }
}

resource "azurerm_network_security_group" "alike" {
  name                = "alike"
  location            = "uaenorth"
  resource_group_name = "rg"

  security_rule {
    name                                  = "a-${random_string.suffix.result}"
    priority                              = 200
    direction                             = "Inbound"
    access                                = "Allow"
    protocol                              = "Tcp"
    source_application_security_group_ids = [azurerm_application_security_group.this[0].id]
  }

  security_rule {
    name                                  = "b-${random_string.suffix.result}"
    priority                              = 200
    direction                             = "Inbound"
    access                                = "Allow"
    protocol                              = "Tcp"
    source_application_security_group_ids = [azurerm_application_security_group.this[1].id]
  }
}

resource "azurerm_network_security_group" "open" {
  name                = "open"
  location            = "uaenorth"
  resource_group_name = "rg"

  security_rule {
    name                                  = "static"
    priority                              = 200
    direction                             = "Inbound"
    access                                = "Allow"
    protocol                              = "Tcp"
    source_application_security_group_ids = [azurerm_application_security_group.this[0].id]
  }

  dynamic "security_rule" {
    for_each = local.unknown_list
    content {
      name                    = "dynamic"
      priority                = 100
      direction               = "Inbound"
      access                  = "Allow"
      protocol                = "Tcp"
      source_address_prefixes = [security_rule.value]
      destination_port_ranges = ["22"]
    }
  }
}

resource "azurerm_network_security_group" "only_open" {
  name                = "only_open"
  location            = "uaenorth"
  resource_group_name = "rg"

  dynamic "security_rule" {
    for_each = local.unknown_list
    content {
      name                    = "dynamic"
      priority                = 100
      direction               = "Inbound"
      access                  = "Allow"
      protocol                = "Tcp"
      source_address_prefixes = [security_rule.value]
      destination_port_ranges = ["22"]
    }
  }
}

resource "azurerm_network_security_group" "one" {
  name                = "one"
  location            = "uaenorth"
  resource_group_name = "rg"

  dynamic "security_rule" {
    for_each = local.one
    content {
      name                    = "dynamic"
      priority                = 100
      direction               = "Inbound"
      access                  = "Allow"
      protocol                = "Tcp"
      source_address_prefixes = [security_rule.value]
      destination_port_ranges = ["22"]
    }
  }
}

resource "azurerm_network_security_group" "none" {
  name                = "none"
  location            = "uaenorth"
  resource_group_name = "rg"

  security_rule {
    name      = "static"
    priority  = 200
    direction = "Inbound"
    access    = "Allow"
    protocol  = "Tcp"
  }

  dynamic "security_rule" {
    for_each = local.none
    content {
      name                    = "dynamic"
      priority                = 100
      direction               = "Inbound"
      access                  = "Allow"
      protocol                = "Tcp"
      source_address_prefixes = [security_rule.value]
      destination_port_ranges = ["22"]
    }
  }
}

resource "azurerm_network_security_group" "known" {
  name                = "known"
  location            = "uaenorth"
  resource_group_name = "rg"

  security_rule {
    name      = "z"
    priority  = 300
    direction = "Inbound"
    access    = "Allow"
    protocol  = "Tcp"
  }

  dynamic "security_rule" {
    for_each = ["10.9.0.0/16"]
    content {
      name                    = "dynamic"
      priority                = 100
      direction               = "Inbound"
      access                  = "Allow"
      protocol                = "Tcp"
      source_address_prefixes = [security_rule.value]
      destination_port_ranges = ["22"]
    }
  }
}

resource "azurerm_network_security_group" "from_file" {
  name                = "from_file"
  location            = "uaenorth"
  resource_group_name = "rg"

  dynamic "security_rule" {
    for_each = jsondecode(file("${path.module}/sources.json"))
    content {
      name                                       = "dynamic"
      priority                                   = 100
      direction                                  = "Inbound"
      access                                     = "Allow"
      protocol                                   = "Tcp"
      source_address_prefixes                    = [security_rule.value]
      destination_port_ranges                    = ["22"]
      destination_application_security_group_ids = [azurerm_application_security_group.this[1].id]
    }
  }
}
