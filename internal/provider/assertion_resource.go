package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planproof/terraform-provider-planproof/internal/report"
)

// assertionResource is the resource planproof_assertion. It makes nothing: its
// work is done when it is planned.
type assertionResource struct{ provider *planproof }

var (
	_ resource.ResourceWithValidateConfig = (*assertionResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*assertionResource)(nil)
)

// delegated is the verdict of a claim that is left to planproof check.
const delegated = "delegated"

var verdictPath = path.Root("verdict")

func (*assertionResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_assertion"
}

func (*assertionResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"name": schema.StringAttribute{
			Required: true, MarkdownDescription: "The claim's name in diagnostics and reports.",
			Validators: []validator.String{stringvalidator.LengthAtLeast(1)},
		},
		"topology": schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: markdown(
			`The «model» of a «planproof_topology». Without it the claim is about the plan that it stands in, and «planproof check» proves it.`)},
		"expect": schema.StringAttribute{Optional: true, MarkdownDescription: markdown(`«reachable», the default, «unreachable», «private» or «resident».`)},
		"level":  schema.StringAttribute{Optional: true, MarkdownDescription: markdown(`«error», the default, stops on a claim that is not proved. «warning» goes on.`)},
		"verdict": schema.StringAttribute{Computed: true, MarkdownDescription: markdown(
			`«proved», «delegated» without a «topology», «skipped» under «if_absent», or at the level «warning», «violated» or «unknown».`)},
	}
	for _, a := range claimAttributes {
		if a.list {
			attributes[a.name] = schema.ListAttribute{ElementType: types.StringType, Optional: true, MarkdownDescription: markdown(a.description)}
		} else {
			attributes[a.name] = schema.StringAttribute{Optional: true, MarkdownDescription: markdown(a.description)}
		}
	}
	resp.Schema = schema.Schema{
		Version: 1,
		MarkdownDescription: markdown(`Enforces a claim. With a «topology», a claim that is not proved fails «terraform plan» with its
			counter-example; if the topology is not known until apply, it fails then, ahead of whatever depends on the assertion.
			Without one, «planproof check» proves the claim from the plan, even while the IDs in it are unknown.`),
		Attributes: attributes,
	}
}

func (*assertionResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	readClaim(req.Config.Raw, configuration(req.Config.Raw, &resp.Diagnostics).get("name").text(), "", &resp.Diagnostics)
}

// ModifyPlan runs at every plan, and again at apply once the inputs are known.
func (r *assertionResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return // a destroy
	}
	if verdict := r.enforce(req.Config.Raw, &resp.Diagnostics); !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, verdictPath, verdict)...)
	}
}

// enforce returns the verdict, which is unknown for as long as the claim or its topology is.
func (r *assertionResource) enforce(raw tftypes.Value, diags *diag.Diagnostics) types.String {
	config := configuration(raw, diags)
	name, topology := config.get("name").text(), config.get("topology")
	c, known := readClaim(raw, name, "", diags)
	if topology.null() {
		if !r.provider.checkedInCI {
			diags.AddWarning("The provider has not proved this claim", fmt.Sprintf(
				"The claim %q has no topology, so it is about this plan, and only \"planproof check\" can prove it. "+
					"Run that on every plan, and then set checked_in_ci = true in the provider block.", name))
		}
		return types.StringValue(delegated)
	}
	if !known || !topology.given() {
		return types.StringUnknown()
	}

	a, ok := r.provider.prove(topology.text(), c, diags)
	if ok && (a.Verdict == report.Violated || a.Verdict == report.Unknown) {
		summary := fmt.Sprintf("The claim %q is %s", name, map[report.Verdict]string{report.Violated: "violated", report.Unknown: "not proved"}[a.Verdict])
		if a.Fails {
			diags.AddError(summary, a.Explanation())
		} else {
			diags.AddWarning(summary, a.Explanation())
		}
	}
	return types.StringValue(string(a.Verdict))
}

func (r *assertionResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.apply(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *assertionResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.apply(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

// apply stores what was planned. Terraform plans again just before, so the
// verdict is known; if it were not, nothing would have been proved.
func (*assertionResource) apply(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	var verdict types.String
	if diags.Append(plan.GetAttribute(ctx, verdictPath, &verdict)...); verdict.IsUnknown() {
		diags.AddError("The claim has not been proved", "Its inputs were still unknown when it was applied.")
		return
	}
	state.Raw = plan.Raw
}

// Read keeps the state: there is nothing to look at but the configuration.
func (*assertionResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

// Delete has nothing to destroy.
func (*assertionResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
