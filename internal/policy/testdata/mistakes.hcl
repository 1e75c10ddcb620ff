on_unknown = "warn"
onunknown  = "error"

asert "typo" {}
resource "a" "b" {}

assert "values" {
  expect    = "unreachabel"
  from      = azurerm_subnet.app
  to        = ["", null, 5, ["nested"], "a${1}"]
  protocol  = "sctp"
  ports     = [70000, -1, 1.5, "90-80", "http", "*", "80,"]
  mode      = ["pivot"]
  level     = "off"
  if_absent = true
}

assert "names" {
  expects = "reachable"
  from    = []
  port    = 80
  regions = ["uaenorth"]
  nested {}
}

assert {
  expect   = "resident"
  from     = upper("a")
  to       = "internet"
  protocol = "icmp"
  ports    = [8]
}

residency "values" {
  regions     = []
  to          = "internet"
  allow_fqdns = ["https://example.com", "a.*.com"]
}

residency "regions" {
  regions = "uaenorth, uaecentral"
  data    = "tag:a=b"
  ports   = [443]
}

assume "gateway-routes" {
  holds    = "false"
  prefixes = ["10.1.2.3/16", "10.0.0.0/33"]
}

assume "gateway-routes" {
  holds    = false
  prefixes = ["10.0.0.0/8"]
}

rule "owner-tag" { tags = ["owner"] }
rule "owner-tag" {}
rule "required-tags" { level = "warning" }
rule "gpu-capacity" { mig_strategy = "mix" }

waive "replace" { expires = "01/03/2027" }

tenancy "named" {
  namespaces    = ["team-*"]
  profile_level = 4
  admins        = ["platform"]
  admin_label   = "platform"
}

tenancy {}
