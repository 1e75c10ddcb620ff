terraform {
  required_providers {
    planproof = { source = "planproof/planproof" }
  }
}

variable "peer_with_legacy" {
  type    = bool
  default = false
}

locals {
  peered = concat([["platform", "shared"]], var.peer_with_legacy ? [["shared", "legacy"]] : [])
}

data "planproof_topology" "estate" {
  networks = {
    platform = { region = "uaenorth", cidrs = ["10.10.0.0/16"] }
    shared   = { region = "uaenorth", cidrs = ["10.20.0.0/16"] }
    legacy   = { region = "westeurope", cidrs = ["10.30.0.0/16"] }
  }
  subnets = {
    aks   = { network = "platform", cidr = "10.10.1.0/24" }
    tools = { network = "shared", cidr = "10.20.1.0/24" }
    batch = { network = "legacy", cidr = "10.30.1.0/24", egress = { internet = true } }
  }
  peerings = flatten([
    for pair in local.peered : [{ from = pair[0], to = pair[1] }, { from = pair[1], to = pair[0] }]
  ])
}

resource "planproof_assertion" "stays_in_uae" {
  name     = "stays_in_uae"
  topology = data.planproof_topology.estate.model
  expect   = "resident"
  regions  = ["uaenorth"]
  from     = ["subnet.aks"]
  mode     = "pivot"
}
