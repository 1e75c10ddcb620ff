package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/planproof/terraform-provider-planproof/internal/check"
	"github.com/planproof/terraform-provider-planproof/internal/report"
)

const firstClaim = `  assert "web_cannot_reach_db" {
    expect = "unreachable"
    from   = "azurerm_subnet.web"
    to     = "azurerm_subnet.db"
  }`

func checkCommand(streams Streams) *cobra.Command {
	o := &options{streams: streams}
	var only []string
	cmd := o.command(&cobra.Command{
		Use:   "check PLAN...",
		Short: "Prove the claims in planproof.hcl and in the plan",
		Example: `  terraform show -json tfplan | planproof check -
  planproof check tfplan
  planproof check plan.json --source infra --format json --output report.json`,
	})
	cmd.Flags().StringSliceVar(&only, "only", nil, "run only these `GATES`; this version has assertions")
	cmd.RunE = func(cmd *cobra.Command, plans []string) (err error) {
		var gates []check.Gate
		if cmd.Flags().Changed("only") {
			if gates, err = check.ParseGates(only); err != nil {
				return fmt.Errorf("--only: %w", err)
			}
		}
		p, err := o.policy()
		if err != nil {
			return err
		}
		m, err := o.model(cmd.Context(), plans, p)
		if err != nil {
			return err
		}
		r, err := m.Check(gates...)
		switch empty := errors.Is(err, check.ErrNoClaims); {
		case empty && p == nil:
			return noConfig(plans[0])
		case empty:
			return fmt.Errorf("%s: %w; add a claim such as\n\n%s", p.File, err, firstClaim)
		case err != nil:
			return err
		}
		if err := o.write(r); err != nil || r.Passed {
			return err
		}
		if o.toFile() {
			// A CI log would otherwise show a failure and nothing else.
			fmt.Fprintln(streams.Err, "planproof: the check failed; the report is in", report.Escape(o.output))
		}
		return errFailed
	}
	return cmd
}

func noConfig(plan string) error {
	const cause = "nothing to check: there is no " + defaultConfig + " here"
	beside := filepath.Join(filepath.Dir(plan), defaultConfig)
	if _, err := os.Stat(beside); err == nil {
		return fmt.Errorf("%s; for the one beside the plan, pass --config %s", cause, beside)
	}
	return fmt.Errorf("%s; pass --config FILE, or write one with a claim such as\n\n%s", cause, firstClaim)
}
