data "planproof_topology" "platform" {
  networks = { platform = { region = "uaenorth", cidrs = ["10.10.0.0/16"] } }
  subnets = {
    aks       = { network = "platform", cidr = "10.10.1.0/24" }
    endpoints = { network = "platform", cidr = "10.10.2.0/24" }
  }
  services          = { llm = { region = "uaenorth", public_access = false } }
  private_endpoints = { llm = { subnet = "endpoints", service = "llm", dns_networks = ["platform"] } }
}

resource "planproof_assertion" "model_is_private" {
  name     = "model_is_private"
  topology = data.planproof_topology.platform.model
  expect   = "private"
  from     = ["subnet.aks"]
  to       = ["service.llm"]
}

# This waits for the proof, even if the topology is not known until apply.
resource "terraform_data" "rollout" {
  depends_on = [planproof_assertion.model_is_private]
}
