variable "groups" {
  type = list(object({ id = string, preferred = optional(bool, false) }))
}

variable "override" {
  type     = string
  default  = ""
  nullable = false
}

output "id" {
  value = coalesce(var.override, one([for g in var.groups : g.id if g.preferred]))
}
