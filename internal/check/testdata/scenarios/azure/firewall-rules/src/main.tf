module "parent" {
  source = "./policy"
  name   = "parent"
  keep   = ["255.255.255.255/32"]
  collections = {
    900 = { kind = "network", action = "Deny", to = ["*"], port = "22" }
    901 = { kind = "application", action = "Deny", names = ["bad.example.com"] }
    902 = { kind = "nat", to = [module.child.public_ip], port = "2222", target = "10.1.2.10" }
  }
}

# A child policy that contradicts its parent.
module "child_policy" {
  source = "./policy"
  name   = "child"
  parent = module.parent.id
  collections = {
    100 = { kind = "network", to = ["*"], port = "22" }
    200 = { kind = "network", to = ["*"] }
  }
}

module "child" {
  source   = "./site"
  n        = 1
  policy   = module.child_policy.id
  b_admits = "10.1.1.0/24"
}

# Wildcards, the order of the passes, and an IP group.
module "names_policy" {
  source = "./policy"
  name   = "names"
  collections = {
    100 = { kind = "application", action = "Deny", names = ["secret.contoso.com"] }
    200 = { kind = "application", names = ["*.contoso.com", "*fabrikam.com"] }
    300 = { kind = "network", action = "Deny", to = ["*"], port = "8443" }
    150 = { kind = "application", names = ["www.contoso.com"], port = "8443" }
    400 = { kind = "network", protocol = "Any", to = ["10.2.2.0/24"], port = "53" }
    500 = { kind = "network", groups = [azurerm_ip_group.partners.id], port = "25" }
  }
}

module "names" {
  source = "./site"
  n      = 2
  policy = module.names_policy.id
}

# Application rules are proxied, and always translate the source.
module "star_policy" {
  source = "./policy"
  name   = "star"
  collections = {
    100 = { kind = "application", names = ["*"] }
  }
}

module "star" {
  source   = "./site"
  n        = 3
  policy   = module.star_policy.id
  b_admits = "10.3.0.0/26"
}

# DNAT, with and without a network rule against it.
module "dnat_policy" {
  source = "./policy"
  name   = "dnat"
  collections = {
    100 = { kind = "nat", to = [module.dnat.public_ip], port = "2222", target = "10.4.2.10" }
    200 = { kind = "nat", to = [module.dnat.public_ip], port = "2223", target = "10.4.1.10" }
    300 = { kind = "network", action = "Deny", to = ["10.4.1.0/24"], port = "22" }
  }
}

module "dnat" {
  source   = "./site"
  n        = 4
  policy   = module.dnat_policy.id
  b_admits = "10.4.0.0/26"
}

# A firewall that never translates.
module "never_policy" {
  source = "./policy"
  name   = "never"
  keep   = ["0.0.0.0/0"]
  collections = {
    100 = { kind = "network", to = ["*"] }
  }
}

module "never" {
  source = "./site"
  n      = 5
  policy = module.never_policy.id
}

# Classic rules, on a firewall that always translates.
module "classic" {
  source   = "./site"
  n        = 6
  keep     = ["255.255.255.255/32"]
  b_admits = "10.6.0.0/26"
}

# Destinations whose addresses no plan shows.
module "tags_policy" {
  source = "./policy"
  name   = "tags"
  collections = {
    100 = { kind = "application", tags = ["WindowsUpdate"] }
    200 = { kind = "network", action = "Deny", names = ["ntp.example.com"], protocol = "UDP", port = "123" }
    300 = { kind = "network", to = ["*"], protocol = "UDP", port = "123" }
  }
}

module "tags" {
  source = "./site"
  n      = 7
  policy = module.tags_policy.id
}

# Services whose names end in a random suffix.
module "stores_policy" {
  source = "./policy"
  name   = "stores"
  collections = {
    100 = { kind = "application", names = ["${azurerm_storage_account.this["a"].name}.blob.core.windows.net", azurerm_storage_account.this["b"].primary_blob_host] }
    200 = { kind = "application", urls = ["urlonly.blob.core.windows.net/public/*"] }
  }
}

module "stores" {
  source = "./site"
  n      = 8
  policy = module.stores_policy.id
}

# Two hubs, each with a firewall.
module "east_policy" {
  source = "./policy"
  name   = "east"
  collections = {
    100 = { kind = "network", to = ["10.10.0.0/16"], port = "443-444" }
  }
}

module "east" {
  source = "./site"
  n      = 9
  policy = module.east_policy.id
}

# The second hub admits less than the first.
module "west_policy" {
  source = "./policy"
  name   = "west"
  collections = {
    100 = { kind = "network", from = ["10.9.1.0/24"], to = ["10.10.2.0/24"] }
  }
}

module "west" {
  source = "./site"
  n      = 10
  policy = module.west_policy.id
}

# A parent policy from another stack.
module "orphan_policy" {
  source = "./policy"
  name   = "orphan"
  parent = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/central/providers/Microsoft.Network/firewallPolicies/base"
  collections = {
    100 = { kind = "network", action = "Deny", to = ["*"] }
  }
}

module "orphan" {
  source = "./site"
  n      = 11
  policy = module.orphan_policy.id
}

