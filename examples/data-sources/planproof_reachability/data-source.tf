data "planproof_topology" "shop" {
  networks = { shop = { region = "westeurope", cidrs = ["10.0.0.0/16"] } }
  subnets = {
    web = { network = "shop", cidr = "10.0.1.0/24" }
    db = {
      network = "shop"
      cidr    = "10.0.2.0/24"
      rules   = [{ name = "no-web", priority = 100, direction = "inbound", action = "deny", sources = ["subnet.web"] }]
    }
  }
}

data "planproof_reachability" "web_to_db" {
  topology = data.planproof_topology.shop.model
  expect   = "unreachable"
  from     = ["subnet.web"]
  to       = ["subnet.db"]

  lifecycle {
    postcondition {
      condition     = self.proved
      error_message = self.explanation
    }
  }
}
