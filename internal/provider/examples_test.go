package provider_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
)

const examples = "../../examples"

func example(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each reference example enforces its own claim, so applying it is the test.
func TestReferenceExamples(t *testing.T) {
	t.Parallel()
	for pattern, count := range map[string]int{"provider/*.tf": 1, "data-sources/*/*.tf": 3, "resources/*/*.tf": 1} {
		paths, err := filepath.Glob(filepath.Join(examples, pattern))
		if err != nil || len(paths) < count {
			t.Fatalf("%s matches %v: %v", pattern, paths, err)
		}
		for _, path := range paths {
			t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { run(t, resource.TestStep{Config: example(t, path)}) })
		}
	}
}

func TestGettingStartedExample(t *testing.T) {
	text := example(t, filepath.Join(examples, "guides/getting-started/main.tf"))
	run(t,
		resource.TestStep{
			Config: text, ConfigVariables: config.Variables{"peer_with_legacy": config.BoolVariable(true)},
			PlanOnly: true, ExpectError: saying(`The claim "stays_in_uae" is violated`, "subnet.tools", "subnet.batch is in westeurope"),
		},
		resource.TestStep{Config: text, ConfigStateChecks: []statecheck.StateCheck{verdict("planproof_assertion.stays_in_uae", "proved")}},
	)
}
