package provider_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/planproof/terraform-provider-planproof/internal/provider"
	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

// TestMain points the testing framework at the pinned Terraform or, with TF=tofu,
// at OpenTofu. It would otherwise download one.
func TestMain(m *testing.M) {
	find, host := testtool.FindTerraform, "registry.terraform.io"
	if os.Getenv("TF") == "tofu" {
		find, host = testtool.FindTofu, "registry.opentofu.org"
	}
	program, err := find()
	for name, value := range map[string]string{
		"TF_ACC_TERRAFORM_PATH": program, "TF_ACC_PROVIDER_HOST": host, "TF_ACC_PROVIDER_NAMESPACE": "planproof",
		"CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.DevNull,
	} {
		if err == nil {
			err = os.Setenv(name, value)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

const requirePlanproof = `
terraform {
  required_providers {
    planproof = { source = "planproof/planproof" }
  }
}
`

// run applies each step with real Terraform. The framework then plans again, and
// fails unless that plan is empty.
func run(t *testing.T, steps ...resource.TestStep) {
	t.Helper()
	t.Parallel()
	for i, step := range steps {
		if !strings.Contains(step.Config, "required_providers") {
			steps[i].Config = requirePlanproof + step.Config
		}
	}
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"planproof": func() (tfprotov6.ProviderServer, error) {
				return providerserver.NewProtocol6WithError(provider.New("test")())()
			},
		},
		Steps: steps,
	})
}

// saying matches a diagnostic that holds the texts in order, however Terraform wraps it.
func saying(texts ...string) *regexp.Regexp {
	for i, text := range texts {
		texts[i] = strings.Join(strings.Fields(regexp.QuoteMeta(text)), `\s+`)
	}
	return regexp.MustCompile("(?s)" + strings.Join(texts, ".*"))
}

func attribute(address, name string, want knownvalue.Check) statecheck.StateCheck {
	return statecheck.ExpectKnownValue(address, tfjsonpath.New(name), want)
}

func verdict(address, want string) statecheck.StateCheck {
	return attribute(address, "verdict", knownvalue.StringExact(want))
}

func texts(want ...string) knownvalue.Check {
	checks := make([]knownvalue.Check, len(want))
	for i, text := range want {
		checks[i] = knownvalue.StringExact(text)
	}
	return knownvalue.ListExact(checks)
}

// shop is a design in which web reaches db on 5432 alone. Its db range is an expression.
func shop(dbRange string) string {
	return `
data "planproof_topology" "shop" {
  networks = { shop = { region = "westeurope", cidrs = ["10.0.0.0/16"] } }
  subnets = {
    web = { network = "shop", cidr = "10.0.1.0/24" }
    db = { network = "shop", cidr = ` + dbRange + `, rules = [
      { name = "postgres", priority = 100, direction = "inbound", action = "allow", protocol = "tcp", sources = ["10.0.1.0/24"], ports = [5432] },
      { name = "rest", priority = 200, direction = "inbound", action = "deny" },
    ] }
  }
}
`
}

var knownShop = shop(`"10.0.2.0/24"`)
