variable "value" {
  type = object({ id = string, name = string })
}

output "value" {
  value = var.value
}
