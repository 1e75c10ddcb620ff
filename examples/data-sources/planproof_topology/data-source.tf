# A design, to prove before any resource is written.
data "planproof_topology" "platform" {
  networks = {
    platform = { region = "uaenorth", cidrs = ["10.10.0.0/16"] }
  }

  subnets = {
    aks = {
      network = "platform"
      cidr    = "10.10.1.0/24"
      egress  = { fqdns = ["mcr.microsoft.com"] }
    }
    endpoints = {
      network = "platform"
      cidr    = "10.10.2.0/24"
      rules = [
        { name = "aks", priority = 100, direction = "inbound", action = "allow", protocol = "tcp", sources = ["subnet.aks"], ports = [443] },
        { name = "rest", priority = 4000, direction = "inbound", action = "deny" },
      ]
    }
  }

  workloads         = { agent = { subnet = "aks" } }
  services          = { llm = { region = "uaenorth", public_access = false } }
  private_endpoints = { llm = { subnet = "endpoints", service = "llm", dns_networks = ["platform"] } }

  lifecycle {
    postcondition {
      condition     = length(self.findings) == 0
      error_message = join("\n", self.findings[*].message)
    }
  }
}

output "diagram" {
  value = data.planproof_topology.platform.mermaid
}
