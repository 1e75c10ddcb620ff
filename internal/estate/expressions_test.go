package estate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/testtool"
)

const expressionsRoot = `
resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
resource "terraform_data" "n" { count = 3 }
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "m" {
  for_each = { "x.y" = 1, z = 2 }
  input    = { id = terraform_data.n[each.value].id, n = each.value }
}

module "typed" {
  source   = "./typed"
  for_each = toset(["p", "q"])
  config   = { id = terraform_data.a.id, peer = each.key == "p" ? terraform_data.b.id : null, extra = 1 }
  ids      = [local.b, local.a]
  required = null
}

locals {
  a    = terraform_data.a.id
  b    = terraform_data.b.id
  coin = parseint(substr(local.a, 0, 1), 16) > 7
  key  = local.coin ? "a" : "b"
  ids  = { a = local.a, b = local.b, c = "c" }
  some = split("-", local.a)
}
`

const typedModule = `
variable "config" {
  type = object({ id = string, peer = optional(string, "nobody"), ports = optional(list(string), [80]) })
}
variable "ids" { type = set(string) }
variable "required" {
  default  = "default"
  nullable = false
}
output "config" { value = var.config }
output "ids" { value = var.ids }
output "required" { value = var.required }
output "file" { value = [var.config.id, trimspace(file("${path.module}/data.txt"))] }
`

var expressions = [][2]string{
	// Structure carries references.
	{`terraform_data.n[*].id`, `[@n[0].id @n[1].id @n[2].id]`},
	{`element(terraform_data.n.*.id, 4)`, `@n[1].id`},
	{`terraform_data.m["x.y"].output.id`, `@n[1].id`},
	{`{ for k, r in terraform_data.m : k => r.output.id if r.output.n > 1 }`, `{z=@n[2].id}`},
	{`values(merge(local.ids, { a = local.b }))`, `[@b.id @b.id c]`},
	{`zipmap(["p", "q"], reverse(slice(terraform_data.n[*].id, 0, 2)))`, `{p=@n[1].id q=@n[0].id}`},
	{`flatten([[local.a], terraform_data.none[*].id, local.b])`, `[@a.id @b.id]`},
	{`merge([for r in terraform_data.m : { (r.output.n) = r.id }]...)["2"]`, `@m["z"].id`},
	{`lookup(local.ids, "d", local.b)`, `@b.id`},
	{`coalescelist(terraform_data.none[*].id, [local.a])[0]`, `@a.id`},
	{`setproduct(["k"], [local.a, local.b])[1][1]`, `@b.id`},
	{`nonsensitive(sensitive(local.a))`, `@a.id`},
	{`join("", terraform_data.none[*].id, [local.a])`, `@a.id`},

	// Variables are converted.
	{`module.typed["p"].config`, `{id=@a.id peer=@b.id ports=[80]}`},
	{`module.typed["q"].config`, `{id=@a.id peer=nobody ports=[80]}`},
	{`module.typed["q"].config.ports[0] == "80" ? local.a : local.b`, `@a.id`},
	{`tolist(module.typed["p"].ids)[0]`, `<@b.id|@a.id>`},
	{`[local.a, module.typed["p"].required]`, `[@a.id default]`},
	{`module.typed["p"].file`, `[@a.id data]`},

	// An ID is never null or empty.
	{`local.a != null && local.a != "" ? local.a : local.b`, `@a.id`},
	{`coalesce(null, "", local.a, local.b)`, `@a.id`},
	{`compact([local.a, "", one(terraform_data.none[*].id)])`, `[@a.id]`},
	{`try(terraform_data.none[0].id, terraform_data.n[0].id, null)`, `@n[0].id`},
	{`can(terraform_data.a.id) ? local.a : local.b`, `@a.id`},
	{`contains([local.a, local.b], local.b) ? local.a : local.b`, `@a.id`},

	// Strings are kept in parts.
	{`"${local.a}/subnets/${lower("X")}"`, `(a.id)/subnets/x`},
	{`format("%s/%d", local.a, 32)`, `(a.id)/32`},
	{`formatlist("%s/32", [local.a])`, `[(a.id)/32]`},
	{`"%{for id in [local.a, local.b]}${id},%{endfor}"`, `(a.id),(b.id),`},
	{`templatefile("${abspath(path.root)}/id.tftpl", { id = local.a })`, `id=(a.id)`},
	{`"x-${upper(local.a)}"`, `x-(?)`},

	// What is made from an ID is not the ID.
	{`replace(local.a, "0", "1")`, `?`},
	{`local.some[0]`, `?`},
	{`sha1(local.a)`, `?`},
	{`format("%8s", local.a)`, `?`},
	{`jsondecode(jsonencode(local.ids)).a`, `?`},

	// What cannot be known is not guessed.
	{`local.coin ? local.a : null`, `<@a.id|null>`},
	{`local.a == local.b ? local.a : local.b`, `<@a.id|@b.id>`},
	{`local.ids[local.key]`, `<@a.id|@b.id>`},
	{`lookup(local.ids, local.some[0], "d")`, `<@a.id|@b.id|c|d>`},
	{`sort([local.a, local.b])[0]`, `<@a.id|@b.id>`},
	{`distinct([local.a, local.a])`, `[@a.id]`},
	{`length(toset([local.a, local.b]))`, `<1|2>`},
	{`concat([local.a], local.some)`, `[@a.id ...]`},
	{`[for id in [local.a, local.b] : id if id != local.a]`, `?`},
	{`merge(local.ids, { for s in local.some : s => s }).a`, `?`},
	{`try(local.some[9], local.a)`, `<?|@a.id>`},
	{`try(tonumber(local.a), local.b)`, `<?|@b.id>`},
	{`can(local.some[9]) ? local.a : local.b`, `<@a.id|@b.id>`},
	{`timestamp() == "" ? local.a : local.b`, `<@a.id|@b.id>`},
	{`try(provider::terraform::encode_expr(local.a), local.b)`, `<?|@b.id>`},
}

// TestExpressions has real Terraform plan and apply each expression. What is
// resolved from the plan must be as listed, and true of what apply gave.
func TestExpressions(t *testing.T) {
	t.Parallel()
	var cases strings.Builder
	for i, c := range expressions {
		fmt.Fprintf(&cases, "resource \"terraform_data\" \"case%d\" {\n  input = { v = %s, unknown = local.a }\n}\n", i, c[0])
	}
	r := newRoot(t, testtool.Terraform(t), map[string]string{
		"main.tf": expressionsRoot, "cases.tf": cases.String(), "id.tftpl": "id=${id}",
		"versions.tf":   "terraform {\n  required_providers {\n    terraform = { source = \"terraform.io/builtin/terraform\" }\n  }\n}\n",
		"typed/main.tf": typedModule, "typed/data.txt": "data\n",
	})
	first := load(t, r.plan(), r.dir)
	r.run("apply", "tfplan")
	o := oracle{t, load(t, r.run("show", "-json"), "")}
	for i, c := range expressions {
		n := at(t, first, fmt.Sprintf("terraform_data.case%d output v", i))
		if got := show(n); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
		if actual := o.counterpart(n); !o.admits(n, actual) {
			t.Errorf("%s: resolved to %s, but is %s after apply", c[0], show(n), show(actual))
		}
	}
}
