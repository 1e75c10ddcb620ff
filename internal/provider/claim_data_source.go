package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/planproof/terraform-provider-planproof/internal/policy"
)

// claimSource is the data source planproof_reachability or planproof_residency.
type claimSource struct {
	provider *planproof
	kind     claimKind
}

var _ datasource.DataSourceWithValidateConfig = (*claimSource)(nil)

type claimKind struct {
	name, description string
	// expect is set if the kind has no attribute for it.
	expect             policy.Expect
	required, optional []string
}

var (
	reachabilityClaim = claimKind{
		name: "reachability", description: "Answers whether some sources can, or cannot, reach some destinations.",
		required: []string{"from", "to"}, optional: []string{"protocol", "ports", "mode", "if_absent"},
	}
	residencyClaim = claimKind{
		name: "residency", description: "Answers whether traffic and data stay in some regions. It needs «from» or «data».", expect: policy.Resident,
		required: []string{"regions"}, optional: []string{"from", "to", "data", "allow_fqdns", "mode", "if_absent"},
	}
)

func (s *claimSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + s.kind.name
}

func (s *claimSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"topology": schema.StringAttribute{Required: true, Sensitive: true, MarkdownDescription: "The `model` of a `planproof_topology`."},
		"level": schema.StringAttribute{Optional: true, MarkdownDescription: markdown(
			`«error» or «warning», as in «planproof.hcl». A data source fails on neither, so it only changes the «explanation».`)},
	}
	if s.kind.expect == "" {
		attributes["expect"] = schema.StringAttribute{
			Optional: true, MarkdownDescription: markdown(`«reachable», the default, «unreachable» or «private».`),
			Validators: []validator.String{stringvalidator.OneOfCaseInsensitive(string(policy.Reachable), string(policy.Unreachable), string(policy.Private))},
		}
	}
	for _, a := range claimAttributes {
		switch required, optional := slices.Contains(s.kind.required, a.name), slices.Contains(s.kind.optional, a.name); {
		case !required && !optional:
		case a.list:
			attributes[a.name] = schema.ListAttribute{ElementType: types.StringType, Required: required, Optional: optional, MarkdownDescription: markdown(a.description)}
		default:
			attributes[a.name] = schema.StringAttribute{Optional: true, MarkdownDescription: markdown(a.description)}
		}
	}
	maps.Copy(attributes, verdictSchema())
	resp.Schema = schema.Schema{
		MarkdownDescription: markdown(s.kind.description + ` It never fails on a verdict: test «proved» in a «postcondition» or a «check» block,
			or use «planproof_assertion».`),
		Attributes: attributes,
	}
}

func (s *claimSource) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	readClaim(req.Config.Raw, "", s.kind.expect, &resp.Diagnostics)
}

func (s *claimSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	diags := &resp.Diagnostics
	if !readable(req.Config.Raw, diags) {
		return
	}
	c, ok := readClaim(req.Config.Raw, s.kind.name, s.kind.expect, diags)
	topology := configuration(req.Config.Raw, diags).get("topology").required().text()
	if !ok || diags.HasError() {
		return
	}
	if a, ok := s.provider.prove(topology, c, diags); ok {
		setVerdict(ctx, &resp.State, a, diags)
	}
}
