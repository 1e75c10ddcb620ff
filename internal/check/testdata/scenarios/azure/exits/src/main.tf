module "out" {
  source = "./network"
  name   = "out"
  space  = ["10.1.0.0/16", "fd00:1::/48"]
  subnets = {
    nat      = { prefixes = ["10.1.1.0/24"], private = true }
    prefix   = { prefixes = ["10.1.2.0/24"], private = true }
    own      = { prefixes = ["10.1.3.0/24"], private = true }
    routed   = { prefixes = ["10.1.4.0/24"], private = true, routes = [["0.0.0.0/0", "Internet"]] }
    uniform  = { prefixes = ["10.1.5.0/24"] }
    flexible = { prefixes = ["10.1.6.0/24"] }
    balanced = { prefixes = ["10.1.7.0/24"], private = true }
    pooled   = { prefixes = ["10.1.8.0/24"], private = true }
    dual     = { prefixes = ["10.1.9.0/24", "fd00:1:0:9::/64"], routes = [["0.0.0.0/0", "None"]] }
    dualshut = { prefixes = ["10.1.10.0/24", "fd00:1:0:10::/64"], routes = [
      ["0.0.0.0/0", "None"],
      ["::/0", "None"],
    ] }
    dualnat   = { prefixes = ["10.1.11.0/24", "fd00:1:0:11::/64"], private = true, rules = [["Outbound", "Deny", "*", "*", "0.0.0.0/0", "*"]] }
    bystander = { prefixes = ["10.1.12.0/24"], private = true }
    sixroute  = { prefixes = ["10.1.13.0/24", "fd00:1:0:13::/64"], routes = [["::/0", "None"]] }
    sixrule   = { prefixes = ["10.1.14.0/24", "fd00:1:0:14::/64"], rules = [["Outbound", "Deny", "*", "*", "::/0", "*"]] }
  }
  nics = {
    public   = { subnet = "own", public_ip = "Standard" }
    private  = { subnet = "own" }
    balanced = { subnet = "balanced" }
    pooled   = { subnet = "pooled", address = "10.1.8.10" }
  }
}

resource "azurerm_public_ip_prefix" "this" {
  name                = "this"
  resource_group_name = "rg"
  location            = "uaenorth"
}

resource "azurerm_public_ip" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = toset(["nat", "prefix", "dualnat", "balancer", "cluster"])
  allocation_method   = "Static"
  sku                 = each.key == "dualnat" ? "StandardV2" : "Standard"
  ip_version          = each.key == "dualnat" ? "IPv6" : "IPv4"
  public_ip_prefix_id = each.key == "prefix" ? azurerm_public_ip_prefix.this.id : null
}

resource "azurerm_nat_gateway" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each            = { nat = "Standard", prefix = "Standard", dualnat = "StandardV2" }
  sku_name            = each.value
}

resource "azurerm_nat_gateway_public_ip_association" "this" {
  for_each             = azurerm_nat_gateway.this
  nat_gateway_id       = each.value.id
  public_ip_address_id = azurerm_public_ip.this[each.key].id
}

resource "azurerm_subnet_nat_gateway_association" "this" {
  for_each       = azurerm_nat_gateway.this
  subnet_id      = module.out.subnets[each.key].id
  nat_gateway_id = each.value.id
}

module "site" {
  source = "./network"
  name   = "site"
  space  = ["10.2.0.0/16"]
  subnets = {
    nat = { prefixes = ["10.2.1.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", azurerm_public_ip.this["nat"].ip_address, "*", "443"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    prefix = { prefixes = ["10.2.2.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", azurerm_public_ip_prefix.this.ip_prefix, "*", "443"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    balancer = { prefixes = ["10.2.3.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", azurerm_public_ip.this["balancer"].ip_address, "*", "443"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    cluster = { prefixes = ["10.2.4.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", azurerm_public_ip.this["cluster"].ip_address, "*", "443"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    office = { prefixes = ["10.2.5.0/24"], rules = [["Inbound", "Allow", "Tcp", "203.0.113.0/24", "*", "22"]] }
    mute   = { prefixes = ["10.2.6.0/24"], rules = [["Inbound", "Allow", "Tcp", "Internet", "*", "443"]], routes = [["0.0.0.0/0", "None"]] }
    inside = { prefixes = ["10.2.7.0/24"] }
  }
  nics = {
    nat      = { subnet = "nat", public_ip = "Standard" }
    prefix   = { subnet = "prefix", public_ip = "Standard" }
    balancer = { subnet = "balancer", public_ip = "Standard" }
    cluster  = { subnet = "cluster", public_ip = "Standard" }
    office   = { subnet = "office", public_ip = "Standard" }
    mute     = { subnet = "mute", public_ip = "Standard" }
  }
}

resource "azurerm_windows_virtual_machine_scale_set" "uniform" {
  name                = "uniform"
  resource_group_name = "rg"
  location            = "uaenorth"
  sku                 = "Standard_B2s"
  instances           = 2
  admin_username      = "ops"
  admin_password      = "Not-a-real-1"

  source_image_reference {
    publisher = "Canonical"
    offer     = "ubuntu-24_04-lts"
    sku       = "server"
    version   = "latest"
  }

  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }

  network_interface {
    name    = "primary"
    primary = true

    ip_configuration {
      name      = "primary"
      primary   = true
      subnet_id = module.out.subnets["uniform"].id
    }
  }
}

resource "azurerm_orchestrated_virtual_machine_scale_set" "flexible" {
  name                        = "flexible"
  resource_group_name         = "rg"
  location                    = "uaenorth"
  platform_fault_domain_count = 1

  network_interface {
    name    = "primary"
    primary = true

    ip_configuration {
      name      = "primary"
      primary   = true
      subnet_id = module.out.subnets["flexible"].id
    }
  }
}

resource "azurerm_lb" "public" {
  name                = "public"
  resource_group_name = "rg"
  location            = "uaenorth"
  frontend_ip_configuration {
    name                 = "front"
    public_ip_address_id = azurerm_public_ip.this["balancer"].id
  }
}

resource "azurerm_lb" "internal" {
  name                = "internal"
  resource_group_name = "rg"
  location            = "uaenorth"
  frontend_ip_configuration {
    name      = "front"
    subnet_id = module.out.subnets["pooled"].id
  }
}

resource "azurerm_lb_backend_address_pool" "this" {
  for_each        = { public = azurerm_lb.public.id, internal = azurerm_lb.internal.id }
  name            = each.key
  loadbalancer_id = each.value
}

resource "azurerm_network_interface_backend_address_pool_association" "this" {
  network_interface_id    = module.out.nics["balanced"].id
  ip_configuration_name   = "primary"
  backend_address_pool_id = azurerm_lb_backend_address_pool.this["public"].id
}

resource "azurerm_lb_backend_address_pool_address" "this" {
  name                    = "pooled"
  backend_address_pool_id = azurerm_lb_backend_address_pool.this["internal"].id
  virtual_network_id      = module.out.network.id
  ip_address              = "10.1.8.10"
}

module "aks" {
  source = "./network"
  name   = "aks"
  space  = ["10.3.0.0/16"]
  subnets = {
    nodes = { prefixes = ["10.3.1.0/24"], private = true }
    pods  = { prefixes = ["10.3.2.0/24"], private = true }
    extra = { prefixes = ["10.3.3.0/24"], private = true }
    db = { prefixes = ["10.3.4.0/24"], rules = [
      ["Inbound", "Allow", "Tcp", "10.3.2.0/24", "*", "5432"],
      ["Inbound", "Deny", "*", "*", "*", "*"],
    ] }
    fixed  = { prefixes = ["10.3.5.0/24"], private = true }
    closed = { prefixes = ["10.3.6.0/24"], private = true, rules = [] }
    quiet  = { prefixes = ["10.3.7.0/24"], private = true }
  }
}

resource "azurerm_kubernetes_cluster" "this" {
  name                = each.key
  resource_group_name = "rg"
  location            = "uaenorth"
  for_each = {
    pods    = { nodes = "nodes", pods = "pods", outbound = "userDefinedRouting" }
    fixed   = { nodes = "fixed", outbound = "loadBalancer" }
    closed  = { nodes = "closed", outbound = "managedNATGateway" }
    quiet   = { nodes = "quiet", outbound = "userAssignedNATGateway" }
    managed = { outbound = "loadBalancer" }
  }
  dns_prefix = each.key

  identity { type = "SystemAssigned" }

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D4s_v5"
    vnet_subnet_id = try(module.aks.subnets[each.value.nodes].id, null)
    pod_subnet_id  = try(module.aks.subnets[each.value.pods].id, null)
  }

  network_profile {
    network_plugin = "azure"
    outbound_type  = each.value.outbound

    dynamic "load_balancer_profile" {
      for_each = each.key == "fixed" ? [1] : []
      content { outbound_ip_address_ids = [azurerm_public_ip.this["cluster"].id] }
    }
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "extra" {
  name                   = "extra"
  kubernetes_cluster_id  = azurerm_kubernetes_cluster.this["pods"].id
  vm_size                = "Standard_D4s_v5"
  vnet_subnet_id         = module.aks.subnets["extra"].id
  node_public_ip_enabled = true
}

