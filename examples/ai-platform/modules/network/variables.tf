variable "name" {
  description = "The network's name, without a prefix."
  type        = string
}

variable "resource_group" {
  description = "The group that holds the network, and gives it its region and tags."
  type        = object({ name = string, location = string, tags = map(string) })
}

variable "address_space" {
  description = "The network's address range."
  type        = string
}

variable "subnets" {
  description = "Address ranges by subnet name."
  type        = map(string)
}
