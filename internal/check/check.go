package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/cloud/azure"
	"github.com/planproof/terraform-provider-planproof/internal/policy"
	"github.com/planproof/terraform-provider-planproof/internal/prove"
	"github.com/planproof/terraform-provider-planproof/internal/report"
)

// Gate is one part of a check.
type Gate string

// The gates. Only Assertions can be run.
const (
	Assertions Gate = "assertions"
	Rules      Gate = "rules"
	Changes    Gate = "changes"
	Drift      Gate = "drift"
)

// ParseGates reads the names of gates, of which at least one must be able to run.
func ParseGates(names []string) ([]Gate, error) {
	var gates []Gate
	for _, name := range names {
		gate := Gate(strings.TrimSpace(name))
		if !slices.Contains([]Gate{Assertions, Rules, Changes, Drift}, gate) {
			return nil, fmt.Errorf("there is no gate %q; the gates are assertions, rules, changes and drift", name)
		}
		gates = append(gates, gate)
	}
	if !slices.Contains(gates, Assertions) {
		return nil, errors.New("nothing to check: assertions is the only gate that this version has, so include it")
	}
	return gates, nil
}

// ErrNoClaims keeps a run that had nothing to check from reading as a pass.
var ErrNoClaims = errors.New("nothing to check: there is no assert or residency block")

// Check runs the gates, or with none given, every gate.
func (m *Model) Check(gates ...Gate) (*report.Report, error) {
	// Every mistake is reported before anything is proved.
	claims, err := m.delegated()
	mistakes := []error{err}
	for _, written := range m.policy.Claims {
		c, err := m.resolve(written)
		claims, mistakes = append(claims, c), append(mistakes, err)
	}
	if len(claims) == 0 {
		return nil, ErrNoClaims
	}
	if err := errors.Join(mistakes...); err != nil && m.errored() == nil {
		return nil, err
	}

	r := &report.Report{FormatVersion: report.FormatVersion, Passed: true, Gates: []string{string(Assertions)}}
	for _, c := range claims {
		a, err := m.assertion(c)
		if err != nil {
			return nil, err
		}
		r.Passed = r.Passed && !a.Fails
		r.Assertions = append(r.Assertions, a)
	}
	slices.SortFunc(r.Assertions, func(a, b report.Assertion) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Address, b.Address))
	})
	r.Inputs = m.inputs(slices.Concat(m.unread(gates), m.strangeRegions())...)
	return r, nil
}

// assertion decides a claim, and whether that fails the gate.
func (m *Model) assertion(c *claim) (a report.Assertion, err error) {
	a = report.Assertion{
		Name: c.Name, Address: c.resource, Expect: string(c.Expect), Claim: m.redactor.Text(c.statement()), Level: string(c.Level),
		Position: report.Position{File: c.Pos.File, Line: c.Pos.Line},
	}
	errored := m.errored()
	switch doubts := slices.Concat(errored, c.doubts); {
	case len(doubts) > 0:
		a.Verdict, a.Evidence = report.Unknown, m.evidence(undecided(doubts))
	case c.elsewhere:
		a.Verdict, a.Evidence = report.Skipped, m.evidence(prove.Result{Notes: c.absent})
	default:
		if a.Verdict, a.Evidence, err = m.decide(c); err != nil {
			return a, m.mistake(c.Pos, "claim %q: %v; please report this, with the plan if you can", c.Name, err)
		}
	}
	a.Fails = errored != nil || c.Level == policy.LevelError &&
		(a.Verdict == report.Violated || a.Verdict == report.Unknown && m.policy.OnUnknown == policy.LevelError)
	return a, nil
}

// unread says what was asked for and has not been checked.
func (m *Model) unread(gates []Gate) []string {
	var out []string
	for _, gate := range gates {
		if gate != Assertions {
			out = append(out, fmt.Sprintf("the gate %s did not run: this version does not have it", gate))
		}
	}
	if p := m.policy; len(gates) == 0 && (len(p.Rules) > 0 || len(p.Waivers) > 0 || p.Tenancy != nil) {
		out = append(out, p.File+" has rule, waive or tenancy blocks, which had no effect: this version checks claims only")
	}
	return out
}

// strangeRegions points out likely slips. A new region is no error.
func (m *Model) strangeRegions() []string {
	var out []string
	known := azure.Regions()
	for _, c := range m.policy.Claims {
		for _, region := range c.Regions {
			if near := policy.Suggest(region, known); !slices.Contains(known, region) && len(near) > 0 {
				out = append(out, fmt.Sprintf("%s: %q is not a region that planproof knows; did you mean %s?", c.Pos, region, near[0]))
			}
		}
	}
	return out
}
