terraform {
  required_providers {
    planproof = { source = "planproof/planproof" }
  }
}

provider "planproof" {
  # Set this once "planproof check" runs on every plan.
  checked_in_ci = true
}
