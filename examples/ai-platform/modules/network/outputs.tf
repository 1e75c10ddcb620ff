output "network" {
  description = "The virtual network."
  value       = azurerm_virtual_network.this
}

output "subnet_ids" {
  description = "Subnet IDs by name."
  value       = { for name, subnet in azurerm_subnet.this : name => subnet.id }
}
