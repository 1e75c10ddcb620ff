package check

import (
	"errors"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/cloud/azure"
	"github.com/planproof/terraform-provider-planproof/internal/design"
	"github.com/planproof/terraform-provider-planproof/internal/endpoint"
	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/policy"
	"github.com/planproof/terraform-provider-planproof/internal/prove"
	"github.com/planproof/terraform-provider-planproof/internal/report"
)

// NewDesign reads a declared design. The policy gives its assumptions.
func NewDesign(d *design.Design, p *policy.Policy) (*Model, error) {
	// The design's own estate comes with its network, and has no stacks or secrets either.
	empty, err := estate.New()
	if err != nil {
		return nil, err
	}
	m := &Model{estate: empty, policy: p, redactor: newRedactor(empty)}
	assumptions, err := m.assumptions()
	if err != nil {
		return nil, err
	}
	if m.estate, m.net, err = azure.ReadDesign(d, assumptions); err != nil {
		return nil, err
	}
	m.prover, m.endpoints = prove.New(m.net), endpoint.NewResolver(m.estate, m.net)
	return m, nil
}

// ClaimError is a mistake in a claim that shows only against an estate.
type ClaimError struct {
	// Attribute is the one at fault, and Endpoint the item in it, if one is.
	Attribute, Endpoint string
	Err                 error
}

func (e *ClaimError) Error() string { return e.Err.Error() }

func (e *ClaimError) Unwrap() error { return e.Err }

func isDeleted(err error) bool {
	absent, ok := errors.AsType[*endpoint.AbsentError](err)
	return ok && len(absent.Deleted) > 0
}

// Prove decides one claim. Its mistakes are joined [*ClaimError] values.
func (m *Model) Prove(written policy.Claim) (report.Assertion, error) {
	c, err := m.resolve(written)
	if err != nil && m.errored() == nil {
		return report.Assertion{}, err
	}
	return m.assertion(c)
}

// Find returns an error, with near names, if an address matches nothing.
func (m *Model) Find(address string) error {
	if _, err := m.endpoints.Resources(address); err != nil && m.net.Catalogue.Entity(address) == nil {
		return m.mistake(policy.Pos{}, "%s %v", quote(address), err)
	}
	return nil
}

// Endpoints returns, in order, the addresses that a claim can name.
func (m *Model) Endpoints() []string {
	out := m.net.Catalogue.Parts()
	for _, res := range m.estate.Resources() {
		if !res.Data && m.net.Catalogue.Entity(res.Address) != nil {
			out = append(out, res.Address)
		}
	}
	return slices.Compact(m.addresses(out))
}
