data "planproof_topology" "assistant" {
  networks = { platform = { region = "uaenorth", cidrs = ["10.10.0.0/16"] } }
  subnets = {
    aks = { network = "platform", cidr = "10.10.1.0/24", egress = { fqdns = ["mcr.microsoft.com"] } }
  }
  services = {
    documents = { region = "uaecentral", tags = { data_classification = "restricted" } }
  }
}

data "planproof_residency" "uae" {
  topology    = data.planproof_topology.assistant.model
  regions     = ["uaenorth", "uaecentral"]
  from        = ["subnet.aks"]
  data        = ["tag:data_classification=restricted"]
  allow_fqdns = ["mcr.microsoft.com"]

  lifecycle {
    postcondition {
      condition     = self.proved
      error_message = self.explanation
    }
  }
}
