package release

import (
	"fmt"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

const configuration = `
terraform {
  required_providers {
    planproof = { source = %q }
  }
}

data "planproof_topology" "design" {
  networks = { main = { region = "uaenorth", cidrs = ["10.0.0.0/16"] } }
  subnets = {
    app = { network = "main", cidr = "10.0.1.0/24" }
    db  = { network = "main", cidr = "10.0.2.0/24" }
  }
}

data "planproof_reachability" "app_to_db" {
  topology = data.planproof_topology.design.model
  from     = ["subnet.app"]
  to       = ["subnet.db"]
  ports    = [5432]
}

output "proved" {
  value = data.planproof_reachability.app_to_db.proved
}
`

// clis returns the path of each CLI that installs providers, by name.
func clis(t *testing.T) map[string]string {
	t.Helper()
	return map[string]string{"terraform": testtool.Terraform(t), "tofu": testtool.Tofu(t)}
}

// newProject returns a user's shell in a configuration that takes the provider from source.
func newProject(t *testing.T, home, source string) shell {
	t.Helper()
	dir := testtool.WriteFiles(t, map[string]string{"main.tf": fmt.Sprintf(configuration, source)})
	return newShell(t, dir).withHome(home).with("TF_CLI_ARGS=-no-color")
}

func wantProof(t *testing.T, project shell, cli string) {
	t.Helper()
	wantText(t, project.run(t, cli, "plan"), "+ proved = true")
}
