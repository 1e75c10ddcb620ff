package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// markdown lets a description mark code with « and », since a raw string cannot hold a backquote.
func markdown(text string) string {
	return strings.NewReplacer("«", "`", "»", "`").Replace(strings.Join(strings.Fields(text), " "))
}

func nested(description string) schema.Attribute {
	return schema.DynamicAttribute{Optional: true, MarkdownDescription: markdown(description)}
}

func result(description string) schema.Attribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: markdown(description)}
}

func results(description string, attributes map[string]schema.Attribute) schema.Attribute {
	return schema.ListNestedAttribute{Computed: true, MarkdownDescription: markdown(description), NestedObject: schema.NestedAttributeObject{Attributes: attributes}}
}

func (*topologySource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: markdown(`A network that claims can be proved about. It takes one of three inputs: a declared design
			(«networks» and the attributes that go with it), which has Azure's semantics; plans or states in «plan_json»; or live
			objects in «resources». The nested inputs are dynamic so that a misspelt attribute is an error, which Terraform would
			otherwise drop in silence.`),
		Attributes: map[string]schema.Attribute{
			"plan_json": schema.ListAttribute{ElementType: types.StringType, Optional: true, Sensitive: true, MarkdownDescription: markdown(
				`The output of «terraform show -json» for one or more plans or states, which are stacks of one estate. Where two share
				an address, «plan0:», «plan1:» and so on go in front of it.`)},
			"source": schema.StringAttribute{Optional: true, MarkdownDescription: markdown(
				`The folder of the Terraform source that made «plan_json». It resolves IDs that are not known before apply, and must
				match the plan. Its Terraform files are kept in «model».`)},
			"resources": schema.DynamicAttribute{Optional: true, Sensitive: true, MarkdownDescription: markdown(
				`Whole resources by type and name: «{ azurerm_subnet = { app = azurerm_subnet.app } }». One with «count» or «for_each» is
				passed whole too. They are taken to be all that there is, so pass every association, rule and route. A data source
				counts as something outside them.`)},

			"networks": nested(`Networks by name, each «{ region, cidrs }». Their endpoints are «network.NAME».`),
			"subnets": nested(`Subnets by name, each «{ network, cidr, egress, routes, rules }». Their endpoints are «subnet.NAME».
				«egress» is «{ internet, fqdns }», with names on tcp 443; without it there is no way out. It also serves what a
				workload in the subnet forwards.
				«routes» is a list of «{ prefix, next_hop }», where the hop is «"workload.NAME"» or «"none"».
				«rules» is a list of «{ name, priority, direction, action, protocol, sources, destinations, ports }», of which the last four
				default to any. Sources and destinations are «"*"», «"internet"», CIDRs, «network.NAME», «subnet.NAME», or a
				«workload.NAME» that has an «ip». Without «rules» nothing is filtered; with it, even empty, Azure's default rules follow.`),
			"peerings": nested(`A list of «{ from, to, allow_forwarded_traffic }», one for each direction. The flag defaults to false,
				and lets «from» receive what «to» forwards.`),
			"services": nested(`Services by name, each «{ region, public_access, fqdn, tags }». Their endpoints are «service.NAME». A service
				listens on tcp 443 and keeps its data in its region. «public_access» defaults to true.`),
			"workloads": nested(`Hosts by name, each «{ subnet, ip, forwards, tags }». Their endpoints are «workload.NAME». One that
				«forwards» passes on, unchanged, what is routed to it.`),
			"private_endpoints": nested(`Private endpoints by name, each «{ subnet, service, dns_networks }». Their endpoints are
				«private_endpoint.NAME». The networks in «dns_networks» resolve the service's name to it, and by default none does.`),
			"assumptions": nested(`A list of «{ name, holds, address, prefixes, reason }», each like an «assume» block of «planproof.hcl».`),

			"model": schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: markdown(
				`An opaque value to pass as «topology». It holds the inputs, and so whatever secrets they do.`)},
			"endpoints": schema.ListAttribute{ElementType: types.StringType, Computed: true, MarkdownDescription: "The addresses that claims may name."},
			"findings": results(`Flaws in how the network is put together.`, map[string]schema.Attribute{
				"rule":    result(`«overlapping-cidrs», «one-way-peering», «private-dns-gap» or «shadowed-rule».`),
				"address": result(`What has the flaw.`),
				"status":  result(`«fail», or «unknown» if it depends on something that the inputs do not tell.`),
				"message": result(`The flaw and its fix.`),
			}),
			"mermaid": result(`The network as a Mermaid flowchart.`),
		},
	}
}
