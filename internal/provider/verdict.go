package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/planproof/terraform-provider-planproof/internal/report"
)

type (
	pathResult struct {
		Summary string        `tfsdk:"summary"`
		Packet  *packetResult `tfsdk:"packet"`
		Hops    []factResult  `tfsdk:"hops"`
	}
	packetResult struct {
		Src      string `tfsdk:"src"`
		Dst      string `tfsdk:"dst"`
		Protocol string `tfsdk:"protocol"`
		Port     int64  `tfsdk:"port"`
	}
	factResult struct {
		Kind    string `tfsdk:"kind"`
		Address string `tfsdk:"address"`
		Detail  string `tfsdk:"detail"`
	}
	doubtResult struct {
		Address   string `tfsdk:"address"`
		Attribute string `tfsdk:"attribute"`
		Detail    string `tfsdk:"detail"`
	}
)

// verdictSchema is the results of a claim, as in the checker's JSON report.
func verdictSchema() map[string]schema.Attribute {
	fact := map[string]schema.Attribute{
		"kind":    result(`What it is: «subnet», «filter», «route», «peering», «firewall», «nat», «dns» and so on.`),
		"address": result(`The resource.`),
		"detail":  result(`What it does with the packet, and by which rule.`),
	}
	return map[string]schema.Attribute{
		"verdict":     result(`«proved», «violated», «unknown», or under «if_absent», «skipped».`),
		"proved":      schema.BoolAttribute{Computed: true, MarkdownDescription: "Whether the verdict is `proved`. An unknown claim is not."},
		"explanation": result(`The verdict with its evidence as text, fit for an «error_message».`),
		"paths": results(`Up to three counter-examples, or an example for a proof of reachability.`, map[string]schema.Attribute{
			"summary": result(`What the path shows.`),
			"hops":    results(`The steps, in order.`, fact),
			"packet": schema.SingleNestedAttribute{Computed: true, MarkdownDescription: "The first packet. It is null for a path of data.", Attributes: map[string]schema.Attribute{
				"src": result(`The source address.`), "dst": result(`The destination address.`), "protocol": result(`The protocol.`),
				"port": schema.Int64Attribute{Computed: true, MarkdownDescription: "The port dialled, or 0."},
			}},
		}),
		"blocked_by": results(`The rules that drop some of the traffic.`, fact),
		"unknown_because": results(`What is missing for a verdict.`, map[string]schema.Attribute{
			"address": result(`The resource.`), "attribute": result(`Its attribute, if one is at fault.`), "detail": result(`What is not known.`),
		}),
		"assumptions": schema.ListAttribute{ElementType: types.StringType, Computed: true, MarkdownDescription: "The names of the assumptions that the verdict rests on."},
	}
}

func setVerdict(ctx context.Context, state *tfsdk.State, a report.Assertion, diags *diag.Diagnostics) {
	fact := func(f report.Fact) factResult { return factResult{f.Kind, f.Address, f.Detail} }
	paths := convert(a.Paths, func(p report.Path) pathResult {
		out := pathResult{Summary: p.Summary, Hops: convert(p.Hops, func(h report.Hop) factResult { return fact(h.Fact) })}
		if pk := p.Packet; pk != nil {
			out.Packet = &packetResult{pk.Src, pk.Dst, pk.Protocol, int64(pk.Port)}
		}
		return out
	})
	doubts := convert(a.UnknownBecause, func(d report.Doubt) doubtResult { return doubtResult{d.Address, d.Attribute, d.Detail} })

	diags.Append(state.SetAttribute(ctx, path.Root("verdict"), string(a.Verdict))...)
	diags.Append(state.SetAttribute(ctx, path.Root("proved"), a.Verdict == report.Proved)...)
	diags.Append(state.SetAttribute(ctx, path.Root("explanation"), a.Explanation())...)
	diags.Append(state.SetAttribute(ctx, path.Root("paths"), paths)...)
	diags.Append(state.SetAttribute(ctx, path.Root("blocked_by"), convert(a.BlockedBy, fact))...)
	diags.Append(state.SetAttribute(ctx, path.Root("unknown_because"), doubts)...)
	diags.Append(state.SetAttribute(ctx, path.Root("assumptions"), append([]string{}, a.Assumptions...))...)
}
