package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planproof/terraform-provider-planproof/internal/check"
	"github.com/planproof/terraform-provider-planproof/internal/policy"
)

// reachFlags are a question as it is typed.
type reachFlags struct {
	from, to              []string
	protocol, ports, mode string
}

func reachCommand(streams Streams) *cobra.Command {
	o := &options{streams: streams}
	var f reachFlags
	cmd := o.command(&cobra.Command{
		Use:   "reach PLAN... --from ENDPOINT --to ENDPOINT",
		Short: "Show the paths between two endpoints, or what blocks them",
		Long: `Show the paths between two endpoints, or what blocks them.

An ENDPOINT is a resource address, tag:KEY=VALUE, a resource ID, an IP address or
CIDR, "internet" or fqdn:NAME. reach is not a gate: every answer exits with 0.`,
		Example: `  planproof reach plan.json --from internet --to azurerm_subnet.db
  planproof reach plan.json --from azurerm_subnet.app --to fqdn:example.org --protocol tcp --ports 443`,
		RunE: func(cmd *cobra.Command, plans []string) error {
			q, err := f.question()
			if err != nil {
				return err
			}
			m, err := o.load(cmd.Context(), plans)
			if err != nil {
				return err
			}
			r, err := m.Reach(q)
			if err != nil {
				return err
			}
			return o.write(r)
		},
	})
	flags := cmd.Flags()
	flags.StringArrayVar(&f.from, "from", nil, "the source `ENDPOINT`; may be repeated")
	flags.StringArrayVar(&f.to, "to", nil, "the destination `ENDPOINT`; may be repeated")
	flags.StringVar(&f.protocol, "protocol", string(policy.Any), "the `PROTOCOL`: tcp, udp, icmp or any")
	flags.Var((*onceFlag)(&f.ports), "ports", "a `LIST` of ports, such as 443,6000-6010 (default: all)")
	flags.StringVar(&f.mode, "mode", string(policy.Routed), "the `MODE`: routed, or pivot to let each host reached open new connections")
	return cmd
}

func (f reachFlags) question() (q check.Question, err error) {
	q.From, q.To = f.from, f.to
	if len(f.from) == 0 || len(f.to) == 0 || slices.Contains(f.from, "") || slices.Contains(f.to, "") {
		return q, errors.New("reach needs both --from and --to; see planproof reach --help")
	}
	if q.Protocol, err = policy.ParseProtocol(f.protocol); err != nil {
		return q, fmt.Errorf("--protocol: %w", err)
	}
	if q.Mode, err = policy.ParseMode(f.mode); err != nil {
		return q, fmt.Errorf("--mode: %w", err)
	}
	if f.ports == "" {
		return q, nil
	}
	if q.Protocol == policy.ICMP {
		return q, errors.New("--ports: icmp has no ports; leave them out")
	}
	if q.Ports, err = policy.ParsePorts(f.ports); err != nil {
		return q, fmt.Errorf("--ports: %w", err)
	}
	return q, nil
}
