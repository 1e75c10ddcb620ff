package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// variantOf is a resource that refers to another, unless doubt says that it may not.
type variantOf struct {
	resource *estate.Resource
	doubt    *network.Doubt
}

// referrers returns the resources of a type whose attribute holds the target's ID.
func (r *reader) referrers(target *estate.Resource, typ, attribute string) []variantOf {
	key := typ + "." + attribute
	if r.index.referrers == nil {
		r.index.referrers = map[string]map[*estate.Resource][]variantOf{}
	}
	byTarget := r.index.referrers[key]
	if byTarget == nil {
		byTarget = map[*estate.Resource][]variantOf{}
		for _, res := range r.each(typ) {
			for _, id := range values(res.Attr(attribute)) {
				to := r.resourceWithID(id)
				if to == nil || to.Data {
					to = r.createdWithID(id)
				}
				if to != nil {
					byTarget[to] = append(byTarget[to], variantOf{resource: res})
				} else if _, known := id.Text(); !known {
					byTarget[nil] = append(byTarget[nil], variantOf{res, doubtOf(id)})
				}
			}
		}
		r.index.referrers[key] = byTarget
	}
	return slices.Concat(byTarget[target], byTarget[nil])
}

// createdWithID returns the resource that will have a known ID, or nil.
func (r *reader) createdWithID(id estate.Node) *estate.Resource {
	if text, ok := id.Text(); ok {
		if address, ok := r.ByID(text); ok {
			if res := r.resourceAt(address); res != nil && !res.Data {
				return res
			}
		}
	}
	return nil
}

// copier lists the copies of one resource's data (AZ-84).
type copier struct {
	*reader
	copies []network.Copy
	seen   map[*estate.Resource]bool
}

// Copies implements [network.Catalogue].
func (r *reader) Copies(address string) []network.Copy {
	res := r.resourceAt(address)
	if res == nil {
		return nil
	}
	if id, ok := lower(res.Attr("id")); ok && res.Data && r.byID()[id] != nil {
		res = r.byID()[id]
	}
	c := &copier{reader: r, seen: map[*estate.Resource]bool{}}
	c.resource(res, nil)
	return c.copies
}

// resource adds the copies of a resource. doubt is set if the data may not get there.
func (c *copier) resource(res *estate.Resource, doubt *network.Doubt) {
	if c.seen[res] {
		return
	}
	c.seen[res] = true
	first := len(c.copies)
	c.ownCopies(res)
	c.backups(res)
	for i := first; i < len(c.copies); i++ {
		c.copies[i].Doubt = cmp.Or(c.copies[i].Doubt, doubt)
	}
}

func (c *copier) ownCopies(res *estate.Resource) {
	typ, location := strings.TrimPrefix(res.Type, "azurerm_"), res.Attr("location")
	switch {
	case slices.Contains(utilityProviders, res.ProviderName):
		return
	case res.ProviderName != "azurerm":
		c.unknown(noReader(res))
		return
	case typ == "mssql_database":
		c.sqlDatabase(res)
		return
	case parents[typ] != "" && !res.Data:
		c.inParent(res)
		return
	case typ == "kubernetes_cluster_node_pool":
		c.at(res.Attr("kubernetes_cluster_id"), nil)
		return
	}
	if region, _ := regionOf(location); region == "global" || unset(location) {
		// A child of a service that has no reader holds data wherever that does.
		if !hasReader(res.Type) && !slices.Contains(withoutBearing, typ) && holdsData(typ) {
			c.unknown(noReader(res))
		}
		return
	}
	c.in(res, location, "is in", "move "+res.Address+" to an allowed region", flag{on: true})
	if res.Data && !slices.Contains(withoutBearing, typ) {
		c.unknown(doubtAbout(res, "describes something outside the given plans, whose copies are not known"))
		return
	}
	if svc := c.services.byResource[res]; svc != nil && svc.kind.arm != "" && svc.tainted != nil {
		c.unknown(svc.tainted)
	}
	c.replicas(res, typ, location)
}

// holdsData reports whether a type without a location sounds like a store of data.
func holdsData(typ string) bool {
	return slices.ContainsFunc([]string{"database", "container", "collection", "table", "keyspace", "graph", "blob", "volume", "queue", "share", "_pool"},
		func(word string) bool { return strings.HasSuffix(typ, word) })
}

func (c *copier) replicas(res *estate.Resource, typ string, location estate.Node) {
	switch typ {
	case "storage_account": // AZ-85
		kind := res.Attr("account_replication_type")
		c.paired(res, kind, location, isOneOf(kind, false, "lrs", "zrs").not(), "is geo-redundant", "set account_replication_type to ZRS or LRS")
		for _, policy := range c.referrers(res, "storage_object_replication", "source_storage_account_id") {
			c.at(policy.resource.Attr("destination_storage_account_id"), policy.doubt)
		}
	case "key_vault": // AZ-86
		region, _ := regionOf(location)
		copied := flag{on: !slices.Contains([]string{"brazilsouth", "brazilsoutheast", "westus3"}, region)}
		c.paired(res, location, location, copied, "is replicated by Azure, with no setting for it", "allow the paired region, or use a region that has no pair")
	case "mssql_server":
		for _, database := range c.referrers(res, "mssql_database", "server_id") {
			c.resource(database.resource, database.doubt)
		}
	case "cosmosdb_account":
		c.cosmos(res)
	case "container_registry": // AZ-89
		for _, replica := range fields(res.Attr("georeplications"), "location") {
			c.in(res, replica, "has a replica in", "remove the replica from "+res.Address, flag{on: true})
		}
	case "postgresql_flexible_server", "mysql_flexible_server":
		backups := res.Attr("geo_redundant_backup_enabled")
		c.paired(res, backups, location, boolean(backups, false), "has geo-redundant backups", "set geo_redundant_backup_enabled = false")
		for _, replica := range c.referrers(res, typ, "source_server_id") {
			c.resource(replica.resource, replica.doubt)
		}
	case "redis_cache":
		for _, link := range c.each("redis_linked_server") {
			if nameOf(link.Attr("target_redis_cache_name")).mayEqual(nameOf(res.Attr("name"))) {
				c.in(link, link.Attr("linked_redis_cache_location"), "replicates the cache to", "remove "+link.Address, flag{on: true})
			}
		}
	case "cognitive_account", "ai_services":
		for _, deployment := range c.referrers(res, "cognitive_deployment", "cognitive_account_id") {
			c.deployment(deployment, location)
		}
	case "recovery_services_vault", "data_protection_backup_vault":
		mode := either(res.Root(), "storage_mode_type", "redundancy")
		c.paired(res, mode, location, isOneOf(mode, true, "georedundant"), "is geo-redundant", "make its storage locally or zone redundant")
	default:
		if !hasReader(res.Type) && !slices.Contains(withoutBearing, typ) && !slices.Contains(relays, typ) {
			c.unknown(noReader(res))
		}
	}
}

// backups doubts data that something without a reader backs up or replicates.
func (c *copier) backups(res *estate.Resource) {
	for _, way := range [][2]string{
		{"backup_protected_vm", "source_vm_id"}, {"site_recovery_replicated_vm", "source_vm_id"},
		{"backup_protected_file_share", "source_storage_account_id"}, {"data_protection_backup_instance_blob_storage", "storage_account_id"},
		{"data_protection_backup_instance_disk", "disk_id"}, {"data_protection_backup_instance_kubernetes_cluster", "kubernetes_cluster_id"},
		{"data_protection_backup_instance_postgresql_flexible_server", "server_id"}, {"data_protection_backup_instance_mysql_flexible_server", "server_id"},
		{"snapshot", "source_resource_id"}, {"managed_disk", "source_resource_id"},
	} {
		for _, backup := range c.referrers(res, way[0], way[1]) {
			switch vault := backup.resource.Attr("vault_id"); {
			case !unset(vault):
				c.at(vault, backup.doubt)
			case slices.Contains(withoutBearing, way[0]):
				c.resource(backup.resource, backup.doubt)
			default:
				c.unknown(doubtAbout(backup.resource, "copies the data to a vault or another region, which is not modelled"))
			}
		}
	}
}

func (c *copier) unknown(doubt *network.Doubt) {
	c.copies = append(c.copies, network.Copy{Doubt: doubt})
}

// in adds a copy in the region that an attribute gives.
func (c *copier) in(res *estate.Resource, location estate.Node, how, fix string, exists flag) {
	if location.Resource() == nil {
		c.unknown(doubtAbout(res, "has a list of regions that is not known before apply"))
		return
	}
	region, doubt := regionOf(location)
	if doubt != nil {
		c.unknown(doubt)
		return
	}
	c.add(res, location, how+" "+region, fix, exists, region)
}

func (c *copier) add(res *estate.Resource, origin network.Origin, detail, fix string, exists flag, regions ...string) *network.Copy {
	e := network.Evidence{Kind: network.HopData, Address: res.Address, Origin: origin, Detail: detail, Fix: fix}
	c.copies = append(c.copies, network.Copy{Evidence: e, Regions: regions, Doubt: exists.doubt})
	return &c.copies[len(c.copies)-1]
}

// paired adds, if it exists, the copy in the pair of a location.
func (c *copier) paired(res *estate.Resource, setting, location estate.Node, exists flag, because, fix string) {
	region, doubt := regionOf(location)
	switch pair, known := pairs[region]; {
	case !exists.on || doubt != nil: // an unknown location is reported for the first copy
	case !known:
		c.unknown(doubtAt(location, "is a region whose pair planproof does not know"))
	case pair != "":
		c.add(res, setting, because+", so it is copied from "+region+" to "+pair, fix, exists, pair)
	}
}

// at adds the copies of the resource with an ID.
func (c *copier) at(id estate.Node, doubt *network.Doubt) {
	if target := cmp.Or(c.resourceWithID(id), c.createdWithID(id)); target != nil {
		c.resource(target, doubt)
	} else {
		c.unknown(doubtAt(id, cmp.Or(id.Why(), "refers to something outside the given plans, whose region is not known")))
	}
}

func (c *copier) inParent(res *estate.Resource) {
	svc, doubt := c.serviceHolding(res)
	switch {
	case svc == nil:
		c.unknown(doubt)
	case res.Type == "azurerm_cognitive_deployment": // not its siblings
		c.in(svc.resource, svc.resource.Attr("location"), "is in", "move "+svc.address+" to an allowed region", flag{on: true})
		c.deployment(variantOf{resource: res}, svc.resource.Attr("location"))
	default:
		c.resource(svc.resource, nil)
	}
}

// sqlDatabase adds a database, its backups and its secondaries (AZ-87).
func (c *copier) sqlDatabase(res *estate.Resource) {
	svc, doubt := c.serviceHolding(res)
	if svc == nil {
		c.unknown(doubt)
		return
	}
	storage := res.Attr("storage_account_type")
	geo := isOneOf(storage, true, "geo", "geozone")
	if sku, known := lower(res.Attr("sku_name")); strings.HasPrefix(sku, "dw") || !known && !unset(res.Attr("sku_name")) {
		geo = geo.or(boolean(res.Attr("geo_backup_enabled"), true).and(isOneOf(res.Attr("sku_name"), false, sku)))
	}
	onServer := func(server *estate.Resource, how, fix string, doubt *network.Doubt) {
		location := server.Attr("location")
		c.in(res, location, how+" "+server.Address+" in", fix, flag{on: true, doubt: doubt})
		c.paired(res, storage, location, geo.and(flag{on: true, doubt: doubt}), "has geo-redundant backups", "set storage_account_type to Zone or Local")
	}
	onServer(svc.resource, "is on", "move "+svc.address+" to an allowed region", nil)

	for _, secondary := range c.referrers(res, "mssql_database", "creation_source_database_id") {
		c.resource(secondary.resource, secondary.doubt)
	}
	for _, group := range c.referrers(res, "mssql_failover_group", "databases") {
		for _, id := range fields(group.resource.Attr("partner_server"), "id") {
			if partner := cmp.Or(c.resourceWithID(id), c.createdWithID(id)); partner != nil {
				onServer(partner, "is replicated by "+group.resource.Address+" to", "remove the database from "+group.resource.Address, group.doubt)
			} else {
				c.unknown(doubtAbout(group.resource, "replicates the database to a server whose region is not known"))
			}
		}
	}
}

// cosmos adds an account's regions and their backups (AZ-88).
func (c *copier) cosmos(res *estate.Resource) {
	backup, _ := block(res.Attr("backup"))
	periodic := isOneOf(backup.Attr("type"), true, "periodic")
	geo := periodic.and(isOneOf(backup.Attr("storage_redundancy"), true, "geo"))
	for _, location := range fields(res.Attr("geo_location"), "location") {
		c.in(res, location, "has a geo_location in", "remove that geo_location from "+res.Address, flag{on: true})
		c.paired(res, backup, location, geo, "has geo-redundant backups", "set backup.storage_redundancy to Zone or Local")
	}
}

// deployment adds where a model deployment processes prompts (AZ-90).
func (c *copier) deployment(d variantOf, location estate.Node) {
	res := d.resource
	sku, _ := block(either(res.Root(), "sku", "scale"))
	setting := either(sku, "name", "type")
	text, known := lower(setting)
	region, _ := regionOf(location)
	exists, fix := flag{on: true, doubt: d.doubt}, "use a regional deployment type, Standard or ProvisionedManaged"
	switch {
	case !known:
		c.unknown(doubtOf(setting))
	case region == "": // reported for the account
	case text == "standard" || text == "provisionedmanaged":
		added := c.add(res, setting, "processes prompts in "+region, "move its account to an allowed region", exists, region)
		added.Geography = geography(region)
		added.Premise = c.premise(modelStaysInRegion, "may process prompts anywhere in its geography", res.Address)
	case strings.HasPrefix(text, "global") || text == "developertier":
		c.add(res, setting, "is a global deployment, which may process prompts in any region", fix, exists).Anywhere = true
	case strings.HasPrefix(text, "datazone") && slices.Contains(usZone, region):
		c.add(res, setting, "may process prompts anywhere in the US data zone", fix, exists, usZone...)
	case strings.HasPrefix(text, "datazone") && slices.Contains(euZone, region):
		c.add(res, setting, "may process prompts anywhere in the EU data zone", fix, exists, euZone...)
		c.add(res, setting, "", "", perhaps(doubtAt(setting, "is in the EU data zone, which may take in Norway and Switzerland")), euBoundary...)
	case strings.HasPrefix(text, "datazone"):
		c.unknown(doubtAt(setting, "is a data zone deployment, and the zone of an account outside the US and the EU is not documented"))
	default:
		c.unknown(doubtAt(setting, "is a deployment type that planproof does not know"))
	}
}
