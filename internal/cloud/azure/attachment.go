package azure

import (
	"cmp"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// variant is one thing that may be attached. The zero value stands for nothing.
type variant[T thing] struct {
	value T
	doubt *network.Doubt
}

// attachment is a slot that holds at most one object: a subnet's NSG, say.
type attachment[T thing] struct {
	written []variant[T]
	// settled is set if the slot is surely filled.
	settled bool
	// fallback is what the slot holds if nothing in the plans fills it.
	fallback variant[T]
}

// attach records an association. doubt is set if it may be about another slot.
func (a *attachment[T]) attach(g *registry[T], c choice[T], doubt *network.Doubt) {
	if c.none() {
		return
	}
	for _, t := range g.standIns(c) {
		if !slices.ContainsFunc(a.written, func(v variant[T]) bool { return v.value == t && v.doubt == nil }) {
			a.written = append(a.written, variant[T]{t, cmp.Or(doubt, c.doubt)})
		}
	}
	a.settled = a.settled || doubt == nil && !c.orNone
}

// variants returns what the slot may hold. Each has a doubt if there are several.
func (a *attachment[T]) variants() []variant[T] {
	out := slices.Clone(a.written)
	if !a.settled {
		out = append(out, a.fallback)
	}
	if len(out) == 1 {
		out[0].doubt = nil
		return out
	}
	for i := range out {
		if out[i].doubt == nil && i > 0 {
			out[i].doubt = out[0].doubt
		}
		if out[i].doubt == nil {
			out[i].doubt = out[i].value.base().doubt("is one of several that are attached to the same place, and they overwrite each other")
		}
	}
	return out
}

// empty reports whether the slot holds nothing.
func (a *attachment[T]) empty() flag {
	var none T
	variants := a.variants()
	if last := variants[len(variants)-1]; last.value == none {
		return flag{on: true, doubt: last.doubt}
	}
	return flag{}
}

func (a *attachment[T]) addresses() []string {
	var none T
	var out []string
	for _, v := range a.variants() {
		if v.value != none {
			out = append(out, v.value.base().address)
		}
	}
	return out
}

// stage returns a stage that does as one of the variants does.
func (a *attachment[T]) stage(build func(T) *network.Stage) *network.Stage {
	variants := a.variants()
	if len(variants) == 1 {
		return build(variants[0].value)
	}
	rules := make([]network.Rule, len(variants))
	for i, v := range variants {
		rules[i] = network.To(network.Maybe(v.doubt), build(v.value), nil)
	}
	rules[len(rules)-1].When = nil
	return network.Fixed(rules...)
}

// mostStrays is how many associations with an unresolved subject are each tried
// in every slot. Beyond that, one unresolved object stands for them all.
const mostStrays = 4

// associate reads resources that put an object into a slot of a subject.
func associate[S, T thing](resources []*estate.Resource, subjects *registry[S], subjectID string,
	objects *registry[T], objectID string, slot func(S) *attachment[T],
) {
	type stray struct {
		value choice[T]
		doubt *network.Doubt
	}
	var strays []stray
	for _, res := range resources {
		subject, value := subjects.resolve(res.Attr(subjectID)), objects.resolve(res.Attr(objectID))
		value.orNone = false // the argument is required
		if subject.wild {
			strays = append(strays, stray{value, subject.doubt})
			continue
		}
		for _, s := range subject.options {
			slot(s).attach(objects, value, subject.doubt)
		}
	}
	if len(strays) > mostStrays {
		strays = []stray{{just(objects.unresolved(strays[0].doubt)), strays[0].doubt}}
	}
	// The provider refuses to fill a slot twice, so a stray lands in a free one.
	for _, s := range subjects.all {
		if a := slot(s); !a.settled {
			for _, stray := range strays {
				a.attach(objects, stray.value, stray.doubt)
			}
		}
	}
}

// child is a rule or a route, written inside its parent or as a resource.
type child struct {
	node estate.Node
	// resource is set if it is a resource of its own.
	resource *estate.Resource
	// doubt is set if it may not be there.
	doubt *network.Doubt
}

// children gathers the two spellings of a parent's rules or routes.
type children struct {
	standalone []child
	// gone holds the names of standalone children that the plans destroy.
	gone []name
}

// adopt hands resources of one type to the parents that they name.
func adopt[T thing](g *registry[T], typ, parentName string, of func(T) *children) {
	for _, res := range g.reader.each(typ) {
		c := g.parent(res, parentName)
		for _, parent := range c.options {
			of(parent).standalone = append(of(parent).standalone, child{res.Root(), res, c.doubt})
		}
	}
	for _, old := range g.reader.retired["azurerm_"+typ] {
		for _, parent := range g.byPath[pathOf(old, parentName).key()] {
			if own := parent.base().subscription; own == "" || own == subscriptionOf(old) {
				of(parent).gone = append(of(parent).gone, nameOf(old.Attr("name")))
			}
		}
	}
}

// merge lays the standalone children over the inline list (AZ-104). The doubt
// is set if there may be children beyond those returned.
func (c *children) merge(list estate.Node) ([]child, *network.Doubt) {
	inline, more := items(list)
	out := slices.Clone(c.standalone)
	configured, sure := list.Configured()
	if len(inline) == 0 && (len(out) == 0 || !configured && sure) {
		return out, more
	}

	if configured || !sure {
		var clash *network.Doubt
		if len(out) > 0 || len(c.gone) > 0 && len(inline) > 0 {
			clash = doubtAt(list, "is written both inline and as separate resources, which overwrite each other: use one form")
			if !sure {
				clash.Detail = "may be written both inline and as separate resources: pass --source DIR to settle it"
			}
		}
		for i := range out {
			out[i].doubt = clash
		}
		for _, n := range inline {
			doubt := clash
			if len(c.standalone) == 0 && !slices.Contains(c.gone, nameOf(n.Attr("name"))) {
				doubt = nil
			}
			out = append(out, child{node: n, doubt: doubt})
		}
		return out, more
	}

	// The list only echoes the state. What no resource claims was added by
	// someone else, and stays.
	claimed := map[string]bool{}
	for _, n := range c.gone {
		claimed[n.key] = true
	}
	for _, s := range c.standalone {
		claimed[nameOf(s.node.Attr("name")).key] = claimed[nameOf(s.node.Attr("name")).key] || s.doubt == nil
	}
	for _, n := range inline {
		if !claimed[nameOf(n.Attr("name")).key] {
			out = append(out, child{node: n})
		}
	}
	return out, more
}

// label names the child in a message: rule "allow-web" (azurerm_network_security_rule.web).
func (c child) label(noun string) string {
	label := noun + " " + quoted(c.node.Attr("name"))
	if c.resource != nil {
		label += " (" + c.resource.Address + ")"
	}
	return label
}
