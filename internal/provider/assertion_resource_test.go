package provider_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"
)

const gate = "planproof_assertion.gate"

func assertion(body string) string {
	return "resource \"planproof_assertion\" \"gate\" {\nname = \"db_gate\"\n" + webToDB + body + "\n}\n"
}

func isolatedOn(port string) string {
	return fmt.Sprintf("topology = data.planproof_topology.shop.model\nexpect = \"unreachable\"\nports = [%s]\n", port)
}

func plans(checks ...plancheck.PlanCheck) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: checks}
}

func planned(want string) plancheck.PlanCheck {
	return plancheck.ExpectKnownValue(gate, tfjsonpath.New("verdict"), knownvalue.StringExact(want))
}

func TestAssertionIsEnforcedAtPlanTime(t *testing.T) {
	run(t,
		resource.TestStep{Config: knownShop + assertion(isolatedOn("22")), ConfigPlanChecks: plans(planned("proved"))},
		resource.TestStep{
			Config: knownShop + assertion(isolatedOn("5432")), PlanOnly: true,
			ExpectError: saying(`The claim "db_gate" is violated`, "tcp 10.0.1.4 -> 10.0.2.4:5432", `rule "postgres"`),
		},
		resource.TestStep{
			Config:           knownShop + assertion(isolatedOn("5432")+`level = "warning"`),
			ConfigPlanChecks: plans(planned("violated"), plancheck.ExpectResourceAction(gate, plancheck.ResourceActionUpdate)),
		},
		resource.TestStep{Config: assertion(`expect = "unreachable"`), ConfigPlanChecks: plans(planned("delegated"))},
	)
}

func TestAssertionAboutAFailedPlanNeverPasses(t *testing.T) {
	run(t, resource.TestStep{
		Config: `
data "planproof_topology" "shop" {
  plan_json = [jsonencode({ format_version = "1.2", errored = true, planned_values = {}, resource_changes = [] })]
}
` + assertion(isolatedOn("22")+`level = "warning"`),
		PlanOnly: true, ExpectError: saying(`The claim "db_gate" is not proved`, "is a plan that failed"),
	})
}

func TestAssertionThatIsUnknownIsNotProved(t *testing.T) {
	run(t, resource.TestStep{
		Config: `
data "planproof_topology" "shop" {
  networks    = { shop = { region = "westeurope", cidrs = ["10.0.0.0/16"] } }
  subnets     = { web = { network = "shop", cidr = "10.0.1.0/24" }, db = { network = "shop", cidr = "10.0.2.0/24" } }
  assumptions = [{ name = "plan-is-complete", holds = false }]
}
` + assertion("topology = data.planproof_topology.shop.model\nports = [22]"),
		PlanOnly: true, ExpectError: saying(`The claim "db_gate" is not proved`, "plan-is-complete"),
	})
}

func TestAssertionWithUnknownInputsIsEnforcedAheadOfItsDependents(t *testing.T) {
	const late = `
resource "terraform_data" "late" { input = { cidr = "10.0.2.0/24", port = %d } }
resource "terraform_data" "rollout" { depends_on = [planproof_assertion.gate] }
`
	lateTopology := shop("terraform_data.late.output.cidr")
	run(t,
		resource.TestStep{Config: fmt.Sprintf(late, 1) + lateTopology + assertion(isolatedOn("5432")), ExpectError: saying(`The claim "db_gate" is violated`)},
		resource.TestStep{
			// The dependent has still to be created, so the failed apply did not reach it.
			Config: fmt.Sprintf(late, 22) + lateTopology + assertion(isolatedOn("terraform_data.late.output.port")),
			ConfigPlanChecks: plans(
				plancheck.ExpectUnknownValue(gate, tfjsonpath.New("verdict")),
				plancheck.ExpectResourceAction("terraform_data.rollout", plancheck.ResourceActionCreate)),
			ConfigStateChecks: []statecheck.StateCheck{verdict(gate, "proved")},
		},
		resource.TestStep{
			Config:      fmt.Sprintf(late, 5432) + knownShop + assertion(isolatedOn("terraform_data.late.output.port")),
			ExpectError: saying(`The claim "db_gate" is violated`),
		},
		resource.TestStep{Config: knownShop},
	)
}

func TestAssertionWithoutATopologyIsDelegated(t *testing.T) {
	run(t, resource.TestStep{
		Config: `
resource "terraform_data" "subnet" {}
resource "planproof_assertion" "gate" {
  name   = "sealed"
  expect = "unreachable"
  from   = [terraform_data.subnet.id]
  to     = [sensitive("internet")]
}`,
		ConfigPlanChecks: plans(planned("delegated")),
		Check: func(s *terraform.State) error {
			if fmt.Sprint(s.RootModule().Resources[gate].Primary.Meta["schema_version"]) != "1" {
				return errors.New("the state has no schema version 1")
			}
			return nil
		},
	})
}

func TestAssertionMistakesAreFoundWhileOtherInputsAreUnknown(t *testing.T) {
	const late = `resource "terraform_data" "late" {}` + "\n"
	run(t,
		resource.TestStep{
			Config:   late + assertion("topology = terraform_data.late.id\nports = [terraform_data.late.id]\nprotocol = \"tpc\""),
			PlanOnly: true, ExpectError: saying("Invalid protocol", `claim "db_gate"`, "tpc"),
		},
		resource.TestStep{
			// A delegated claim's IDs are unknown in the very plan that is checked.
			Config: late + `
resource "planproof_assertion" "gate" {
  name  = "db_gate"
  from  = [terraform_data.late.id, null]
  ports = [terraform_data.late.id, "http"]
}`,
			PlanOnly:    true,
			ExpectError: saying("Invalid to", "required", "Invalid from[1]", `claim "db_gate"`, "not null", "Invalid ports[1]", `"http"`),
		},
		resource.TestStep{Config: assertion(`regions = ["uaenorth"]`), PlanOnly: true, ExpectError: saying("Invalid regions", `unless expect = "resident"`)},
		resource.TestStep{Config: assertion(`expect = "resident"`), PlanOnly: true, ExpectError: saying("Invalid regions", "required")},
	)
}
