locals {
  open   = azurerm_network_security_group.open.id
  closed = azurerm_network_security_group.closed.id
  groups = [azurerm_network_security_group.open, azurerm_network_security_group.closed]
  ids    = { open = local.open, closed = local.closed }
  heads  = random_integer.coin.result == 1
  side   = local.heads ? "open" : "closed"

  cases = {
    closed_by_name          = { for g in local.groups : g.name => g.id }["nsg-closed"]
    closed_by_suffix        = one([for g in local.groups : g.id if endswith(g.name, "closed")])
    closed_by_index         = local.groups[index(local.groups[*].name, "nsg-closed")].id
    closed_by_grouping      = { for g in local.groups : g.location => g.id... }["uaenorth"][1]
    closed_first_by_key     = values(local.ids)[0]
    closed_negative_element = element([local.open, local.closed], -1)
    open_wrapped_element    = element([local.open, local.closed], 2)
    closed_legacy_splat     = element(local.groups.*.id, 1)
    closed_joined_splat     = coalesce(join("", azurerm_network_security_group.absent[*].id), local.closed)
    closed_padded_splat     = concat(azurerm_network_security_group.absent[*].id, [local.closed, local.open])[0]
    closed_try_absent       = try(azurerm_network_security_group.absent[0].id, local.closed)
    open_try_present        = try(local.ids.open, local.closed)
    closed_try_attribute    = try(local.groups[0].no_such_attribute, local.closed)
    open_try_null           = try(local.groups[0].tags, "none") == null ? local.open : local.closed
    closed_try_tag          = try(azurerm_network_security_group.open.tags["group"], local.closed)
    open_merged_last        = merge([{ id = local.closed }, { id = local.open }]...).id
    open_repeated_key       = zipmap(["id", "id"], [local.closed, local.open]).id
    closed_number_key       = { 1 = local.closed, 0 = local.open }["1"]
    closed_text_index       = [local.open, local.closed]["1"]
    closed_keys_as_text     = values({ 9 = local.open, 10 = local.closed })[0]
    open_types_differ       = 1 == "1" ? local.closed : local.open
    open_list_is_no_tuple   = tolist(["a"]) == ["a"] ? local.closed : local.open
    closed_shadowed         = [for local in [{ open = local.closed }] : local.open][0]
    closed_directive        = "%{if length(local.groups) > 1}${local.closed}%{else}${local.open}%{endif}"
    closed_stripped         = "  ${~local.closed~}  "
    closed_chunk            = chunklist([local.open, local.closed], 1)[1][0]
    closed_matched_key      = matchkeys([local.open, local.closed], ["a", "b"], ["b"])[0]
    closed_numbered_verb    = format("%[2]s", local.open, local.closed)
    closed_product          = setproduct(["a"], [local.open, local.closed])[1][1]
    closed_module_optional  = module.pick["default"].id
    open_module_override    = module.pick["override"].id
    closed_module_eleventh  = (module.relay[*].value.id)[10]
    open_module_third       = [for m in module.relay : m.value][2].id
    closed_terraform_data   = terraform_data.box.output.id
    open_triggers           = null_resource.box.triggers.id
    closed_sensitive        = sensitive(local.ids)["closed"]
    open_is_sensitive       = issensitive(sensitive("x")) ? local.open : local.closed
    closed_both_branches    = local.heads ? local.closed : azurerm_network_security_group.closed.id
    closed_ids_differ       = local.open != local.closed ? local.closed : local.open
    closed_has_rules        = one([for g in local.groups : g.id if g.name != "nsg-open" && length(g.security_rule) > 0])
    closed_through_json     = jsondecode(jsonencode(local.ids)).closed
    closed_trimmed          = trimspace(local.closed)
    open_replaced           = replace(local.closed, "nsg-closed", "nsg-open")
    open_rebuilt            = "${dirname(local.closed)}/nsg-open"
    closed_sorted           = sort([local.open, local.closed])[0]
    closed_first_in_set     = tolist(toset([local.open, local.closed]))[0]
    closed_looped_set       = [for id in toset([local.open, local.closed]) : id][0]
    closed_subtracted       = one(setsubtract([local.open, local.closed], [local.open]))
    closed_id_as_key        = values({ (local.open) = local.open, (local.closed) = local.closed })[0]
    closed_filtered_by_id   = [for id in [local.open, local.closed] : id if strcontains(id, "closed")][0]
    open_regex_fails        = try(regex("^x.*", local.closed), local.open)
    open_cannot_be_number   = can(tonumber(local.closed)) ? local.closed : local.open
    either_condition        = local.heads ? local.closed : local.open
    either_index            = [local.closed, local.open][random_integer.coin.result]
    either_key              = local.ids[local.side]
    either_lookup           = lookup({ closed = local.closed }, local.side, local.open)
    either_try              = try({ closed = local.closed }[local.side], local.open)
    either_try_index        = try([local.closed][random_integer.coin.result], local.open)
    either_merged           = merge({ id = local.closed }, local.heads ? { id = local.open } : {}).id
    either_coalesced        = coalesce(local.heads ? local.open : null, local.closed)
    either_compacted        = compact([local.heads ? local.open : "", local.closed])[0]
    either_flattened        = flatten([local.heads ? [local.open] : [], [local.closed]])[0]
    either_filtered         = concat([for id in [local.open] : id if local.heads], [local.closed])[0]
    either_sliced           = slice([local.closed, local.open], random_integer.coin.result, 2)[0]
    either_overwritten      = { closed = local.closed, (local.side) = local.open }["closed"]
    either_shuffled         = random_shuffle.groups.result[0]
    either_by_time          = timecmp(timestamp(), "2030-01-01T00:00:00Z") < 0 ? local.closed : local.open
  }
}
