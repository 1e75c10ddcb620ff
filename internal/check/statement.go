package check

import (
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/policy"
)

// statement puts a claim into words.
func (c *claim) statement() string {
	from, to := listed(c.From), listed(c.To)
	switch c.Expect {
	case policy.Reachable:
		return from + " reaches " + to + c.how()
	case policy.Private:
		return from + " reaches " + to + " privately" + c.how()
	case policy.Unreachable:
		return from + " cannot reach " + to + c.how()
	case policy.Resident:
	}

	var subjects []string
	if c.From != nil {
		subject := "traffic from " + from
		if c.To != nil {
			subject += " to " + to
		}
		subjects = append(subjects, subject)
	}
	if c.Data != nil {
		subjects = append(subjects, "data in "+listed(c.Data))
	}
	verb := " stays in "
	if len(subjects) > 1 {
		verb = " stay in "
	}
	text := strings.Join(subjects, ", and ") + verb + strings.Join(c.Regions, ", ")
	if c.AllowFQDNs != nil {
		text += ", but for " + strings.Join(c.AllowFQDNs, ", ")
	}
	return text + c.how()
}

// how says which traffic the claim is about.
func (c *claim) how() string {
	var words []string
	if c.Protocol != policy.Any && c.Protocol != "" && (c.Ports != nil || c.Protocol != policy.TCP || c.Expect == policy.Unreachable) {
		words = append(words, string(c.Protocol))
	} else if c.Ports != nil {
		words = append(words, "port")
	}
	if c.Ports != nil {
		ports := make([]string, len(c.Ports))
		for i, r := range c.Ports {
			ports[i] = r.String()
		}
		words = append(words, strings.Join(ports, ", "))
	}

	var text string
	if words != nil {
		text = " on " + strings.Join(words, " ")
	}
	switch {
	case c.Mode != policy.Pivot:
	case c.Expect == policy.Unreachable || c.Expect == policy.Resident:
		text += ", even through relays"
	default:
		text += ", directly or through relays"
	}
	return text
}

func listed(endpoints []policy.Endpoint) string {
	texts := make([]string, len(endpoints))
	for i, e := range endpoints {
		texts[i] = e.Text
	}
	return strings.Join(texts, ", ")
}
